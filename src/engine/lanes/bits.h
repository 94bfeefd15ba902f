// Logic, shifts and bit fields for one lane.
#pragma once

#include <bit>

#include "engine/lanes/integer.h"

namespace wavegrind::engine::lanes {

template <class T>
WAVEGRIND_INLINE T bit_not(T a) {
  return T(~a);
}

template <class T>
WAVEGRIND_INLINE T bit_and(T a, T b) {
  return a & b;
}

template <class T>
WAVEGRIND_INLINE T bit_or(T a, T b) {
  return a | b;
}

template <class T>
WAVEGRIND_INLINE T bit_xor(T a, T b) {
  return a ^ b;
}

/// The bits of `if_set` where the mask has ones, and those of `if_clear` elsewhere.
template <class T>
WAVEGRIND_INLINE T bit_select(T mask, T if_set, T if_clear) {
  return (mask & if_set) | (~mask & if_clear);
}

// Counts are taken modulo the width. A right shift brings in T's sign.

template <class T>
WAVEGRIND_INLINE T shift_left(T a, u32 count) {
  return T(Wrapping<T>(a) << count % width<T>);
}

template <class T>
WAVEGRIND_INLINE T shift_right(T a, u32 count) {
  return T(a >> count % width<T>);
}

/// The high word of the pair after the shift.
WAVEGRIND_INLINE u32 funnel_left(u32 high, u32 low, u32 count) {
  return shift_left(high, count) | shift_right(low >> 1, ~count);
}

/// The low word of the pair after the shift.
WAVEGRIND_INLINE u32 funnel_right(u32 high, u32 low, u32 count) {
  return shift_right(low, count) | shift_left(high << 1, ~count);
}

WAVEGRIND_INLINE Words shift_words_left(Words a, u32 count) {
  const u32 low = shift_left(a.low, count);
  const u32 high = funnel_left(a.high, a.low, count);
  const bool far = (count & 32) != 0;
  return {far ? 0 : low, far ? low : high};
}

/// T is u32 or i32, for the sign.
template <class T>
WAVEGRIND_INLINE Words shift_words_right(Words a, u32 count) {
  const u32 high = shift_right(T(a.high), count);
  const u32 low = funnel_right(a.high, a.low, count);
  const u32 fill = T(a.high) >> 31 >> 1;
  const bool far = (count & 32) != 0;
  return {far ? high : low, far ? fill : high};
}

/// `count` ones, or all ones from the width on.
template <class T>
WAVEGRIND_INLINE T ones(u32 count) {
  return count >= width<T> ? T(-1) : T(~shift_left(T(-1), count));
}

/// `count` bits from `offset`, which is taken modulo the width, extended by T's sign. Above a signed value
/// lie copies of its sign.
template <class T>
WAVEGRIND_INLINE T extract_field(T a, u32 offset, u32 count) {
  const u32 unused = width<T> - minimum(count, width<T>);
  return count == 0 ? T(0) : shift_right(shift_left(shift_right(a, offset), unused), unused);
}

/// Byte or half-word number `index`, as the narrow type Part.
template <class Part>
WAVEGRIND_INLINE Part part_of(u32 word, u32 index) {
  return Part(shift_right(word, index * width<Part>));
}

WAVEGRIND_INLINE u32 pack_halves(u16 low, u16 high) { return u32{high} << 16 | low; }

template <class T>
WAVEGRIND_INLINE u32 count_ones(T a) {
  return std::popcount(std::make_unsigned_t<T>(a));
}

/// The width for zero.
template <class T>
WAVEGRIND_INLINE u32 leading_zeros(T a) {
  return std::countl_zero(std::make_unsigned_t<T>(a));
}

/// The width for zero.
template <class T>
WAVEGRIND_INLINE u32 trailing_zeros(T a) {
  return std::countr_zero(std::make_unsigned_t<T>(a));
}

template <class T>
WAVEGRIND_INLINE T reverse_bits(T a) {
  auto bits = std::byteswap(std::make_unsigned_t<T>(a));
  constexpr auto all = static_cast<decltype(bits)>(-1);
  bits = bit_select<decltype(bits)>(all / 17, bits >> 4, bits << 4);
  bits = bit_select<decltype(bits)>(all / 5, bits >> 2, bits << 2);
  return T(bit_select<decltype(bits)>(all / 3, bits >> 1, bits << 1));
}

}  // namespace wavegrind::engine::lanes
