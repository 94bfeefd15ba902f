#pragma once

#include "engine/native/ir_key.h"
#include "engine/wave.h"
#include "support/simd_level.h"

namespace wavegrind::engine {

/// The type of one operand of a lane function.
struct OperandType {
  enum class Kind : u8 { none, unsigned_integer, signed_integer, floating, flag };
  Kind kind = Kind::none;
  u8 bits = 0;

  constexpr explicit operator bool() const { return kind != Kind::none; }
  constexpr bool is_flag() const { return kind == Kind::flag; }
  constexpr bool is_float() const { return kind == Kind::floating; }
  constexpr u32 words() const { return bits > 32 ? 2 : 1; }
};

/// A lane function compiled into handlers: see engine/lanewise.h.
struct Operation {
  std::array<OperandType, 4> sources{};
  OperandType result;
  bool has_flag = false;
  bool in_other_mode = false;  ///< It computes in the float mode of fp16 and fp64.
  native::IrKey ir;
  Handler scalar = nullptr;
  /// By the set of sources that are scalars, source 0 as bit 0, and then by SIMD level. Most have only entry
  /// 0.
  std::array<std::array<Handler, simd_levels>, 8> vector{};
  const Operation* without_flag = nullptr;  ///< A quicker form, if any, for when nothing reads the flag.
};

}  // namespace wavegrind::engine
