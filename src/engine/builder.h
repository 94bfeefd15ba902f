// How an instruction set describes a kernel to the engine. One instruction becomes any number of operations:
// modifiers, sub-word selects and the like are operations of their own, on temporaries.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "engine/operation.h"
#include "engine/program.h"

namespace wavegrind::engine {

namespace image {
struct Instruction;
}

struct Label {
  u32 index = 0;
};

/// The operands of one operation, in the order of the lane function's parameters.
struct Operands {
  Value result;
  std::array<Value, 4> sources{};
  Value flag;  ///< For a function that returns a bool or a Flagged. Without it, that is dropped.
  Value mask = built_in::exec;  ///< Two words at any wave size.
};

/// The bytes of a wave's block that the operations of one instruction read and write.
struct Effects {
  struct Extent {
    u32 offset = 0;
    u32 bytes = 0;
  };
  std::vector<Extent> reads, writes;
  bool incomplete = false;  ///< It has a custom operation, whose operands are not known.
  std::optional<Wait> wait;
};

class Builder {
 public:
  Builder(u32 wave_size, Simd simd, FloatModes float_modes);

  u32 wave_size() const { return program_.wave_size; }
  Simd simd() const { return program_.simd; }

  // Values. A register holds at first what the last wave in its place left there, or zero.
  Value scalar_registers(u32 words);
  Value vector_registers(u32 words);
  /// Two words, of which a narrower operand reads the first.
  Value constant(u64 bits);
  /// A vector with these words in its lanes.
  Value constant_vector(std::span<const u32> words);
  /// Good until the next instruction begins.
  Value scalar_temporary(u32 words = 1);
  Value vector_temporary(u32 words = 1);
  /// The value itself if it is a vector, or else a temporary with the scalar in every lane.
  Value as_vector(Value value, u32 words = 1);

  /// Begins the next instruction; they are numbered from 0. Operations before the first one are a prologue,
  /// which is not counted. `uses_lanes` says that its active lanes are to be counted. With an address, it can
  /// be the target of `jump_to_address`.
  void begin_instruction(bool uses_lanes, std::optional<u64> address = {});

  /// A scalar or a vector operation. The sources of a vector one may be scalars.
  void emit(const Operation& operation, const Operands& operands);
  /// Scalar or vector, from either.
  void copy(Value target, Value source, u32 words = 1, Value mask = built_in::exec);
  /// Writes each lane's id within its group, in one dimension, to every lane.
  void local_id(Value target, u32 dimension);
  /// Writes x | y << 10 | z << 20.
  void packed_local_id(Value target);
  void memory(const MemoryInstruction& instruction);
  void scalar_load(const ScalarLoad& load);
  void image(const image::Instruction& instruction);
  void custom(CustomOperation operation, bool writes_exec = false);

  Label new_label();
  /// The label names the instruction that begins next.
  void place(Label label);
  void jump(Label target);
  /// Tests a scalar of one or two words.
  void jump_if(Value condition, u32 words, bool nonzero, Label target);
  /// To the instruction whose address is in two scalar words.
  void jump_to_address(Value address);
  void wait(const Wait& wait);
  void barrier();
  void end_turn();
  void end_wave();
  /// Stops the launch if a wave gets here.
  void trap(std::string rule, std::string message);

  /// Of the current instruction so far.
  const Effects& effects() const { return effects_; }

  Program finish() &&;

 private:
  struct Temporaries {
    std::multimap<u32, Value> free, taken;  ///< By their words.
  };

  Op& add(Handler handler, OpForm form = {});
  u32 allocate(u32 bytes, u32 alignment);
  Value temporary(Temporaries& pool, u32 words, Value (Builder::*fresh)(u32));
  void emit_vector(const Operation& operation, Operands operands);
  void add_operation(const Operation& operation, u8 scalars, const Operands& operands);
  void drop_unread_flags();
  void add_jump(Handler handler, OpForm form, Label target, Value condition);
  void note_write(Value target, u32 words);
  u32 current_instruction() const;

  Program program_;
  u32 scalar_cursor_ = 0;
  u32 scalar_end_ = 0;
  std::map<u64, Value> constants_;
  std::map<std::vector<u32>, Value> constant_vectors_;
  Temporaries scalar_temporaries_, vector_temporaries_;
  std::vector<u32> label_ops_;
  Effects effects_;
  u32 segment_op_ = 0;
  bool segment_over_ = true;
  bool exec_changed_ = false;
};

}  // namespace wavegrind::engine
