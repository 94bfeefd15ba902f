#pragma once

#include <array>
#include <utility>

#include "support/types.h"

namespace wavegrind::profile {

/// Counts that add up: over instructions, lines, functions, buffers and launches. Rates are derived from
/// them. Each has its own name in the JSON.
enum class Counter {
  waves,

  // Counted.
  instructions,
  valu_instructions,
  salu_instructions,
  smem_instructions,
  vmem_instructions,
  lds_instructions,
  branch_instructions,
  vmem_read_instructions,   ///< Buffer and image reads, as VFetchInsts counts them.
  vmem_write_instructions,  ///< Buffer and image writes and atomics, as VWriteInsts counts them.
  flat_instructions,        ///< `flat_*`, `global_*` and `scratch_*`.
  flat_lds_instructions,    ///< Those of them that reached LDS. They are in `lds_instructions` too.
  valu_active_lanes,
  valu_lanes,  ///< Active or not.
  global_load_requests,
  global_store_requests,
  global_atomic_requests,
  global_load_sectors,
  global_store_sectors,
  global_atomic_sectors,
  global_load_bytes,  ///< Summed over the active lanes.
  global_store_bytes,
  lds_requests,
  scratch_requests,
  scratch_bytes,
  scalar_requests,  ///< Loads through the scalar cache.
  stalls,           ///< Times that a wait found a vector memory load in flight.
  loads_in_flight,  ///< Summed over those stalls.
  scalar_stalls,    ///< Times that a wait found a scalar load in flight.
  lds_stalls,       ///< Times that a wait found an LDS read, and no scalar load, in flight.
  awaited_loads,    ///< Times that this load was the oldest in flight at a stall.
  barriers,         ///< Reached by waves.

  // Modelled by a known rule.
  valu_cycles,
  valu_lane_cycles,     ///< Active lanes, weighted by each instruction's cycles.
  issue_slots,          ///< Instructions of the final code. For PTX, an estimate of what the assembler makes.
  integer_pipe_cycles,  ///< Of `valu_cycles`, those on a pipe of their own, where the device has one.
  double_pipe_cycles,
  special_pipe_cycles,
  matrix_cycles,     ///< Of a matrix unit that works beside the vector unit.
  dependent_cycles,  ///< That a wave alone needs to get past its instructions, waits for memory apart.
  lds_port_cycles,   ///< On the port between the SIMDs and the banks.
  lds_cycles,
  lds_conflict_cycles,
  lds_address_conflict_cycles,  ///< Lanes of one atomic that queue for one address. Part of `lds_cycles`.
  address_cycles,
  cache_lines,         ///< First-level lines that each vector memory request touched, summed.
  cache_lines_needed,  ///< The fewest lines that could hold the distinct bytes of each request, summed.
  atomic_collisions,   ///< Lanes of a global atomic beyond the first on each address.

  // Idle lanes of vector arithmetic, shared among their causes by the averages of the launch.
  lanes_lost_to_branches,
  lanes_lost_to_loops,
  lanes_lost_to_partial_waves,

  // Estimated. The first level counts lines of loads; the others count reads, writes and atomics.
  scalar_cache_hits,
  scalar_cache_misses,
  l1_hits,
  l1_misses,
  array_cache_hits,  ///< Lines of loads, in RDNA's cache between L1 and L2.
  array_cache_misses,
  l2_hits,
  l2_misses,
  l2_read_bytes,   ///< Asked of L2.
  l2_write_bytes,  ///< Sent to L2.
  fetch_bytes,     ///< Read by L2 from the memory side.
  write_bytes,     ///< Written by L2 to the memory side, by the time that it is flushed.
  last_level_hits,
  last_level_misses,
  dram_read_bytes,
  dram_write_bytes,
  dram_activations,  ///< Times that DRAM had to open another row.
  l1_late_requests,  ///< Loads that found a line missing from the first level, or still on its way.
  array_cache_pending_hits,
  l2_pending_hits,     ///< Hits of loads on a line that was still on its way.
  l2_partial_sectors,  ///< Sectors of a store that it did not fill.
  channel_requests,
  /// The requests on the busiest channel, summed over the turns that resident waves take together. An even
  /// load gives `channel_requests` divided by the number of channels.
  busiest_channel_requests,
};
constexpr size_t counter_count = static_cast<size_t>(Counter::busiest_channel_requests) + 1;

struct Counters {
  std::array<u64, counter_count> values{};

  u64& operator[](Counter counter) { return values[std::to_underlying(counter)]; }
  u64 operator[](Counter counter) const { return values[std::to_underlying(counter)]; }
  Counters& operator+=(const Counters& other) {
    for (size_t i = 0; i < counter_count; ++i) values[i] += other.values[i];
    return *this;
  }
  bool operator==(const Counters&) const = default;
};

}  // namespace wavegrind::profile
