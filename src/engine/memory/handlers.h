// The handlers of memory instructions. `Op::sources[0]` is the index of the Site.
#pragma once

#include "engine/memory_instruction.h"
#include "support/simd_level.h"

namespace wavegrind::engine::memory {

/// Whether other work-groups can see when it happens. Such an access waits for the end of the round.
constexpr bool is_ordered(const MemoryInstruction& instruction) {
  const bool shared = instruction.space == Space::global || instruction.space == Space::generic;
  return shared && (instruction.coherent || instruction.direction == Direction::atomic);
}

Handler vector_handler(const MemoryInstruction& instruction, u32 wave_size, Simd simd);

void scalar_handler(const Op* op, Wave& wave, Worker& worker);

}  // namespace wavegrind::engine::memory
