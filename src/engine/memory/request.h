// One execution of a vector memory instruction, or of a part of it, once its addresses are known.
#pragma once

#include "engine/memory/bounds.h"
#include "engine/memory/site_state.h"

namespace wavegrind::engine::memory {

/// The lanes whose bytes do not end within `size`.
template <u32 Count>
WAVEGRIND_INLINE LaneMask beyond(const u32* offsets, u32 bytes, u64 size) {
  if (size < bytes) return ~LaneMask{0};
  const u32 last_start = std::min<u64>(size - bytes, ~0U);
  return lanes_where<Count>([&](size_t lane) { return offsets[lane] > last_start; });
}

/// Moves the data, and notes whether that changes memory.
void transfer_watched(std::byte* memory, const Lanes& lanes, Wave& wave, Worker& worker, Transfer transfer,
                      const Registers& registers);

/// Tells the observer of `event`, and moves its data. `memory` is offset 0.
WAVEGRIND_INLINE void complete(const Access& event, std::byte* memory, Wave& wave, Worker& worker,
                               Transfer transfer, const Registers& registers) {
  worker.observer->on_access(worker.origin, event);
  if (worker.watching && event.direction != Direction::read) [[unlikely]]
    return transfer_watched(memory + event.start, event.lanes, wave, worker, transfer, registers);
  transfer(memory + event.start, event.lanes, wave, registers);
}

struct Request {
  Wave& wave;
  Worker& worker;
  SiteState& site;
  u32 bytes = site.instruction.bytes;
  Transfer transfer = site.transfer;
  Registers registers = site.registers;

  BadAccess bad(u32 lane) const { return {site.event.instruction, lane, site.event.direction, bytes}; }
  /// `offsets`, a row of `max_lanes`, are into each lane's own private memory.
  void access_scratch(const u32* offsets, LaneMask active);
};

/// Notes an instruction that a later wait may have to wait for.
WAVEGRIND_INLINE void note_issue(InFlight& queue, bool loads, u32 instruction) {
  if (queue.loads == 0) {
    if (!loads) return;
    queue.oldest_instruction = instruction;
  }
  ++queue.since_oldest_load;
  queue.loads += loads;
}

}  // namespace wavegrind::engine::memory
