#include "isa/ptx/lower/primitives.h"

#include "engine/lanes/compare.h"

namespace wavegrind::isa::ptx::basic {
namespace {

using engine::Words;
constexpr Algebra other = Algebra::other;

WAVEGRIND_INLINE Words select_words(Words if_clear, Words if_set, bool condition) {
  return Words{condition ? if_set.low : if_clear.low, condition ? if_set.high : if_clear.high};
}
WAVEGRIND_INLINE Words with_zeros(u32 a) { return Words{a, 0}; }
WAVEGRIND_INLINE Words with_sign(i32 a) { return Words{u32(a), u32(a >> 31)}; }

template <class T>
WAVEGRIND_INLINE i32 sign_extended(T a) {
  return a;
}

WAVEGRIND_INLINE u32 rectified(f32 a) {
  return lanes::has_sign(a) && !lanes::is_nan(a) ? 0 : lanes::bits_of(a);
}

}  // namespace

const Primitive add = common<lanes::add<u32>, Algebra::add, true, 2>;
const Primitive add64 = common<lanes::add_words, Algebra::add, true, 2>;
const Primitive subtract = common<lanes::subtract<u32>, Algebra::subtract, false, 1, 2>;
const Primitive multiply = common<lanes::multiply<u32>, Algebra::multiply, true, 2>;
const Primitive multiply_add = common<lanes::multiply_add<u32>, Algebra::multiply_add, true, 2, 3, 4, 6>;
const Primitive minimum = common<lanes::minimum<u32>, other, true, 2>;
const Primitive maximum = common<lanes::maximum<u32>, other, true, 2>;
const Primitive bit_and = common<lanes::bit_and<u32>, Algebra::bit_and, true, 2>;
const Primitive bit_or = common<lanes::bit_or<u32>, Algebra::bit_or, true, 2>;
const Primitive bit_xor = common<lanes::bit_xor<u32>, Algebra::bit_xor, true, 2>;
const Primitive shift_left = common<lanes::shift_left<u32>, Algebra::shift_left, false, 2>;
const Primitive shift_right = common<lanes::shift_right<u32>, other, false, 2>;
const Primitive shift_right_signed = common<lanes::shift_right<i32>, other, false, 2>;
const Primitive select = common<lanes::select<u32>, other, false, 1, 2, 3>;
const Primitive select64 = rare<select_words>;
const Primitive equal = common<lanes::compare<u32, lanes::relation::equal>, other, true, 2>;
const Primitive not_equal =
    common<lanes::compare<u32, lanes::relation::less | lanes::relation::greater>, other, true, 2>;
const Primitive pack_halves = rare<lanes::pack_halves>;
const Primitive bit_select = rare<lanes::bit_select<u32>>;
const Primitive widen = common<with_zeros, Algebra::extend, false>;
const Primitive widen_signed = common<with_sign, Algebra::extend, false>;
const Primitive extend8 = rare<sign_extended<i8>>;
const Primitive extend16 = rare<sign_extended<i16>>;
const Primitive both{&engine::scalar_op<lanes::bit_and<u32>>};
const Primitive either{&engine::scalar_op<lanes::bit_or<u32>>};
const Primitive differ{&engine::scalar_op<lanes::bit_xor<u32>>};
const Primitive flush16 = rare<lanes::flush<f16>>;
const Primitive flush32 = rare<lanes::flush<f32>>;
const Primitive rectify = rare<rectified>;

}  // namespace wavegrind::isa::ptx::basic
