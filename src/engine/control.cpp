#include "engine/control.h"

#include <fmt/core.h>

#include <bit>

#include "engine/fault.h"
#include "engine/lanewise.h"
#include "engine/worker.h"

namespace wavegrind::engine::control {
namespace {

WAVEGRIND_INLINE void count_entry(u32 instruction, u32 length, const Wave& wave, Worker& worker) {
  InstructionCounts& counts = worker.counts[instruction];
  ++counts.executions;
  counts.active_lanes += std::popcount(wave.exec);
  worker.quantum_left -= length;
}

WAVEGRIND_INLINE void count_body(const Op& op, Wave& wave, Worker& worker) {
  count_entry(op.sources[0], op.sources[1], wave, worker);
}

WAVEGRIND_INLINE void local_id_body(const Op& op, Wave& wave, Worker& worker) {
  const u32* row = worker.local_ids + (wave.index * local_id_rows + op.sources[0]) * max_lanes;
  u32* target = &wave.at<u32>(op.result);
  const auto copy = [&](size_t lane, u32 /*in_mask*/) { target[lane] = row[lane]; };
  op.lanes == max_lanes ? each_lane(0, copy) : each_lane<half_lanes>(0, copy);
}

/// By the next turn, all that is in flight has arrived.
void leave_until_arrival(const Op* resume, Wave& wave) {
  wave.resume = resume;
  wave.vector_memory = {};
  wave.local_memory = {};
  wave.scalar_load_in_flight = false;
}

// The steps have the signature of control::Steps.

bool count_step(const Op* /*next*/, Wave& wave, Worker& worker, u32 instruction, u32 length, u32, u32) {
  count_entry(instruction, length, wave, worker);
  return false;
}

// A turn stands for one trip to global memory. LDS and the scalar cache answer many times sooner, so a wait
// for them is counted but keeps the turn.
WAVEGRIND_INLINE bool wait_step(const Op* next, Wave& wave, Worker& worker, u32 instruction,
                                u32 vector_memory, u32 local_memory, u32 scalar_loads) {
  InstructionCounts& counts = worker.counts[instruction];
  const bool for_scalar = scalar_loads != 0 && wave.scalar_load_in_flight;
  if (for_scalar) {
    ++counts.scalar_stalls;
    wave.scalar_load_in_flight = false;
  }
  if (wave.local_memory.since_oldest_load > local_memory) {
    counts.lds_stalls += !for_scalar;
    wave.local_memory = {};
  }
  if (wave.vector_memory.since_oldest_load <= vector_memory) return false;
  ++counts.stalls;
  counts.loads_in_flight += wave.vector_memory.loads;
  ++worker.counts[wave.vector_memory.oldest_instruction].awaited;
  leave_until_arrival(next, wave);
  return true;
}

WAVEGRIND_INLINE bool jump_step(const Op* next, Wave& wave, Worker& worker, u32, u32, u32, u32) {
  if (worker.quantum_left > 0) [[likely]]
    return false;
  leave_until_arrival(next, wave);
  return true;
}

template <FloatMode FloatModes::* Mode>
bool mode_step(const Op* /*next*/, Wave& wave, Worker& /*worker*/, u32, u32, u32, u32) {
  if (wave.float_modes.other != wave.float_modes.single) (wave.float_modes.*Mode).apply();
  return false;
}

template <auto Step>
constexpr native::IrKey key_of = native::ir_key<Step, false, Step>();

template <class Condition, bool Nonzero>
void conditional_jump(const Op* op, Wave& wave, Worker& worker) {
  if ((detail::read_scalar<Condition>(wave, op->sources[1]) != 0) == Nonzero) {
    [[clang::musttail]] return jump(op, wave, worker);
  }
  WAVEGRIND_CONTINUE_AT(op + 1);
}

[[gnu::noinline]] const Op* enter_at_address(const Op& op, Wave& wave, Worker& worker) {
  const Program& program = *worker.program;
  const u64 address = wave.wide(op.sources[1]);
  const auto found = program.instruction_at_address.find(address);
  if (found == program.instruction_at_address.end()) {
    throw make_fault(wave, op.sources[0],
                     {"out-of-bounds", fmt::format("jump to {:#x}, where there is no instruction", address)});
  }
  const ProgramInstruction& target = program.instructions[found->second];
  if (!target.starts_segment) count_entry(found->second, 1, wave, worker);
  return &program.ops[target.first_op];
}

[[gnu::noinline]] void run_custom(const Op& op, Wave& wave, Worker& worker) {
  const auto& [operation, instruction] = worker.program->custom_operations[op.sources[0]];
  constexpr u32 typical_work = 12;
  worker.access_work += typical_work;
  try {
    operation(wave, worker);
  } catch (Trap& trap) {
    throw make_fault(wave, instruction, std::move(trap));
  }
}

}  // namespace

Handler count_segment(Simd simd) { return Handlers<count_body>::all[static_cast<int>(simd)]; }

Handler local_id(Simd simd) { return Handlers<local_id_body>::all[static_cast<int>(simd)]; }

void jump(const Op* op, Wave& wave, Worker& worker) {
  const Op* target = op + static_cast<i32>(op->sources[0]);
  if (jump_step(target, wave, worker, 0, 0, 0, 0)) return;
  WAVEGRIND_CONTINUE_AT(target);
}

Handler jump_if(u32 words, bool nonzero) {
  if (words == 1) return nonzero ? conditional_jump<u32, true> : conditional_jump<u32, false>;
  return nonzero ? conditional_jump<u64, true> : conditional_jump<u64, false>;
}

void jump_to_address(const Op* op, Wave& wave, Worker& worker) {
  const Op* target = enter_at_address(*op, wave, worker);
  if (jump_step(target, wave, worker, 0, 0, 0, 0)) return;
  WAVEGRIND_CONTINUE_AT(target);
}

void wait(const Op* op, Wave& wave, Worker& worker) {
  const auto [instruction, vector_memory, local_memory, scalar_loads] = op->sources;
  if (wait_step(op + 1, wave, worker, instruction, vector_memory, local_memory, scalar_loads)) return;
  WAVEGRIND_CONTINUE_AT(op + 1);
}

void barrier(const Op* op, Wave& wave, Worker& /*worker*/) {
  wave.resume = op + 1;
  wave.state = WaveState::at_barrier;
}

void end_turn(const Op* op, Wave& wave, Worker& /*worker*/) { leave_until_arrival(op + 1, wave); }

void end_wave(const Op* op, Wave& wave, Worker& /*worker*/) {
  wave.resume = op;
  wave.state = WaveState::finished;
}

void custom(const Op* op, Wave& wave, Worker& worker) {
  run_custom(*op, wave, worker);
  WAVEGRIND_CONTINUE_AT(op + 1);
}

Steps steps() {
  return {key_of<count_step>, key_of<wait_step>, key_of<jump_step>, key_of<mode_step<&FloatModes::other>>,
          key_of<mode_step<&FloatModes::single>>};
}

}  // namespace wavegrind::engine::control
