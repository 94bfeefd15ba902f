// Exponentials, logarithms and sines for one lane, in f16 and f32. They are Taylor series in fp64, good to
// about 2^-32 before the one rounding: closer than any GPU's approximation, and the same on every host.
#pragma once

#include <numbers>

#include "engine/lanes/float.h"

namespace wavegrind::engine::lanes {

namespace series {

template <class... Rest>
WAVEGRIND_INLINE f64 polynomial([[maybe_unused]] f64 x, f64 constant, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return constant;
  } else {
    return constant + x * polynomial(x, rest...);
  }
}

WAVEGRIND_INLINE f64 exp2(f64 a) {
  const f64 x = a > 200 ? 200 : a >= -200 ? a : -200;
  const i32 whole = i32(x + 256.5) - 256;
  const f64 power = polynomial((x - whole) * std::numbers::ln2, 1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120,
                               1. / 720, 1. / 5040, 1. / 40320);
  return __builtin_isnan(a) ? a : power * power_of_two<f64>(whole);
}

/// For a value that came from fp32, and so is not denormal.
WAVEGRIND_INLINE f64 log2(f64 a) {
  constexpr f64 infinity = std::numeric_limits<f64>::infinity();
  const i32 exponent = i32((bits_of(a) - bits_of(std::numbers::sqrt2 / 2)) >> 32) >> 20;
  const f64 mantissa = float_from<f64>(bits_of(a) - (u64(exponent) << Format<f64>::fraction_bits));
  const f64 ratio = (mantissa - 1) / (mantissa + 1);
  const f64 atanh = ratio * polynomial(ratio * ratio, 1, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11);
  const f64 special = a == 0 ? -infinity : a == infinity ? a : std::numeric_limits<f64>::quiet_NaN();
  return a > 0 && a < infinity ? exponent + atanh * (2 * std::numbers::log2e) : special;
}

/// The distance from the nearest whole number, with its sign.
WAVEGRIND_INLINE f64 reduce(f64 turns) { return turns - __builtin_roundeven(turns); }

/// For up to a quarter of a turn either way.
WAVEGRIND_INLINE f64 small_sine(f64 turns) {
  const f64 x = turns * (2 * std::numbers::pi);
  return x * polynomial(x * x, 1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800, 1. / 6227020800,
                        -1. / 1307674368000);
}

WAVEGRIND_INLINE f64 sine(f64 turns) {
  const f64 rest = reduce(turns);
  const f64 folded = rest > 0.25 ? 0.5 - rest : rest < -0.25 ? -0.5 - rest : rest;
  // Given `turns` for that zero, GCC skips the conversions on either side, which flush a denormal.
  return turns == 0 ? __builtin_copysign(0.0, turns) : small_sine(folded);
}

WAVEGRIND_INLINE f64 cosine(f64 turns) { return small_sine(0.25 - __builtin_fabs(reduce(turns))); }

constexpr f64 turns_per_radian = std::numbers::inv_pi / 2;

}  // namespace series

template <class T>
WAVEGRIND_INLINE T exp2(T a) {
  return rounded<T>(series::exp2(widened(a)));
}

template <class T>
WAVEGRIND_INLINE T log2(T a) {
  return rounded<T>(series::log2(widened(a)));
}

template <class T>
WAVEGRIND_INLINE T sine_of_turns(T a) {
  return rounded<T>(series::sine(widened(a)));
}

template <class T>
WAVEGRIND_INLINE T cosine_of_turns(T a) {
  return rounded<T>(series::cosine(widened(a)));
}

template <class T>
WAVEGRIND_INLINE T sine(T radians) {
  return rounded<T>(series::sine(widened(radians) * series::turns_per_radian));
}

template <class T>
WAVEGRIND_INLINE T cosine(T radians) {
  return rounded<T>(series::cosine(widened(radians) * series::turns_per_radian));
}

}  // namespace wavegrind::engine::lanes
