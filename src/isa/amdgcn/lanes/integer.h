// Integer operations that only AMD has, for one lane.
#pragma once

#include "engine/lanes/bits.h"

namespace wavegrind::isa::amdgcn::lanes {

using namespace engine::lanes;
using engine::Flagged;
using engine::Words;

/// `Second(First(a, b), c)`.
template <class T, auto First, auto Second>
WAVEGRIND_INLINE T chain(T a, T b, T c) {
  return Second(First(a, b), c);
}

template <class T, auto Function>
WAVEGRIND_INLINE T inverted(T a, T b) {
  return ~Function(a, b);
}

template <class T>
WAVEGRIND_INLINE T bit_mask(u32 count, u32 offset) {
  return shift_left(ones<T>(count % width<T>), offset);
}

template <class T>
WAVEGRIND_INLINE T vector_field(T a, u32 offset, u32 count) {
  return extract_field(a, offset, count % 32);
}

// The searches give -1 if they find nothing.

template <class T>
WAVEGRIND_INLINE u32 first_one_from_low(T a) {
  return a == 0 ? ~0U : trailing_zeros(a);
}

/// For a signed type, the first bit that differs from the sign.
template <class T>
WAVEGRIND_INLINE u32 first_one_from_high(T a) {
  const T bits = a < 0 ? ~a : a;
  return bits == 0 ? ~0U : leading_zeros(bits);
}

WAVEGRIND_INLINE u32 count_and_add(u32 bits, u32 sum) { return count_ones(bits) + sum; }

WAVEGRIND_INLINE u32 align_bytes(u32 high, u32 low, u32 count) { return funnel_right(high, low, 8 * count); }

/// A selector is a byte of the pair, the sign of one of its four halves, 0 or 0xff.
WAVEGRIND_INLINE u32 permute_bytes(u32 high, u32 low, u32 selectors) {
  u32 result = 0;
#pragma GCC unroll 8
  for (u32 index = 0; index < 4; ++index) {
    const u32 selector = selectors >> 8 * index & 0xff;
    const u32 byte = shift_right(selector & 4 ? high : low, 8 * selector);
    const u32 sign = i32(shift_left(selector & 2 ? high : low, ~selector << 4 & 16)) >> 31;
    result |= ((selector < 8 ? byte : selector < 12 ? sign : selector == 12 ? 0 : 0xff) & 0xff) << 8 * index;
  }
  return result;
}

WAVEGRIND_INLINE u32 average_bytes(u32 a, u32 b, u32 round_up) {
  return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round_up & 0x01010101);
}

/// The sum of the absolute differences of the parts. `Masked` leaves out those where `b` is zero.
template <class Part, bool Masked = false>
WAVEGRIND_INLINE u32 differences(u32 a, u32 b) {
  u32 sum = 0;
#pragma GCC unroll 8
  for (u32 index = 0; index < 4 / sizeof(Part); ++index) {
    const u32 reference = part_of<Part>(b, index);
    sum += Masked && reference == 0 ? 0 : absolute_difference<u32>(part_of<Part>(a, index), reference);
  }
  return sum;
}

WAVEGRIND_INLINE u32 differences_in_high_half(u32 a, u32 b) { return differences<u8>(a, b) << 16; }

/// Four sums of differences, of windows one byte apart, each added to its 16 bits of `sums`.
template <bool Masked>
WAVEGRIND_INLINE Words sliding_differences(Words bytes, u32 reference, Words sums) {
  u16 totals[4];
#pragma GCC unroll 8
  for (u32 index = 0; index < 4; ++index)
    totals[index] = differences<u8, Masked>(align_bytes(bytes.high, bytes.low, index), reference) +
                    part_of<u16>(index < 2 ? sums.low : sums.high, index);
  return {pack_halves(totals[0], totals[1]), pack_halves(totals[2], totals[3])};
}

template <class T>
WAVEGRIND_INLINE T multiply_high24(T a, T b) {
  return multiply_high(low24(a), low24(b));
}

/// The flag is bit 64 of the exact result.
template <class T>
WAVEGRIND_INLINE Flagged<Words> multiply_add_wide(T a, T b, Words c) {
  const u64 product = multiply_wide(a, b);
  const auto [low, carry] = add_carry_out(u32(product), c.low);
  const auto [high, carry_out] = add_with_carry(u32(product >> 32), c.high, carry);
  const bool signs_differ = std::is_signed_v<T> && i32(u32(product >> 32) ^ c.high) < 0;
  return {{low, high}, carry_out != signs_differ};
}

WAVEGRIND_INLINE Words shift_and_add_words(Words a, u32 count, Words b) {
  return add_words(shift_words_left(a, count % 8), b);
}

/// The sum has the type Sum, and the factors are `Bits` wide.
template <class Sum, class Factor, u32 Bits, bool Saturate>
WAVEGRIND_INLINE Sum multiply_add_narrow(Factor a, Factor b, Sum c) {
  const i64 exact = i64{extract_field(a, 0, Bits)} * extract_field(b, 0, Bits) + c;
  return Saturate ? saturate<Sum>(exact) : Sum(exact);
}

template <class T>
WAVEGRIND_INLINE T multiply24_saturated(T a, T b) {
  return multiply_add_narrow<T, T, 24, true>(a, b, 0);
}

WAVEGRIND_INLINE Flagged<u32> add_saturated_carry_out(u32 a, u32 b) {
  return {add_saturated(a, b), add_carry_out(a, b).flag};
}

WAVEGRIND_INLINE Flagged<u32> subtract_saturated_borrow_out(u32 a, u32 b) {
  return {subtract_saturated(a, b), a < b};
}

/// A and B are u32 or i32, for the signs of the parts.
template <class T, u32 Bits, bool Saturate, class A = T, class B = T>
WAVEGRIND_INLINE T dot_product(u32 a, u32 b, T c) {
  i64 sum = c;
#pragma GCC unroll 8
  for (u32 offset = 0; offset < 32; offset += Bits)
    sum += multiply<T>(extract_field(A(a), offset, Bits), extract_field(B(b), offset, Bits));
  return Saturate ? saturate<T>(sum) : T(sum);
}

}  // namespace wavegrind::isa::amdgcn::lanes
