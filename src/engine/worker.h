// What an operation can reach besides its wave.
#pragma once

#include <optional>
#include <vector>

#include "engine/address_space.h"
#include "engine/counts.h"
#include "engine/events.h"
#include "engine/program.h"

namespace wavegrind::engine {

namespace memory {
struct SiteState;
}

/// A resident work-group.
struct Group {
  u64 index = 0;
  u64 work = 0;
  u64 path = 0;  ///< The length of its longest turn in each step, summed.
  u32 live_waves = 0;
  u32 waiting_waves = 0;
  u32 votes = 0;                ///< Summed over all the barriers that count a predicate.
  const Op* barrier = nullptr;  ///< Where the waiting waves are.
  /// The first barrier at which a wave waited while another wave was at a different one.
  const Op* stray_barrier = nullptr;
};

/// One thread's state during a launch.
struct alignas(128) Worker {
  const Program* program = nullptr;
  const AddressSpace* memory = nullptr;
  Observer* observer = nullptr;
  /// For each wave of a group, rows of `max_lanes` words: x, y, z and all three packed.
  const u32* local_ids = nullptr;
  u32 lds_bytes = 0;
  u32 scratch_bytes = 0;  ///< Per lane.

  Origin origin;
  FloatMode float_mode;  ///< That the thread is in.
  i64 quantum_left = 0;  ///< In instructions.
  u64 access_work = 0;   ///< Of this turn, in the time that one instruction takes to simulate.
  /// Between rounds, one wave at a time makes the access that it deferred.
  bool between_rounds = false;
  /// While the scheduler looks for an endless loop, stores say whether they change anything.
  bool watching = false;
  bool memory_changed = false;

  /// By instruction. Executions and lanes are counted only where waves enter a segment.
  std::vector<InstructionCounts> counts;
  memory::SiteState* sites = nullptr;  ///< For each of the program's memory instructions.
};

constexpr u32 local_id_rows = 4;

}  // namespace wavegrind::engine
