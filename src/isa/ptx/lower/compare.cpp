// Comparison and selection: sections 9.7.6 and 9.7.7 of the PTX ISA manual.
#include "engine/lanes/compare.h"

#include "isa/ptx/lower/lowering.h"
#include "isa/ptx/lower/primitives.h"

namespace wavegrind::isa::ptx {
namespace {

using device::CostClass;
using namespace lanes::relation;

template <class T, u32 Relation>
constexpr const Primitive* comparing = &common<lanes::compare<T, Relation>, Algebra::other,
                                               Relation == equal || Relation == (less | greater), 2>;

/// Null for a relation that only floats have.
template <class T>
const Primitive* find_comparison(u32 relation) {
  switch (relation) {
    case less: return comparing<T, less>;
    case greater: return comparing<T, greater>;
    case less | equal: return comparing<T, less | equal>;
    case greater | equal: return comparing<T, greater | equal>;
    case equal: return comparing<T, equal>;
    case less | greater: return comparing<T, less | greater>;
    default: return nullptr;
  }
}

Ref compare_reals(Lowering& lowering, u32 relation, bool is_double, Ref a, Ref b, Precision precision) {
  if ((relation & unordered) != 0)
    return lowering.invert(compare_reals(lowering, ~relation & ordered, is_double, a, b, precision));
  const Primitive* primitive = is_double ? find_comparison<f64>(relation) : find_comparison<f32>(relation);
  if (relation == ordered)
    primitive = is_double ? &rare<lanes::compare<f64, ordered>> : &rare<lanes::compare<f32, ordered>>;
  return lowering.apply(*primitive, {a, b}, precision);
}

Ref compare(Lowering& lowering, u32 relation, Type type, Ref a, Ref b, bool flush) {
  if (type.is_float()) {
    for (Ref* source : {&a, &b}) {
      if (type.bits == 16 && flush) *source = lowering.apply(basic::flush16, {*source});
      if (type.bits == 16) *source = small_to_single(lowering, *source, type);
    }
    const Precision precision{.flush = type.bits == 64 ? std::nullopt : std::optional(flush)};
    return compare_reals(lowering, relation, type.bits == 64, a, b, precision);
  }
  const bool is_signed = type.is_signed() && relation != equal && relation != (less | greater);
  const Primitive* primitive = type.bits == 64
                                   ? (is_signed ? find_comparison<i64> : find_comparison<u64>)(relation)
                                   : (is_signed ? find_comparison<i32> : find_comparison<u32>)(relation);
  if (primitive == nullptr || type.packed) unsupported_type();
  return lowering.apply(*primitive, {lowering.extend(a, type), lowering.extend(b, type)});
}

/// The predicates that `setp` writes: the comparison and its opposite, or one for each half of a pair.
std::vector<Ref> test(Lowering& lowering, Statement& statement, Type type, size_t count) {
  constexpr u32 relations[] = {equal, less | greater, less, less | equal, greater, greater | equal};
  const u32 choice = statement.require_one_of({"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu",
                                               "gtu", "geu", "num", "nan", "lo", "ls", "hi", "hs"});
  const u32 relation = choice < 12    ? relations[choice % 6] | (choice < 6 ? 0 : unordered)
                       : choice == 12 ? ordered
                       : choice == 13 ? unordered
                                      : relations[choice - 12];
  if (type.bits < 16 || type.bits > 64) unsupported_type();
  lowering.cost(type.is_float() && type.bits == 64 ? CostClass::add64 : CostClass::simple,
                type.is_float() ? 1 : type.words());
  const bool flush = statement.take("ftz");
  const Ref a = lowering.read(statement.term(1), type), b = lowering.read(statement.term(2), type);
  std::vector<Ref> results{compare(lowering, relation, type, a, b, flush)};
  const auto high = [&](Ref pair) {
    return lowering.apply(basic::shift_right, {pair, lowering.constant(16)});
  };
  if (count > 1)
    results.push_back(type.packed ? compare(lowering, relation, type, high(a), high(b), flush)
                                  : lowering.invert(results[0]));
  if (const auto combine = statement.take_one_of({"and", "or", "xor"})) {
    const Ref other = lowering.read(statement.term(3), predicate_type);
    for (Ref& result : results)
      result = lowering.apply(*std::array{&basic::both, &basic::either, &basic::differ}[*combine],
                              {result, other});
  }
  return results;
}

void lower_set_predicate(Lowering& lowering, Statement& statement) {
  const std::vector<Term>& targets = statement.operand(0).terms;
  const std::vector<Ref> results = test(lowering, statement, statement.take_type(), targets.size());
  for (size_t i = results.size(); i-- > 0;) lowering.write(targets[i], results[i], predicate_type);
}

void lower_set(Lowering& lowering, Statement& statement) {
  const Type result = statement.take_type(), type = statement.take_type();
  if (result.bytes() != 2 && result.bytes() != 4) unsupported_type();
  const u64 one = result.kind == Type::Kind::brain_float ? 0x3f80 : result.bits == 16 ? 0x3c00 : 0x3f80'0000;
  std::vector<Ref> values = test(lowering, statement, type, type.packed ? 2 : 1);
  for (Ref& value : values)
    value = lowering.apply(basic::select,
                           {lowering.constant(0), lowering.constant(result.is_float() ? one : ~0U), value});
  lowering.write(statement.term(0),
                 type.packed ? lowering.apply(basic::pack_halves, {values[0], values[1]}) : values[0],
                 result);
}

void lower_select(Lowering& lowering, Statement& statement) {
  const Type type = statement.take_type();
  if (type.bits < 16 || type.bits > 64) unsupported_type();
  Ref condition;
  if (statement.opcode == "selp") {
    condition = lowering.read(statement.term(3), predicate_type);
  } else {
    const Type tested = statement.take_type();
    if (tested.bits != 32) unsupported_type();
    condition = compare(lowering, greater | equal, tested, lowering.read(statement.term(3), tested),
                        lowering.constant(0), statement.take("ftz"));
  }
  const Ref a = lowering.read(statement.term(1), type), b = lowering.read(statement.term(2), type);
  lowering.write(statement.term(0),
                 lowering.apply(type.bits == 64 ? basic::select64 : basic::select, {b, a, condition}), type);
  lowering.cost(CostClass::simple, type.words());
}

constexpr u32 zero = 1, subnormal = 2, normal = 4, infinite = 8, nan = 16;

template <class T>
WAVEGRIND_INLINE bool is_of_class(T a, u32 classes) {
  const u32 own = lanes::is_nan(a)                 ? nan
                  : lanes::is_infinite(a)          ? infinite
                  : lanes::biased_exponent(a) != 0 ? normal
                  : lanes::magnitude_bits(a) != 0  ? subnormal
                                                   : zero;
  return (own & classes) != 0;
}

// The manual counts zero as normal.
void lower_test_class(Lowering& lowering, Statement& statement) {
  constexpr u32 classes[] = {zero | subnormal | normal, infinite, ~nan, nan, zero | normal, subnormal};
  const u32 choice =
      statement.require_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const Type type = statement.take_type();
  if (!type.is_float() || type.bits < 32) unsupported_type();
  const Ref value =
      lowering.apply(type.bits == 64 ? rare<is_of_class<f64>> : rare<is_of_class<f32>>,
                     {lowering.read(statement.term(1), type), lowering.constant(classes[choice])});
  lowering.write(statement.term(0), value, predicate_type);
}

}  // namespace

void add_compare_rules(Rules& rules) {
  rules["setp"] = lower_set_predicate;
  rules["set"] = lower_set;
  rules["selp"] = rules["slct"] = lower_select;
  rules["testp"] = lower_test_class;
}

}  // namespace wavegrind::isa::ptx
