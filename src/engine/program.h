// A kernel as the engine runs it: operations with their operands bound. It is the same for every launch.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/memory_instruction.h"
#include "engine/wave.h"
#include "support/simd_level.h"

namespace wavegrind::engine {

/// An operation that is more than one lane function. It may throw Trap.
using CustomOperation = std::function<void(Wave&, Worker&)>;

/// Stops the launch. The engine adds the instruction and the wave.
struct Trap {
  std::string rule;
  std::string message;
  u32 lane = max_lanes;  ///< By default the first active one.
};

template <class Description>
struct Site {
  Description description;
  u32 instruction = 0;
};

struct ProgramInstruction {
  u32 first_op = 0;
  /// Instructions are counted once for each segment: a run of them with one way in and the same active lanes.
  bool starts_segment = false;
};

struct Operation;

/// What an operation does, for those who must know more than its handler.
struct OpForm {
  enum class Kind : u8 { other, lane_function, count, wait, jump };
  Kind kind = Kind::other;
  u8 scalars = 0;          ///< The sources of a vector operation that are scalars, source 0 as bit 0.
  u8 condition_words = 0;  ///< Of a jump: none if it is always taken.
  bool if_nonzero = false;
  const Operation* operation = nullptr;
};

struct Program {
  u32 wave_size = 64;
  Simd simd = Simd::baseline;
  FloatModes float_modes;
  /// False where a barrier that some wave ends without reaching is a fault.
  bool finished_waves_pass_barriers = false;

  std::vector<Op> ops;        ///< A wave starts at the first.
  std::vector<OpForm> forms;  ///< Of each of `ops`.
  std::vector<ProgramInstruction> instructions;
  std::unordered_map<u64, u32> instruction_at_address;
  std::vector<Site<MemoryInstruction>> memory_instructions;
  std::vector<Site<ScalarLoad>> scalar_loads;
  std::vector<Site<CustomOperation>> custom_operations;
  std::vector<u32> barriers;          ///< Their instructions.
  bool has_ordered_accesses = false;  ///< Atomics or coherent accesses outside LDS.

  u32 wave_bytes = 0;
  std::vector<std::pair<u32, u32>> constants;  ///< Offset and word.
};

}  // namespace wavegrind::engine
