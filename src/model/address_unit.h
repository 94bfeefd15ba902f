// How long a compute unit's one address unit and first-level cache take over a vector memory instruction.
//
// Assumptions: they pass a fixed number of lanes a cycle, active or not. A load of a dword or less passes
// each run of 16 lanes faster if every aligned quad in it reads one address or four consecutive elements
// (AMD, "GCN memory coalescing"; measured by sebbbi/perftest). Where the cache has banks, the lanes of one
// cycle take as many cycles as their busiest bank has distinct words, or their busiest tag bank has lines.
#pragma once

#include <bit>

#include "device/device.h"
#include "engine/events.h"

namespace wavegrind::model {

class AddressUnit {
 public:
  AddressUnit(const device::AddressUnit& unit, u32 wave_size, u32 line_bytes);

  WAVEGRIND_INLINE u32 cycles(const engine::Lanes& lanes, engine::Direction direction) const {
    const LaneMask slow = slow_runs(lanes, direction);
    if (slow == 0) return divide_up(wave_size_, unit_.fast_lanes_per_cycle);
    const u32 fast_cycles = (wave_size_ / run - std::popcount(slow)) * fast_;
    if (unit_.banks == 0) return fast_cycles + std::popcount(slow) * slow_;
    return fast_cycles + banked_cycles(lanes, slow * low_bits(run));
  }

 private:
  static constexpr u32 run = 16;
  static constexpr LaneMask run_starts = 0x0001'0001'0001'0001;

  /// The first lane of each run that misses the fast path.
  WAVEGRIND_INLINE LaneMask slow_runs(const engine::Lanes& lanes, engine::Direction direction) const {
    if (direction != engine::Direction::read || lanes.bytes > 4 || !has_fast_path_)
      return run_starts & low_bits(wave_size_);
    constexpr LaneMask quad_starts = 0x1111'1111'1111'1111;
    const LaneMask compared = lanes.active & lanes.active << 1 & ~quad_starts;
    const auto any_in_quad = [](LaneMask bits) { return (bits >> 1 | bits >> 2 | bits >> 3) & quad_starts; };
    LaneMask slow = any_in_quad(compared & ~lanes.adjacent) & any_in_quad(compared & ~lanes.repeated);
    slow |= slow >> 8;
    slow |= slow >> 4;
    return slow & run_starts;
  }

  u32 banked_cycles(const engine::Lanes& lanes, LaneMask slow_lanes) const;

  device::AddressUnit unit_;
  u32 wave_size_;
  u32 line_shift_;
  u32 slow_;
  u32 fast_;
  bool has_fast_path_;
};

}  // namespace wavegrind::model
