// The `cvt` instruction: section 9.7.9 of the PTX ISA manual.
#include "engine/lanes/convert.h"

#include "isa/ptx/lower/lowering.h"
#include "isa/ptx/lower/primitives.h"

namespace wavegrind::isa::ptx {
namespace {

using device::CostClass;
using engine::Rounding;

constexpr Type single_type{Type::Kind::floating, 32};

/// By u32, i32, u64 and i64.
template <class Real>
constexpr const Primitive* from_integer[] = {
    &rare<lanes::convert<Real, u32>>, &rare<lanes::convert<Real, i32>>, &rare<lanes::convert<Real, u64>>,
    &rare<lanes::convert<Real, i64>>};

/// A NaN becomes 0, but the sign bit alone if either side has 64 bits.
template <class Integer, class Real>
WAVEGRIND_INLINE Integer truncated(Real a) {
  constexpr Integer for_nan =
      sizeof(Integer) + sizeof(Real) > 8 ? Integer(1) << (lanes::width<Integer> - 1) : 0;
  return lanes::is_nan(a) ? for_nan : lanes::float_to_integer<Integer>(a);
}
template <class Real>
constexpr const Primitive* to_integer[] = {&rare<truncated<u32, Real>>, &rare<truncated<i32, Real>>,
                                           &rare<truncated<u64, Real>>, &rare<truncated<i64, Real>>};

/// In the order of engine::Rounding.
template <class Real>
constexpr const Primitive* to_whole[] = {&rare<lanes::round_to_even<Real>>, &rare<lanes::round_down<Real>>,
                                         &rare<lanes::round_up<Real>>, &rare<lanes::round_toward_zero<Real>>};

size_t integer_index(Type type) { return (type.bits == 64 ? 2 : 0) + type.is_signed(); }

WAVEGRIND_INLINE u64 at_most(u64 a, u64 top) { return lanes::minimum(a, top); }

/// The nearest value that `to` holds, for a value of `from` that fills its words.
Ref saturate(Lowering& lowering, Ref value, Type to, Type from) {
  const u64 top = low_bits(to.bits - to.is_signed());
  if (from.bits < 64) value = lowering.widen(value, from.is_signed());
  if (!from.is_signed()) return lowering.apply(rare<at_most>, {value, lowering.constant(top)});
  return lowering.apply(rare<lanes::clamp<i64>>, {value, lowering.constant(to.is_signed() ? ~top : 0),
                                                  lowering.constant(std::min(top, low_bits(63)))});
}

Ref between_integers(Lowering& lowering, Statement& statement, Ref value, Type to, Type from) {
  if (statement.take("sat")) return saturate(lowering, lowering.extend(value, from), to, from);
  if (to.bits <= from.bits) return value;
  value = lowering.extend(value, from);
  return to.bits == 64 ? lowering.widen(value, from.is_signed()) : value;
}

/// From fp32 or fp64.
Ref round_to(Lowering& lowering, Ref value, Type to, bool from_double, Rounding rounding) {
  if (to.bits == 64)
    return from_double ? value : lowering.apply(rare<lanes::convert<f64, f32>>, {value}, {.flush = false});
  if (from_double && to.bits == 32)
    return lowering.apply(rare<lanes::convert<f32, f64>>, {value}, {rounding, false});
  // Beyond the range of fp32 this rounds again, which does no harm in the same direction.
  if (from_double) value = lowering.apply(rare<lanes::round_to_odd>, {value}, {rounding, false});
  return to.bits == 16 ? single_to_small(lowering, value, to, rounding) : value;
}

Ref from_an_integer(Lowering& lowering, Ref value, Type to, Type from, Rounding rounding) {
  const bool by_double = to.bits == 64 || to.kind == Type::Kind::brain_float;
  const Primitive& primitive = *(by_double ? from_integer<f64> : from_integer<f32>)[integer_index(from)];
  return round_to(lowering, lowering.apply(primitive, {lowering.extend(value, from)}, {rounding}), to,
                  by_double, rounding);
}

struct Request {
  Type to;
  Type from;
  Rounding rounding;
  std::optional<u32> whole;  ///< How it is first rounded to an integer.
  bool flush;
  bool saturate;
  bool rectify;
};

Ref from_a_real(Lowering& lowering, Ref value, const Request& request) {
  const auto& [to, from, rounding, whole, flush, saturates, rectify] = request;
  const bool is_double = from.bits == 64;
  if (from.bits == 16) value = small_to_single(lowering, value, from);
  if (from == single_type && flush) value = lowering.apply(basic::flush32, {value});
  const Precision exact{.flush = flush || is_double ? std::nullopt : std::optional(false)};
  if (whole && (to.is_float() || static_cast<Rounding>(*whole) != Rounding::toward_zero))
    value = lowering.apply(*(is_double ? to_whole<f64> : to_whole<f32>)[*whole], { value }, exact);
  if (!to.is_float()) {
    const Type full{to.kind, std::max(to.bits, 32U)};
    value = lowering.apply(*(is_double ? to_integer<f64> : to_integer<f32>)[integer_index(full)], { value });
    return to.bits < 32 ? saturate(lowering, value, to, full) : value;
  }
  if (rectify) value = lowering.apply(basic::rectify, {value});
  if (saturates)
    value = lowering.apply(is_double ? rare<lanes::clamp_to_unit<f64>> : rare<lanes::clamp_to_unit<f32>>,
                           {value});
  value = round_to(lowering, value, to, is_double, rounding);
  return to == single_type && flush && is_double ? lowering.apply(basic::flush32, {value}) : value;
}

void lower_convert(Lowering& lowering, Statement& statement) {
  const Type to = statement.take_type(), from = statement.take_type();
  if (to.is_predicate() || from.is_predicate() || to.bits > 64 || from.bits > 64 || from.packed)
    unsupported_type();
  Ref value = lowering.read(statement.term(1), from);
  if (!to.is_float() && !from.is_float()) {
    if (to.packed) unsupported_type();
    lowering.write(statement.term(0), between_integers(lowering, statement, value, to, from), to);
    return;
  }
  const Request request{to,
                        from,
                        take_rounding(statement),
                        statement.take_one_of({"rni", "rmi", "rpi", "rzi"}),
                        statement.take("ftz"),
                        statement.take("sat"),
                        from == single_type && statement.take("relu")};
  if (to.packed && (from != single_type || !to.is_float())) unsupported_type();
  if (from.is_float()) {
    value = from_a_real(lowering, value, request);
  } else {
    if (request.saturate)
      value = lowering.apply(
          basic::minimum,
          {saturate(lowering, lowering.extend(value, from), word_type, from), lowering.constant(1)});
    value = from_an_integer(lowering, value, to, request.saturate ? word_type : from, request.rounding);
  }
  if (to.packed)
    value = lowering.apply(basic::pack_halves,
                           {from_a_real(lowering, lowering.read(statement.term(2), from), request), value});
  lowering.write(statement.term(0), value, to);
  lowering.cost(to.is_float() && from.is_float() && to.bits + from.bits < 96 && !request.whole
                    ? CostClass::fma32
                    : CostClass::convert);
  // From sm_86 on, the integer pipe does this one.
  if (to.is_float() && to.bits == 32 && !from.is_float() && from.bits <= 32) lowering.cost(CostClass::simple);
}

WAVEGRIND_INLINE u32 to_half(f32 a, u32 mode) {
  const f16 cut = lanes::narrow_toward_zero<f16>(a);
  const auto away = lanes::has_sign(a) ? Rounding::down : Rounding::up;
  return u32(lanes::bits_of(cut) + (Rounding(mode) == away && !lanes::is_nan(a) && f32(cut) != a));
}

}  // namespace

Ref small_to_single(Lowering& lowering, Ref value, Type type) {
  if (type.kind == Type::Kind::brain_float)
    return lowering.apply(basic::shift_left, {value, lowering.constant(16)});
  return lowering.apply(rare<lanes::convert<f32, f16>>, {value});
}

// The host's conversion to fp16 heeds its mode only where it has the instruction, so both are rounded by
// hand.
Ref single_to_small(Lowering& lowering, Ref value, Type type, Rounding rounding) {
  const Ref mode = lowering.constant(static_cast<u32>(rounding));
  if (type.kind == Type::Kind::brain_float)
    return lowering.apply(common<to_brain_float, Algebra::other, false, 2>, {value, mode});
  if (rounding == Rounding::nearest_even) return lowering.apply(rare<lanes::convert<f16, f32>>, {value});
  return lowering.apply(rare<to_half>, {value, mode}, {.flush = false});
}

void add_convert_rules(Rules& rules) { rules["cvt"] = lower_convert; }

}  // namespace wavegrind::isa::ptx
