// The steps of AMD's correctly rounded division, and of its argument reduction.
#pragma once

#include "isa/amdgcn/lanes/float.h"

namespace wavegrind::isa::amdgcn::lanes {

template <class T>
constexpr i32 division_shift = sizeof(T) == 4 ? 64 : 128;

/// A denormal is zero if the mode flushes it. LLVM 19 would make a test of the bits out of `a == 0`.
template <class T>
WAVEGRIND_INLINE bool counts_as_zero(T a) {
  return widened(a) * Computed<T>(0x1p64) == 0;
}

/// Scales `a`, which is the denominator or the numerator, so that no step of the division meets a denormal.
/// The flag says that only one of the two is scaled, which `division_fma` has to undo.
template <class T>
WAVEGRIND_INLINE Flagged<T> division_scale(T a, T denominator, T numerator) {
  using F = Format<T>;
  constexpr i32 shift = division_shift<T>;
  const T huge = power_of_two<T>(F::bias - 1);
  const bool near_overflow =
      biased_exponent(numerator) - biased_exponent(denominator) >= (F::bias + 1) / 4 * 3;
  const bool tiny_denominator = biased_exponent(denominator) == 0;
  const bool huge_denominator = float_absolute(denominator) > huge;
  const bool tiny_quotient =
      !tiny_denominator && float_absolute(numerator) * huge < float_absolute(denominator);
  const bool tiny_numerator = biased_exponent(numerator) <= (sizeof(T) == 4 ? 23 : 53);

  const i32 exponent = near_overflow      ? (a == denominator ? shift : 0)
                       : huge_denominator ? (!tiny_quotient || a == denominator ? -shift : 0)
                       : tiny_quotient    ? (a == numerator ? shift : 0)
                                          : (tiny_denominator || tiny_numerator ? shift : 0);
  const bool undefined = counts_as_zero(numerator) || counts_as_zero(denominator);
  const auto scaled = bits_of(float_multiply(a, power_of_two<T>(exponent)));
  return {float_from<T>(undefined ? F::nan : scaled), !undefined && (near_overflow || tiny_quotient)};
}

/// The last step of the quotient `c`, scaled back if the flag is set, with one rounding.
template <class T>
WAVEGRIND_INLINE T division_fma(T a, T b, T c, bool scaled) {
  using F = Format<T>;
  constexpr i32 shift = division_shift<T>;
  const T sum = std::fma(a, b, c);
  const i32 exponent = !scaled ? 0 : biased_exponent(c) > F::bias ? shift : -shift;
  const T result = sum * power_of_two<T>(exponent);
  // A denormal result is rounded twice, which is wrong if the first rounding made a tie.
  const T second_error = sum - result * power_of_two<T>(-exponent);
  const T first_error = std::fma(a, b, c - sum);
  const bool tie =
      exponent < 0 && float_absolute(second_error) == power_of_two<T>(shift - F::bias - F::fraction_bits);
  const bool wrong = tie && first_error != 0 && has_sign(first_error) == has_sign(second_error);
  // A product with 1 would flush a denormal sum, unless the compiler left it out.
  const auto rescaled = bits_of(rounded<T>((wrong ? sum + second_error : sum) * power_of_two<T>(exponent)));
  return float_from<T>(scaled ? rescaled : bits_of(rounded<T>(sum)));
}

/// Gives the quotient its sign, and the special cases their values.
template <class T>
WAVEGRIND_INLINE T division_fixup(T quotient, T denominator, T numerator) {
  using F = Format<T>;
  const bool by_zero = counts_as_zero(denominator);
  const bool of_zero = counts_as_zero(numerator);
  const bool infinite = by_zero || is_infinite(numerator);
  const bool zero = of_zero || is_infinite(denominator);
  const bool underflow =
      biased_exponent(numerator) - biased_exponent(denominator) < -F::bias - F::fraction_bits;
  const auto magnitude = infinite            ? F::infinity
                         : zero || underflow ? 0
                                             : minimum(magnitude_bits(quotient), F::infinity);
  const auto sign = (bits_of(denominator) ^ bits_of(numerator)) & F::sign;
  const bool undefined = is_nan(numerator) || is_nan(denominator) || (infinite && zero);
  return float_from<T>(undefined ? F::nan : sign | magnitude);
}

/// The first 1,201 bits of 2 / pi after the point, as many as the hardware holds.
inline constexpr u64 two_over_pi[] = {0xa2f9836e4e441529,
                                      0xfc2757d1f534ddc0,
                                      0xdb6295993c439041,
                                      0xfe5163abdebbc561,
                                      0xb7246e3a424dd2e0,
                                      0x06492eea09d1921c,
                                      0xfe1deb1cb129a73e,
                                      0xe88235f52ebb4484,
                                      0xe99c7026b45f7e41,
                                      0x3991d639835339f4,
                                      0x9c845f8bbdf9283b,
                                      0x1ff897ffde05980f,
                                      0xef2f118b5a0a6d1f,
                                      0x6d367ecf27cb09b7,
                                      0x4f463f669e5fea2d,
                                      0x7527bac7ebe5f17b,
                                      0x3d0739f78a5292ea,
                                      0x6bfb5fb11f8d5d08,
                                      0x56033046fc7b0000,
                                      0,
                                      0};

/// 53 bits of 2 / pi, from where they begin to matter for the sine of `a`.
WAVEGRIND_INLINE f64 two_over_pi_segment(f64 a, u32 segment) {
  const i32 exponent = biased_exponent(a);
  const i32 skipped = i32(segment % 32 * 53) + maximum(exponent - 1077, 0);
  const u32 word = minimum<u32>(skipped / 64, std::size(two_over_pi) - 2);
  const u64 bits = shift_left(two_over_pi[word], skipped) | shift_right(two_over_pi[word + 1] >> 1, ~skipped);
  return scale(f64(i64(bits >> 11)), -53 - skipped + (exponent >= 1968 ? 128 : 0));
}

}  // namespace wavegrind::isa::amdgcn::lanes
