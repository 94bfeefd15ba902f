// Floating-point arithmetic for one lane, in f16, f32 and f64, rounded and flushed as the host's mode says.
//
// Which of two NaNs x86 passes on depends on the order in which the compiler puts the operands, so every NaN
// that arithmetic gives is the one quiet NaN. fp16 is computed in fp32, and its denormals are always kept.
#pragma once

#include <cmath>

#include "engine/lanes/bits.h"

namespace wavegrind::engine::lanes {

template <class T>
constexpr bool is_float = std::is_floating_point_v<T> || std::is_same_v<T, f16>;

template <class T>
struct Format {
  using Bits = std::conditional_t<sizeof(T) == 2, u16, Wrapping<T>>;
  static constexpr int fraction_bits = sizeof(T) == 2 ? 10 : sizeof(T) == 4 ? 23 : 52;
  static constexpr int bias = sizeof(T) == 2 ? 15 : sizeof(T) == 4 ? 127 : 1023;
  static constexpr Bits sign = Bits{1} << (width<T> - 1);
  static constexpr Bits fraction = (Bits{1} << fraction_bits) - 1;
  static constexpr Bits infinity = sign - 1 - fraction;
  static constexpr Bits quiet = Bits{1} << (fraction_bits - 1);
  static constexpr Bits nan = infinity | quiet;
  static constexpr Bits one = Bits{bias} << fraction_bits;
};

/// The type in which the host computes on T.
template <class T>
using Computed = std::conditional_t<sizeof(T) == 8, f64, f32>;

template <class T>
WAVEGRIND_INLINE typename Format<T>::Bits bits_of(T a) {
  return __builtin_bit_cast(typename Format<T>::Bits, a);
}

template <class T>
WAVEGRIND_INLINE T float_from(typename Format<T>::Bits bits) {
  return __builtin_bit_cast(T, bits);
}

/// The mask changes no value. It keeps the compiler from going back to fp16, which it computes one lane at a
/// time: a comparison took 92 ns a wave that way.
template <class T>
WAVEGRIND_INLINE Computed<T> widened(T a) {
  if constexpr (sizeof(T) == 2) {
    return float_from<f32>(bits_of(f32(a)) & ~1U);
  } else {
    return a;
  }
}

template <class T>
WAVEGRIND_INLINE typename Format<T>::Bits magnitude_bits(T a) {
  return bits_of(a) & (Format<T>::sign - 1);
}

template <class T>
WAVEGRIND_INLINE i32 biased_exponent(T a) {
  return i32(magnitude_bits(a) >> Format<T>::fraction_bits);
}

template <class T>
WAVEGRIND_INLINE bool is_nan(T a) {
  return magnitude_bits(a) > Format<T>::infinity;
}

template <class T>
WAVEGRIND_INLINE bool is_infinite(T a) {
  return magnitude_bits(a) == Format<T>::infinity;
}

template <class T>
WAVEGRIND_INLINE bool is_finite(T a) {
  return magnitude_bits(a) < Format<T>::infinity;
}

template <class T>
WAVEGRIND_INLINE bool has_sign(T a) {
  return bits_of(a) >= Format<T>::sign;
}

/// For an exponent of a normal number.
template <class T>
WAVEGRIND_INLINE T power_of_two(i32 exponent) {
  return float_from<T>(typename Format<T>::Bits(exponent + Format<T>::bias) << Format<T>::fraction_bits);
}

/// The fp32 value that rounds to fp16 as `a` itself does: rounded to odd.
WAVEGRIND_INLINE f32 round_to_odd(f64 a) {
  constexpr u64 dropped = low_bits(Format<f64>::fraction_bits - Format<f32>::fraction_bits);
  const u64 bits = bits_of(a);
  return f32(float_from<f64>((bits | ((bits & dropped) + dropped)) & ~dropped));
}

/// The end of every computation: rounds once to T, and makes any NaN the one quiet NaN.
template <class T, class From>
WAVEGRIND_INLINE T rounded(From a) {
  if constexpr (sizeof(T) == 2 && sizeof(From) == 8) {
    return rounded<T>(round_to_odd(a));
  } else {
    const auto bits = bits_of(T(a));
    return float_from<T>(__builtin_isnan(a) ? Format<T>::nan : bits);
  }
}

template <class T>
WAVEGRIND_INLINE T float_negate(T a) {
  return float_from<T>(bits_of(a) ^ Format<T>::sign);
}

template <class T>
WAVEGRIND_INLINE T float_absolute(T a) {
  return float_from<T>(magnitude_bits(a));
}

template <class T>
WAVEGRIND_INLINE T copy_sign(T magnitude, T sign) {
  return float_from<T>(bit_select(Format<T>::sign, bits_of(sign), bits_of(magnitude)));
}

/// A denormal becomes the zero of its sign.
template <class T>
WAVEGRIND_INLINE T flush(T a) {
  const auto bits = bits_of(a);
  return float_from<T>((bits & Format<T>::infinity) == 0 ? bits & Format<T>::sign : bits);
}

template <class T>
WAVEGRIND_INLINE T float_add(T a, T b) {
  return rounded<T>(widened(a) + widened(b));
}

template <class T>
WAVEGRIND_INLINE T float_subtract(T a, T b) {
  return rounded<T>(widened(a) - widened(b));
}

template <class T>
WAVEGRIND_INLINE T float_multiply(T a, T b) {
  return rounded<T>(widened(a) * widened(b));
}

template <class T>
WAVEGRIND_INLINE T float_divide(T a, T b) {
  return rounded<T>(widened(a) / widened(b));
}

template <class T>
WAVEGRIND_INLINE T fused_multiply_add(T a, T b, T c) {
  if constexpr (sizeof(T) == 2) {
    return rounded<T>(f64(widened(a) * widened(b)) + f64(widened(c)));  // The product is exact.
  } else {
    return rounded<T>(std::fma(a, b, c));
  }
}

template <class T>
WAVEGRIND_INLINE T reciprocal(T a) {
  return float_divide(T(1), a);
}

template <class T>
WAVEGRIND_INLINE T square_root(T a) {
  return rounded<T>(std::sqrt(widened(a)));
}

template <class T>
WAVEGRIND_INLINE T reciprocal_square_root(T a) {
  return rounded<T>(1 / __builtin_sqrt(f64(widened(a))));
}

template <class T>
WAVEGRIND_INLINE T round_toward_zero(T a) {
  return rounded<T>(std::trunc(widened(a)));
}

template <class T>
WAVEGRIND_INLINE T round_down(T a) {
  return rounded<T>(std::floor(widened(a)));
}

template <class T>
WAVEGRIND_INLINE T round_up(T a) {
  return rounded<T>(std::ceil(widened(a)));
}

template <class T>
WAVEGRIND_INLINE T round_to_even(T a) {
  if constexpr (sizeof(T) == 8)
    return rounded<T>(__builtin_roundeven(a));
  else
    return rounded<T>(__builtin_roundevenf(widened(a)));
}

/// An integer that sorts as the float does, with -0 below +0. Whether the host's own minimum flushes a
/// denormal depends on the instruction that the compiler picks.
template <class T>
WAVEGRIND_INLINE auto sort_key(T a) {
  using Signed = std::make_signed_t<typename Format<T>::Bits>;
  const auto bits = Signed(bits_of(a));
  return Signed(bits ^ (bits >> (width<T> - 1) & (Format<T>::sign - 1)));
}

/// A NaN loses to a number.
template <class T>
WAVEGRIND_INLINE T number_or(T a, T b, bool prefer_a) {
  const auto other = is_nan(b) ? Format<T>::nan : bits_of(b);
  return float_from<T>(!is_nan(a) && (prefer_a || is_nan(b)) ? bits_of(a) : other);
}

template <class T>
WAVEGRIND_INLINE T float_minimum(T a, T b) {
  return number_or(a, b, sort_key(a) < sort_key(b));
}

template <class T>
WAVEGRIND_INLINE T float_maximum(T a, T b) {
  return number_or(a, b, sort_key(a) > sort_key(b));
}

/// To the range from +0 to 1. A NaN becomes 0.
template <class T>
WAVEGRIND_INLINE T clamp_to_unit(T a) {
  const auto bits = bits_of(a);
  return float_from<T>(bits > Format<T>::infinity ? 0 : minimum(bits, Format<T>::one));
}

/// `a` times two to the `exponent`, rounded once.
template <class T>
WAVEGRIND_INLINE T scale(T a, i32 exponent) {
  if constexpr (sizeof(T) < 8) {
    return rounded<T>(f64(widened(a)) * power_of_two<f64>(clamp(exponent, -400, 400)));
  } else {
    // The last factor is the most extreme, so a product is denormal before it only if the result is zero.
    const i32 last = clamp(exponent, -1022, 1023);
    const i32 middle = clamp(exponent - last, -1022, 1023);
    const i32 first = clamp(exponent - last - middle, -1022, 1023);
    return rounded<T>(a * power_of_two<f64>(first) * power_of_two<f64>(middle) * power_of_two<f64>(last));
  }
}

template <class T>
struct Decomposed {
  T mantissa;  ///< From 0.5 up to 1 in magnitude.
  i32 exponent;
};

/// As C's frexp. A zero, an infinity or a NaN is its own mantissa, with exponent 0.
template <class T>
WAVEGRIND_INLINE Decomposed<T> decompose(T a) {
  using F = Format<T>;
  constexpr i32 boost = F::fraction_bits + 1;
  const bool tiny = biased_exponent(a) == 0;
  const auto boosted = bits_of(float_multiply(a, power_of_two<T>(boost)));
  const T normal = float_from<T>(tiny ? boosted : bits_of(a));
  const bool ordinary = is_finite(normal) && biased_exponent(normal) != 0;
  const auto mantissa = bit_select(F::infinity, bits_of(T(0.5)), bits_of(normal));
  const i32 exponent = biased_exponent(normal) - (F::bias - 1) - (tiny ? boost : 0);
  return {float_from<T>(ordinary ? mantissa : bits_of(normal)), ordinary ? exponent : 0};
}

}  // namespace wavegrind::engine::lanes
