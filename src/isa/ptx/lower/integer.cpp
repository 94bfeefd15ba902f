// Integer arithmetic, with and without carries: sections 9.7.1 and 9.7.2 of the PTX ISA manual.
#include "isa/ptx/lower/lowering.h"
#include "isa/ptx/lower/primitives.h"

namespace wavegrind::isa::ptx {
namespace {

using device::CostClass;
using engine::Words;

/// For u32, i32, u64 and i64. Narrower operands are extended first.
using ByType = std::array<const Primitive*, 4>;

const Primitive& pick(const ByType& row, Type type) {
  return *row[(type.bits == 64 ? 2 : 0) + type.is_signed()];
}

template <class T>
WAVEGRIND_INLINE Words wide_product(T a, T b) {
  return Words{lanes::multiply<u32>(a, b), u32(lanes::multiply_high(a, b))};
}
template <class T>
WAVEGRIND_INLINE u32 high_product24(T a, T b) {
  return u32(lanes::multiply_wide(lanes::low24(a), lanes::low24(b)) >> 16);
}

constexpr Primitive subtract64 = common<lanes::subtract<u64>, Algebra::subtract, false>;
constexpr Primitive multiply64 = common<lanes::multiply<u64>, Algebra::multiply, true, 2>;
constexpr ByType sum{&basic::add, &basic::add, &basic::add64, &basic::add64};
constexpr ByType difference{&basic::subtract, &basic::subtract, &subtract64, &subtract64};
constexpr ByType low_product{&basic::multiply, &basic::multiply, &multiply64, &multiply64};
constexpr ByType high_product{&common<lanes::multiply_high<u32>, Algebra::other, true, 2>,
                              &common<lanes::multiply_high<i32>, Algebra::other, true, 2>,
                              &rare<lanes::multiply_high<u64>>, &rare<lanes::multiply_high<i64>>};
constexpr ByType smaller{&basic::minimum, &common<lanes::minimum<i32>, Algebra::other, true, 2>,
                         &rare<lanes::minimum<u64>>, &rare<lanes::minimum<i64>>};
constexpr ByType larger{&basic::maximum, &common<lanes::maximum<i32>, Algebra::other, true, 2>,
                        &rare<lanes::maximum<u64>>, &rare<lanes::maximum<i64>>};
constexpr ByType quotient{&rare<lanes::divide<u32>>, &rare<lanes::divide<i32>>, &rare<lanes::divide<u64>>,
                          &rare<lanes::divide<i64>>};

Ref apply_to(Lowering& lowering, const ByType& row, Type type, Ref a, Ref b) {
  return lowering.apply(pick(row, type), {a, b});
}

/// Ends a sum: takes the carry in for `addc`, `subc` and `madc`, and gives it out for `.cc`.
Ref add_or_subtract(Lowering& lowering, Statement& statement, Type type, Ref a, Ref b) {
  const bool subtracts = statement.opcode.starts_with("sub");
  const bool carries_in = statement.opcode.ends_with('c'), carries_out = statement.take("cc");
  if (type == Type{Type::Kind::signed_integer, 32} && statement.take("sat"))
    return lowering.apply(subtracts ? rare<lanes::subtract_saturated<i32>> : rare<lanes::add_saturated<i32>>,
                          {a, b});
  if (!carries_in && !carries_out) return apply_to(lowering, subtracts ? difference : sum, type, a, b);
  if (type.bits < 32) unsupported_type();
  const Primitive& narrow =
      subtracts ? rare<lanes::subtract_with_borrow<u32>> : rare<lanes::add_with_carry<u32>>;
  const Primitive& wide =
      subtracts ? rare<lanes::subtract_with_borrow<u64>> : rare<lanes::add_with_carry<u64>>;
  const Ref carry = carries_in ? lowering.carry() : lowering.truth(false);
  const auto [value, flag] = lowering.apply_flagged(type.bits == 64 ? wide : narrow, {a, b, carry});
  if (carries_out) lowering.write(lowering.carry(), flag);
  return value;
}

void lower_pair(Lowering& lowering, Statement& statement, Type type) {
  const std::string_view name = statement.opcode;
  if (name != "add" && name != "min" && name != "max") unsupported_type();
  const Type half{type.kind, 16};
  const bool rectifies = statement.take("relu");
  const Ref a = lowering.read(statement.term(1), type), b = lowering.read(statement.term(2), type);
  const auto compute = [&](Ref x, Ref y) {
    const Ref value = apply_to(lowering,
                               name == "add"   ? sum
                               : name == "min" ? smaller
                                               : larger,
                               half, lowering.extend(x, half), lowering.extend(y, half));
    return rectifies ? apply_to(lowering, larger, half, value, lowering.constant(0)) : value;
  };
  const auto upper = [&](Ref pair) {
    return lowering.apply(basic::shift_right, {pair, lowering.constant(16)});
  };
  const Ref lower = compute(a, b), upper_a = upper(a);
  lowering.write(statement.term(0), lowering.apply(basic::pack_halves, {lower, compute(upper_a, upper(b))}),
                 type);
}

/// Lowers `Integer` unless the type is a float.
template <void (*Integer)(Lowering&, Statement&, Type)>
void arithmetic(Lowering& lowering, Statement& statement) {
  const Type type = statement.take_type();
  if (type.is_float()) return lower_real_arithmetic(lowering, statement, type);
  if (type.packed) return lower_pair(lowering, statement, type);
  if (type.bits < 16 || type.bits > 64) unsupported_type();
  lowering.cost(CostClass::simple, type.words());
  Integer(lowering, statement, type);
}

void lower_add(Lowering& lowering, Statement& statement, Type type) {
  const Ref a = lowering.read(statement.term(1), type), b = lowering.read(statement.term(2), type);
  lowering.write(statement.term(0), add_or_subtract(lowering, statement, type, a, b), type);
}

enum Part { low, high, wide };

Ref product(Lowering& lowering, Statement& statement, Type type, Part part) {
  const bool of_24_bits = statement.opcode.ends_with("24");
  const auto source = [&](size_t index) {
    const Ref value = lowering.read(statement.term(index), type);
    return part == low ? value : lowering.extend(value, type);
  };
  const Ref a = source(1), b = source(2);
  lowering.cost(CostClass::multiply32, type.bits < 64 ? 1 : part == low ? 4 : 8);
  if (of_24_bits && (type.bits != 32 || part == wide)) unsupported_type();
  if (of_24_bits && part == low)
    return lowering.apply(type.is_signed() ? rare<lanes::multiply24<i32>> : rare<lanes::multiply24<u32>>,
                          {a, b});
  if (of_24_bits)
    return lowering.apply(type.is_signed() ? rare<high_product24<i32>> : rare<high_product24<u32>>, {a, b});
  if (part == low || (part == wide && type.bits == 16)) return apply_to(lowering, low_product, type, a, b);
  if (type.bits == 16)
    return lowering.apply(basic::shift_right,
                          {lowering.apply(basic::multiply, {a, b}), lowering.constant(16)});
  if (part == high) return apply_to(lowering, high_product, type, a, b);
  if (type.bits == 64) unsupported_type();
  return lowering.apply(type.is_signed() ? common<wide_product<i32>, Algebra::multiply, true, 2>
                                         : common<wide_product<u32>, Algebra::multiply, true, 2>,
                        {a, b});
}

void lower_multiply(Lowering& lowering, Statement& statement, Type type) {
  const auto part = static_cast<Part>(statement.require_one_of({"lo", "hi", "wide"}));
  const Type result{type.kind, part == wide ? 2 * type.bits : type.bits};
  Ref value;
  if (statement.opcode == "mad" && part == low && type.bits <= 32 && !statement.has("cc")) {
    const auto source = [&](size_t index) { return lowering.read(statement.term(index), type); };
    value = lowering.apply(basic::multiply_add, {source(1), source(2), source(3)});
    lowering.cost(CostClass::multiply32);
  } else {
    value = product(lowering, statement, type, part);
    if (statement.opcode.starts_with("mad"))
      value = add_or_subtract(lowering, statement, result, value, lowering.read(statement.term(3), result));
  }
  lowering.write(statement.term(0), value, result);
}

void lower_divide(Lowering& lowering, Statement& statement, Type type) {
  const Ref a = lowering.read_extended(statement.term(1), type),
            b = lowering.read_extended(statement.term(2), type);
  // The assembler multiplies by the inverse of a constant, and otherwise refines a float reciprocal.
  lowering.cost(CostClass::multiply32, (lowering.constant_of(b) ? 4
                                        : type.is_signed()      ? 24
                                                                : 17) *
                                           (type.bits == 64 ? 3 : 1));
  Ref value = apply_to(lowering, quotient, type, a, b);
  if (statement.opcode == "rem")
    value = apply_to(lowering, difference, type, a, apply_to(lowering, low_product, type, value, b));
  lowering.write(statement.term(0), value, type);
}

void lower_extreme(Lowering& lowering, Statement& statement, Type type) {
  const Ref a = lowering.read_extended(statement.term(1), type),
            b = lowering.read_extended(statement.term(2), type);
  Ref value = apply_to(lowering, statement.opcode == "min" ? smaller : larger, type, a, b);
  if (statement.take("relu")) value = apply_to(lowering, larger, type, value, lowering.constant(0));
  if (type.bits == 64) lowering.cost(CostClass::simple, 4);
  lowering.write(statement.term(0), value, type);
}

void lower_sign(Lowering& lowering, Statement& statement, Type type) {
  const Ref a = lowering.read_extended(statement.term(1), type);
  Ref value = apply_to(lowering, difference, type, lowering.constant(0), a);
  if (statement.opcode == "abs") value = apply_to(lowering, larger, type, a, value);
  lowering.write(statement.term(0), value, type);
}

void lower_absolute_difference(Lowering& lowering, Statement& statement, Type type) {
  const Ref a = lowering.read_extended(statement.term(1), type),
            b = lowering.read_extended(statement.term(2), type);
  const Ref top = apply_to(lowering, larger, type, a, b), bottom = apply_to(lowering, smaller, type, a, b);
  const Ref distance = apply_to(lowering, difference, type, top, bottom);
  lowering.write(statement.term(0),
                 apply_to(lowering, sum, type, distance, lowering.read(statement.term(3), type)), type);
}

/// Bits 0 and 1 of `signs` are those of `a` and `b`.
template <u32 Count>
WAVEGRIND_INLINE u32 dot_product(u32 a, u32 b, u32 total, u32 signs) {
  const auto field = [](u32 word, u32 offset, u32 bits, bool is_signed) {
    return is_signed ? u32(lanes::extract_field<i32>(word, offset, bits))
                     : lanes::extract_field(word, offset, bits);
  };
#pragma GCC unroll 8
  for (u32 i = 0; i < Count; ++i)
    total += field(a, i * 32 / Count, 32 / Count, signs & 1) * field(b, i * 8, 8, signs & 2);
  return total;
}

void lower_dot_product(Lowering& lowering, Statement& statement) {
  const bool of_four = statement.opcode == "dp4a";
  const bool first = statement.take_type().is_signed(), second = statement.take_type().is_signed();
  const auto source = [&](size_t index) { return lowering.read(statement.term(index), word_type); };
  Ref b = source(2);
  if (!of_four && statement.require_one_of({"lo", "hi"}) == high)
    b = lowering.apply(basic::shift_right, {b, lowering.constant(16)});
  const Ref value = lowering.apply(of_four ? rare<dot_product<4>> : rare<dot_product<2>>,
                                   {source(1), b, source(3), lowering.constant(first + 2 * second)});
  lowering.write(statement.term(0), value, word_type);
  lowering.cost(CostClass::multiply32);
}

}  // namespace

void add_integer_rules(Rules& rules) {
  for (const char* name : {"add", "sub", "addc", "subc"}) rules[name] = arithmetic<lower_add>;
  for (const char* name : {"mul", "mad", "madc", "mul24", "mad24"}) rules[name] = arithmetic<lower_multiply>;
  rules["div"] = rules["rem"] = arithmetic<lower_divide>;
  rules["min"] = rules["max"] = arithmetic<lower_extreme>;
  rules["neg"] = rules["abs"] = arithmetic<lower_sign>;
  rules["sad"] = arithmetic<lower_absolute_difference>;
  rules["dp4a"] = rules["dp2a"] = lower_dot_product;
}

}  // namespace wavegrind::isa::ptx
