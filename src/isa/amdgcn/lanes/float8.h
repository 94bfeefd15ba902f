// The 8-bit floats, for one lane.
#pragma once

#include "isa/amdgcn/lanes/float.h"

namespace wavegrind::isa::amdgcn::lanes {

/// gfx942's have no infinity, and their one NaN is where -0 would be. gfx12 has the `Standard` ones of the
/// Open Compute Project: with two fraction bits as in IEEE 754, and with three no infinity and one NaN of
/// each sign.
template <i32 FractionBits, bool Standard>
struct Float8 {
  static constexpr i32 bias = (64 >> FractionBits) - Standard;
  static constexpr bool has_infinity = Standard && FractionBits == 2;
  /// The least magnitude that is not a finite number.
  static constexpr i32 overflow = has_infinity ? 0x7c : Standard ? 0x7f : 0x80;

  WAVEGRIND_INLINE static f32 widen(u8 bits) {
    const i32 size = bits & 0x7f;
    const i32 exponent = maximum(size >> FractionBits, 1);
    const i32 steps = size - ((exponent - 1) << FractionBits);
    const u32 finite = bits_of(f32(steps) * power_of_two<f32>(exponent - bias - FractionBits));
    const bool nan = Standard ? size >= overflow + has_infinity : bits == overflow;
    const u32 magnitude = size >= overflow ? Format<f32>::infinity : finite;
    return float_from<f32>(nan ? Format<f32>::nan : magnitude | u32{bits} >> 7 << 31);
  }

  WAVEGRIND_INLINE static u8 narrow(f32 a) {
    const i32 exponent = clamp(biased_exponent(a) - Format<f32>::bias + bias, 1, 64);
    const i32 steps =
        convert<u8>(round_to_even(float_absolute(a) * power_of_two<f32>(bias + FractionBits - exponent)));
    const i32 magnitude = minimum(steps + ((exponent - 1) << FractionBits), overflow);
    if constexpr (Standard) return (is_nan(a) ? 0x7f : magnitude) | has_sign(a) << 7;
    return magnitude == 0 ? 0 : magnitude | has_sign(a) << 7;
  }

  WAVEGRIND_INLINE static Words widen_pair(u16 bits) {
    return {bits_of(widen(bits)), bits_of(widen(bits >> 8))};
  }
  WAVEGRIND_INLINE static u16 narrow_pair(f32 low, f32 high) { return narrow(high) << 8 | narrow(low); }
};

template <class A, class B>
WAVEGRIND_INLINE f32 dot_product_of_float8(u32 a, u32 b, f32 c) {
  f64 sum = c;
#pragma GCC unroll 8
  for (u32 index = 0; index < 4; ++index)
    sum += A::widen(part_of<u8>(a, index)) * B::widen(part_of<u8>(b, index));
  return rounded<f32>(sum);
}

}  // namespace wavegrind::isa::amdgcn::lanes
