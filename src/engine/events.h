// What the engine tells its observer: one event for each memory access of a wave.
#pragma once

#include "engine/memory_instruction.h"
#include "support/simd.h"

namespace wavegrind::engine {

class Team;

/// The lanes of one access. Runs of neighbouring lanes are marked, so that they can be handled as one.
struct Lanes {
  const u32* offsets = nullptr;  ///< For `max_lanes`; those of inactive lanes mean nothing.
  u32 bytes = 0;
  LaneMask active = 0;
  LaneMask adjacent = 0;  ///< Active lanes that begin where the active lane just before them ends.
  LaneMask repeated = 0;  ///< Active lanes with the offset of the active lane just before them.

  LaneMask run_starts() const { return active & ~(adjacent | repeated); }
};

template <u32 Count = max_lanes>
WAVEGRIND_INLINE Lanes describe_lanes(const u32* offsets, u32 bytes, LaneMask active) {
  // One more, so that the last lane has a next one.
  alignas(64) u32 words[Count + 1];
  for (u32 lane = 0; lane < Count; ++lane) words[lane] = offsets[lane];
  words[Count] = 0;
  const LaneMask followed = lanes_where<Count>([&](size_t lane) {
    const u32 own = words[lane], next = words[lane + 1];
    return (next - own == bytes) & (next > own);
  });
  const LaneMask repeated = lanes_where<Count>([&](size_t lane) { return words[lane + 1] == words[lane]; });
  const LaneMask pairs = active & active << 1;
  return {offsets, bytes, active, followed << 1 & pairs, repeated << 1 & pairs};
}

/// When and where an event happens.
struct Origin {
  u32 worker = 0;  ///< Events of one worker never overlap in time.
  u32 unit = 0;
  u32 step = 0;  ///< Within the round. In one step, each resident wave takes one turn.
  u32 wave = 0;  ///< Within its group.
  u64 group = 0;
};

struct Access {
  u32 instruction = 0;
  Space space = Space::global;  ///< Never generic.
  Direction direction = Direction::read;
  bool coherent = false;
  bool combines_lanes = false;
  /// More of the previous event's request: lanes in another buffer, or the next word of private memory.
  bool continues = false;
  u32 region = 0;
  u32 start = 0;  ///< Whole words to add to the offset of each lane.
  u64 base = 0;   ///< The physical address of offset 0.
  Lanes lanes;
  /// Through the texture unit: how many texels each lane blends. The events of all but the first continue.
  u8 texels = 0;
  /// Only `start`, `base` and `continues` differ from the last event that this worker sent with this `site`.
  bool repeats = false;
  u32 site = 0;  ///< A small number. Events that never repeat may share one.

  u64 address() const { return base + start; }
};

struct ScalarAccess {
  u32 instruction = 0;
  u32 region = 0;
  u32 bytes = 0;
  u64 address = 0;  ///< Physical.
};

constexpr u32 max_steps = 8;

/// Events of one cluster of compute units arrive in order; those of different clusters, on different threads.
/// An observer cannot change what the kernel does.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void on_access(const Origin& origin, const Access& access) = 0;
  virtual void on_scalar_access(const Origin& origin, const ScalarAccess& access) = 0;
  /// No wave is running. The round had this many steps.
  virtual void on_round_end(u32 steps, Team& team) = 0;
};

}  // namespace wavegrind::engine
