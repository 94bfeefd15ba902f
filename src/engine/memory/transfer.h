// Moves data between registers and memory that has been checked.
#pragma once

#include "engine/events.h"

namespace wavegrind::engine::memory {

/// The vectors of one access: see MemoryInstruction.
struct Registers {
  Value data;
  Value data2;
  Value result;
  AtomicFunction atomic = nullptr;

  Registers from_word(u32 word) const {
    return {data.word(word), data2.word(word), result.word(word), atomic};
  }
};

using Transfer = void (*)(std::byte* memory, const Lanes& lanes, Wave& wave, const Registers& registers);

Transfer transfer_for(Direction direction, u32 bytes, bool sign_extend, Simd simd);

}  // namespace wavegrind::engine::memory
