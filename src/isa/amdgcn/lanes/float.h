// Floating-point operations that only AMD has, for one lane.
#pragma once

#include "engine/lanes/convert.h"
#include "isa/amdgcn/descriptor.h"
#include "isa/amdgcn/lanes/integer.h"

namespace wavegrind::isa::amdgcn::lanes {

template <class T>
WAVEGRIND_INLINE T clamped_output(T a, u32 mode) {
  return float_from<T>(is_nan(a) && !Mode{mode}.clamps_nan() ? bits_of(a) : bits_of(clamp_to_unit(a)));
}

/// For the fp32 instructions that flush denormals in any mode.
template <class T, auto Function>
WAVEGRIND_INLINE T without_denormals(T a) {
  if constexpr (sizeof(T) == 4) {
    return flush(Function(flush(a)));
  } else {
    return Function(a);
  }
}

/// Rounds the product, and flushes denormals in any mode.
template <class T, auto Multiply = float_multiply<T>>
WAVEGRIND_INLINE T unfused_multiply_add(T a, T b, T c) {
  return flush(float_add(flush(Multiply(flush(a), flush(b))), flush(c)));
}

/// The same, where the mode does the flushing.
WAVEGRIND_INLINE f32 multiply_then_add(f32 a, f32 b, f32 c) { return float_add(a * b, c); }

/// Zero times anything is zero.
WAVEGRIND_INLINE f32 legacy_multiply(f32 a, f32 b) {
  const u32 product = bits_of(float_multiply(a, b));
  return float_from<f32>(a == 0 || b == 0 ? 0 : product);
}

/// With a NaN among them, the least of the others.
template <class T>
WAVEGRIND_INLINE T float_median(T a, T b, T c) {
  using Key = decltype(sort_key(a));
  constexpr Key nan = Format<T>::nan;
  const Key x = is_nan(a) ? nan : sort_key(a);
  const Key y = is_nan(b) ? nan : sort_key(b);
  const Key z = is_nan(c) ? nan : sort_key(c);
  const Key chosen = maximum(maximum(x, y), z) == nan ? minimum(minimum(x, y), z) : median(x, y, z);
  return float_from<T>(sort_key(float_from<T>(chosen)));  // The key is its own inverse.
}

/// Always below 1.
template <class T>
WAVEGRIND_INLINE T fraction(T a) {
  const auto bits = bits_of(float_subtract(a, round_down(a)));
  return float_from<T>(bits - (bits == Format<T>::one));
}

template <class T>
WAVEGRIND_INLINE T mantissa(T a) {
  return decompose(a).mantissa;
}

/// The integer that goes with a float: 16 bits for fp16.
template <class T>
using Exponent = std::conditional_t<sizeof(T) == 2, i16, i32>;

template <class T>
WAVEGRIND_INLINE Exponent<T> exponent_of(T a) {
  return decompose(a).exponent;
}

template <class T>
WAVEGRIND_INLINE T load_exponent(T a, Exponent<T> exponent) {
  return scale(a, exponent);
}

/// Up to gfx8, a sine or cosine takes anything beyond 256 turns for zero.
template <class T, auto Function>
WAVEGRIND_INLINE T within_256_turns(T a) {
  return Function(float_from<T>(is_finite(a) && magnitude_bits(a) > bits_of(T(256)) ? 0 : bits_of(a)));
}

/// The classes from bit 0: signalling NaN, quiet NaN, then minus infinity up to plus infinity.
template <class T>
WAVEGRIND_INLINE bool is_in_class(T a, u32 classes) {
  using F = Format<T>;
  const auto magnitude = magnitude_bits(a);
  const u32 size = (magnitude != 0) + (magnitude > F::fraction) + (magnitude == F::infinity);
  const u32 kind = is_nan(a) ? magnitude >= F::nan : has_sign(a) ? 5 - size : 6 + size;
  return (classes >> kind & 1) != 0;
}

/// The sign of infinity goes to the largest number or, with `Zero`, to zero.
template <class T, auto Function, bool Zero = false>
WAVEGRIND_INLINE T without_infinity(T a) {
  const T result = without_denormals<T, Function>(a);
  return float_from<T>(bits_of(result) - (!is_infinite(result) ? 0 : Zero ? Format<T>::infinity : 1));
}

// With a NaN, gfx6's oldest minimum and maximum give the second source.
WAVEGRIND_INLINE f32 legacy_minimum(f32 a, f32 b) {
  // Given `a < b`, the compiler picks the host's minimum at some levels only, and that flushes denormals.
  const bool less = std::islessgreater(a, b) && sort_key(a) < sort_key(b);
  return float_from<f32>(less ? bits_of(a) : bits_of(b));
}
WAVEGRIND_INLINE f32 legacy_maximum(f32 a, f32 b) {
  return float_from<f32>(a >= b ? bits_of(a) : bits_of(b));
}

WAVEGRIND_INLINE f32 legacy_fused_multiply_add(f32 a, f32 b, f32 c) {
  const u32 sum = bits_of(fused_multiply_add(a, b, c));
  return float_from<f32>(a == 0 || b == 0 ? bits_of(c) : sum);
}

/// For a minimum or a maximum that a NaN wins, as in IEEE 754-2019.
template <class T, auto Function>
WAVEGRIND_INLINE T passing_nan(T a, T b) {
  return float_from<T>(is_nan(a) || is_nan(b) ? Format<T>::nan : bits_of(Function(a, b)));
}

template <class T>
constexpr auto strict_minimum = passing_nan<T, float_minimum<T>>;
template <class T>
constexpr auto strict_maximum = passing_nan<T, float_maximum<T>>;

template <class From, auto Convert>
WAVEGRIND_INLINE u32 pack_converted(From low, From high) {
  return pack_halves(__builtin_bit_cast(u16, Convert(low)), __builtin_bit_cast(u16, Convert(high)));
}

WAVEGRIND_INLINE f32 from_brain_float(u16 bits) { return float_from<f32>(u32{bits} << 16); }

/// Rounds to nearest even. A NaN must be the one quiet NaN.
WAVEGRIND_INLINE u16 to_brain_float(f32 a) { return (bits_of(a) + 0x7fff + (bits_of(a) >> 16 & 1)) >> 16; }

enum class CubePart { face, s, t, major_axis };

template <CubePart Part>
WAVEGRIND_INLINE f32 cube(f32 x, f32 y, f32 z) {
  const bool on_z = float_absolute(z) >= float_absolute(x) && float_absolute(z) >= float_absolute(y);
  const bool on_y = !on_z && float_absolute(y) >= float_absolute(x);
  const f32 major = on_z ? z : on_y ? y : x;
  const bool negative = major < 0;
  if constexpr (Part == CubePart::face) return f32((on_z ? 4 : on_y ? 2 : 0) + negative);
  if constexpr (Part == CubePart::s) return on_z ? (negative ? -x : x) : on_y ? x : (negative ? z : -z);
  if constexpr (Part == CubePart::t) return on_y ? (negative ? -z : z) : -y;
  return float_add(major, major);
}

WAVEGRIND_INLINE f16 half_of(u32 word, u32 index) { return float_from<f16>(part_of<u16>(word, index)); }

/// The products are exact, and denormal results are flushed.
WAVEGRIND_INLINE f32 dot_product_of_halves(u32 a, u32 b, f32 c) {
  const f64 low = f32(half_of(a, 0)) * f32(half_of(b, 0));
  const f64 high = f32(half_of(a, 1)) * f32(half_of(b, 1));
  return flush(rounded<f32>(low + high + flush(c)));
}

WAVEGRIND_INLINE f16 half_dot_product(u32 a, u32 b, f16 c) {
  return rounded<f16>(dot_product_of_halves(a, b, widened(c)));
}

WAVEGRIND_INLINE f32 dot_product_of_brain_floats(u32 a, u32 b, f32 c) {
  const f64 low = f64(flush(from_brain_float(a))) * flush(from_brain_float(b));
  const f64 high = f64(flush(from_brain_float(a >> 16))) * flush(from_brain_float(b >> 16));
  return flush(rounded<f32>(low + high + flush(c)));
}

WAVEGRIND_INLINE u16 brain_float_dot_product(u32 a, u32 b, u16 c) {
  return to_brain_float(dot_product_of_brain_floats(a, b, from_brain_float(c)));
}

}  // namespace wavegrind::isa::amdgcn::lanes
