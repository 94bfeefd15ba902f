// What one worker remembers of one memory instruction.
//
// Most instructions keep the *shape* of their lanes for a whole launch: the same lanes are active, at the
// same distances from each other. Then one comparison replaces the work on each lane, here and in the
// observer, and only the place where the shape starts is checked against the memory's bounds.
#pragma once

#include <bit>
#include <vector>

#include "engine/memory/transfer.h"
#include "engine/program.h"

namespace wavegrind::engine::memory {

struct alignas(64) SiteState {
  std::array<u32, max_lanes> shape{};  ///< From the word of the lowest lane. 0 for inactive lanes.
  Access event;                        ///< The last one. Its lanes point at `shape`.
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

  template <int Count>
  WAVEGRIND_INLINE bool has_shape(const u32* offsets, u32 distance, LaneMask active) const {
    const auto moved = load_vector<Count>(shape.data()) + distance;
    return active == event.lanes.active && (to_bits(moved != load_vector<Count>(offsets)) & active) == 0;
  }

  /// Makes `event` that of these lanes, of which some are active.
  template <int Count>
  WAVEGRIND_INLINE void describe(Space space, u32 region, const u32* offsets, u32 bytes, LaneMask active) {
    const u32 distance = distance_of(offsets);
    last_start = -1;
    event.repeats = space == event.space && region == event.region && bytes == event.lanes.bytes &&
                    distance % 4 == 0 && distance <= ~extent && has_shape<Count>(offsets, distance, active);
    if (event.repeats) {
      event.start = distance;
      return;
    }
    const auto words = load_vector<Count>(offsets);
    const auto counts = from_bits<Count>(active);
    const u32 start = __builtin_reduce_min(counts ? words : Vector<u32, Count>(~0U)) & ~3U;
    const auto relative = counts ? words - start : Vector<u32, Count>(0);
    store_vector<Count>(shape.data(), relative);
    event.space = space;
    event.region = region;
    event.start = start;
    event.lanes = describe_lanes<Count>(shape.data(), bytes, active);
    first_lane = std::countr_zero(active);
    extent = __builtin_elementwise_add_sat(__builtin_reduce_max(relative), bytes);
    runs = std::popcount(event.lanes.run_starts());
  }
};

std::vector<SiteState> fresh_sites(const Program& program);

}  // namespace wavegrind::engine::memory
