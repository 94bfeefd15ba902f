// What one worker remembers of one memory instruction.
//
// Most instructions keep the *shape* of their lanes for a whole launch: the same lanes are active, at the
// same distances from each other. Then one comparison replaces the work on each lane, here and in the
// observer, and only the place where the shape starts is checked against the memory's bounds.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "engine/memory/transfer.h"
#include "engine/program.h"

namespace wavegrind::engine::memory {

struct alignas(64) SiteState {
  Row shape{};   ///< From the word of the lowest lane. 0 for inactive lanes.
  Access event;  ///< The last one. Its lanes point at `shape`.
  u32 first_lane = 0;
  u32 extent = 0;  ///< To the end of the highest lane, or all that 32 bits hold.
  u32 runs = 0;
  u32 work = 0;

  /// The highest start at which the whole instruction may repeat the event. Negative if it may not.
  i64 last_start = -1;
  u32 high = 0;                 ///< The high word of its global addresses,
  std::byte* memory = nullptr;  ///< and where those begin on the host.

  Transfer transfer = nullptr;
  Registers registers;
  MemoryInstruction instruction;
  /// Where it last went, for each of a few waves of a group: see `prefetch_next_group`.
  std::array<const std::byte*, 16> last_addresses{};

  /// By how much these offsets lie beyond the shape, if they have it.
  u32 distance_of(const u32* offsets) const { return offsets[first_lane] - shape[first_lane]; }

  template <u32 Count>
  WAVEGRIND_INLINE bool has_shape(const u32* offsets, u32 distance, LaneMask active) const {
    return active == event.lanes.active &&
           all_zero<Count>(active, [&](size_t lane) { return (shape[lane] + distance) ^ offsets[lane]; });
  }

  /// Makes `event` that of these lanes, of which some are active.
  template <u32 Count>
  WAVEGRIND_INLINE void describe(Space space, u32 region, const u32* offsets, u32 bytes, LaneMask active) {
    const u32 distance = distance_of(offsets);
    last_start = -1;
    event.repeats = space == event.space && region == event.region && bytes == event.lanes.bytes &&
                    distance % 4 == 0 && distance <= ~extent && has_shape<Count>(offsets, distance, active);
    if (event.repeats) {
      event.start = distance;
      return;
    }
    u32 lowest = ~0U, highest = 0;
    each_lane<Count>(active, [&](size_t lane, u32 counts) {
      lowest = std::min(lowest, offsets[lane] | ~counts);
      highest = std::max(highest, offsets[lane] & counts);
    });
    const u32 start = lowest & ~3U;
    each_lane<Count>(active,
                     [&](size_t lane, u32 counts) { shape[lane] = (offsets[lane] - start) & counts; });
    event.space = space;
    event.region = region;
    event.start = start;
    event.lanes = describe_lanes<Count>(shape.data(), bytes, active);
    first_lane = std::countr_zero(active);
    extent = std::min<u64>(u64{highest} - start + bytes, ~0U);
    runs = std::popcount(event.lanes.run_starts());
  }
};

std::vector<SiteState> fresh_sites(const Program& program);

}  // namespace wavegrind::engine::memory
