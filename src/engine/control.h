// The handlers that count, jump, wait and end. Beside each is what it keeps in `Op::sources`.
#pragma once

#include "engine/native/ir_key.h"
#include "engine/wave.h"
#include "support/simd_level.h"

namespace wavegrind::engine::control {

/// The segment's first instruction and its length.
Handler count_segment(Simd simd);

/// The target's distance in operations, then the condition.
void jump(const Op* op, Wave& wave, Worker& worker);
Handler jump_if(u32 words, bool nonzero);
/// The instruction, then the address.
void jump_to_address(const Op* op, Wave& wave, Worker& worker);

/// The instruction, then the three fields of Wait.
void wait(const Op* op, Wave& wave, Worker& worker);
void barrier(const Op* op, Wave& wave, Worker& worker);
void end_turn(const Op* op, Wave& wave, Worker& worker);
void end_wave(const Op* op, Wave& wave, Worker& worker);

/// An index into Program::custom_operations.
void custom(const Op* op, Wave& wave, Worker& worker);
/// A row of Worker::local_ids.
Handler local_id(Simd simd);

/// What native code takes from these handlers. Each is a `bool(next op, wave, worker, four words)`
/// that says whether the turn is over.
struct Steps {
  native::IrKey count_segment;
  native::IrKey wait;
  native::IrKey take_jump;
  native::IrKey enter_other_mode;
  native::IrKey leave_other_mode;
};
Steps steps();

}  // namespace wavegrind::engine::control
