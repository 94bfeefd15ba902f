// Lane functions as IR. Vector operations gather in a *stretch*: one loop over the slices of the wave, within
// which values stay in the host's registers. Scalar operations go ahead of that loop, in their own order. A
// stretch is closed when a scalar operation needs what it computes, and then the wave's block holds exactly
// what the interpreter would have left there.
#pragma once

#include <map>

#include "engine/native/writer.h"
#include "engine/operation.h"
#include "engine/program.h"

namespace wavegrind::engine::native {

/// Whether the host's float mode can change its result.
bool uses_floats(const Operation& operation);

/// What the code of stretches calls, besides the library.
std::string stretch_support(Simd simd);

class Stretch {
 public:
  /// `out` is in a function with a parameter `%wave`.
  Stretch(const Program& program, Library& library, Writer& out);

  void add(const Op& op, const OpForm& form);
  /// Closes the stretch if code written now could not read or write these bytes of the wave.
  void settle(u32 offset, u32 bytes);
  void close();
  /// One or two words.
  Term load_scalar(u32 offset, u32 bits);
  /// Without loops of their own, values stay in registers from one stretch to the next.
  void set_unrolling(bool unrolls) { unrolls_ = unrolls; }

 private:
  /// One word of a vector register, over the slice.
  struct Row {
    Term value;
    Term mask;  ///< The lanes in which `value` holds, if not all.
    Term rest;  ///< What the other lanes hold, if not what is in memory.
    bool changed = false;
  };
  struct Mask {
    Term lanes;
    Term bits;  ///< The same, as an integer.
    bool changed = false;
  };
  using Words = std::array<Term, 2>;
  using Sources = std::array<Words, 4>;
  struct Outcome {
    Words value;
    Term flag;
  };

  void add_scalar(const Op& op, const Operation& operation);
  void add_vector(const Op& op, const OpForm& form);
  Outcome call(Writer& writer, const Operation& operation, const Sources& sources);
  Words load_words(u32 offset, OperandType type);
  Words broadcast(const Words& words);
  void store_scalar(u32 offset, u32 bits, const Term& value);
  void settle_mask(u32 offset);
  void forget_masks(u32 offset, u32 bytes);
  Term read_mask(u32 offset);
  Term load_row(u32 offset);
  Term read_row(u32 offset, const Term& mask);
  void write_row(u32 offset, const Term& mask, const Term& value);
  Term in_loop(std::string_view name) const { return fmt::format("%{}{}", name, loops_); }

  const u32 lanes_;
  const Simd simd_;
  const std::map<u32, u32> constants_;
  Library& library_;
  Writer& out_;
  Writer body_{'v'};
  std::map<u32, Row> rows_;
  std::map<u32, Mask> masks_;
  bool is_open_ = false;
  bool unrolls_ = false;
  u32 loops_ = 0;
};

}  // namespace wavegrind::engine::native
