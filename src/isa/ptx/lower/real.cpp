// Floating-point arithmetic: sections 9.7.3 and 9.7.4 of the PTX ISA manual. Approximate instructions give
// the nearest value, which is within the manual's bounds but may differ from a card's in the last bits.
#include <algorithm>

#include "engine/lanes/transcendental.h"
#include "isa/ptx/lower/lowering.h"
#include "isa/ptx/lower/primitives.h"

namespace wavegrind::isa::ptx {
namespace {

using enum device::CostClass;
using device::CostClass;

struct Form {
  const Primitive* primitive = nullptr;
  CostClass cost = simple;
  float approximate = 1;  ///< Machine instructions with `.approx`, as ptxas 13 emits them for sm_90.
  float exact = 1;        ///< Without it, on the path that ordinary operands take.
};

struct Row {
  std::string_view opcode;
  Form single;
  Form twice;
};

WAVEGRIND_INLINE f32 hyperbolic_tangent(f32 a) {
  const f64 x = a, grown = lanes::series::exp2(2 * std::numbers::log2e * x);
  return lanes::rounded<f32>(x * x < 0x1p-20 ? x * (1 - x * x / 3) : (grown - 1) / (grown + 1));
}
template <class T>
WAVEGRIND_INLINE T with_sign_of(T sign, T magnitude) {
  return lanes::copy_sign(magnitude, sign);
}

template <auto Function, unsigned... Scalars>
constexpr const Primitive* commuting = &common<Function, Algebra::other, true, Scalars...>;

constexpr Form fused32{commuting<lanes::fused_multiply_add<f32>, 2, 4, 6>, fma32};
constexpr Form fused64{commuting<lanes::fused_multiply_add<f64>, 2, 4>, multiply64};

// A sign change is a modifier of the instruction that uses it.
constexpr Row rows[] = {
    {"add", {commuting<lanes::float_add<f32>, 2>, fma32}, {commuting<lanes::float_add<f64>, 2>, add64}},
    {"sub",
     {&common<lanes::float_subtract<f32>, Algebra::other, false, 1, 2>, fma32},
     {&rare<lanes::float_subtract<f64>>, add64}},
    {"mul",
     {commuting<lanes::float_multiply<f32>, 2>, fma32},
     {commuting<lanes::float_multiply<f64>, 2>, multiply64}},
    {"fma", fused32, fused64},
    {"mad", fused32, fused64},
    {"div",
     {&rare<lanes::float_divide<f32>>, fma32, 5, 11},
     {&rare<lanes::float_divide<f64>>, multiply64, 17, 17}},
    {"min", {commuting<lanes::float_minimum<f32>, 2>}, {&rare<lanes::float_minimum<f64>>, add64, 5, 5}},
    {"max", {commuting<lanes::float_maximum<f32>, 2>}, {&rare<lanes::float_maximum<f64>>, add64, 5, 5}},
    {"neg", {&rare<lanes::float_negate<f32>>, simple, 0, 0}, {&rare<lanes::float_negate<f64>>, simple, 0, 0}},
    {"abs",
     {&rare<lanes::float_absolute<f32>>, simple, 0, 0},
     {&rare<lanes::float_absolute<f64>>, simple, 0, 0}},
    {"copysign", {&rare<with_sign_of<f32>>}, {&rare<with_sign_of<f64>>}},
    {"rcp",
     {&rare<lanes::reciprocal<f32>>, transcendental, 1, 10},
     {&rare<lanes::reciprocal<f64>>, transcendental64, 1, 13}},
    {"sqrt",
     {&rare<lanes::square_root<f32>>, transcendental, 1, 10},
     {&rare<lanes::square_root<f64>>, transcendental64, 17, 17}},
    {"rsqrt",
     {&rare<lanes::reciprocal_square_root<f32>>, transcendental},
     {&rare<lanes::reciprocal_square_root<f64>>, transcendental64, 12}},
    {"sin", {&rare<lanes::sine<f32>>, transcendental, 2}},
    {"cos", {&rare<lanes::cosine<f32>>, transcendental, 2}},
    {"lg2", {&rare<lanes::log2<f32>>, transcendental}},
    {"ex2", {&rare<lanes::exp2<f32>>, transcendental}},
    {"tanh", {&rare<hyperbolic_tangent>, transcendental}},
};

/// What the modifiers ask for around the operation itself.
struct Options {
  Precision precision;
  bool flush = false;
  bool saturate = false;
  bool rectify = false;
  bool keep_nan = false;
};

Ref apply_to(Lowering& lowering, const Primitive& primitive, std::span<const Ref> sources,
             Precision precision) {
  std::array<Ref, 3> all{};
  std::ranges::copy(sources, all.begin());
  return lowering.apply(primitive, {all[0], all[1], all[2]}, precision);
}

WAVEGRIND_INLINE u32 nan_if_either(f32 result, f32 a, f32 b) {
  return lanes::is_nan(a) || lanes::is_nan(b) ? 0x7fff'ffffU : lanes::bits_of(result);
}

WAVEGRIND_INLINE f32 fused_to_odd(f32 a, f32 b, f32 c) {
  const f64 product = f64(a) * f64(b), sum = product + c, part = sum - product;
  const f64 error = (product - (sum - part)) + (c - part);
  const u64 bits = lanes::bits_of(sum);
  const bool inexact = error > 0 || error < 0;
  const u64 odd = (bits - ((error < 0) != (sum < 0))) | 1;
  return lanes::round_to_odd(lanes::float_from<f64>(inexact ? odd : bits));
}

Ref finish_single(Lowering& lowering, Ref value, std::span<const Ref> sources, const Options& options) {
  if (options.keep_nan) value = lowering.apply(rare<nan_if_either>, {value, sources[0], sources.back()});
  if (options.rectify) value = lowering.apply(basic::rectify, {value});
  return options.saturate ? lowering.apply(rare<lanes::clamp_to_unit<f32>>, {value}) : value;
}

/// 16-bit floats are computed in fp32, which rounds twice without harm except in a fused multiply-add.
Ref compute_small(Lowering& lowering, const Form& form, Type type, std::vector<Ref> sources,
                  const Options& options) {
  const bool flushes_halves = options.flush && type.kind == Type::Kind::floating;
  for (Ref& source : sources)
    source =
        small_to_single(lowering, flushes_halves ? lowering.apply(basic::flush16, {source}) : source, type);
  const Precision precision{.flush = type.kind == Type::Kind::brain_float ? std::optional(options.flush)
                                                                          : std::nullopt};
  Ref value =
      apply_to(lowering, sources.size() == 3 ? rare<fused_to_odd> : *form.primitive, sources, precision);
  value = single_to_small(lowering, finish_single(lowering, value, sources, options), type);
  return flushes_halves ? lowering.apply(basic::flush16, {value}) : value;
}

void lower_real(Lowering& lowering, Statement& statement) {
  const Type type = statement.take_type();
  if (!type.is_float()) unsupported_type();
  lower_real_arithmetic(lowering, statement, type);
}

}  // namespace

engine::Rounding take_rounding(Statement& statement) {
  return static_cast<engine::Rounding>(statement.take_one_of({"rn", "rm", "rp", "rz"}).value_or(0));
}

void lower_real_arithmetic(Lowering& lowering, Statement& statement, Type type) {
  const Row* row = std::ranges::find(rows, statement.opcode, &Row::opcode);
  if (row == std::end(rows)) unsupported_type();
  const Form& form = type.bits == 64 ? row->twice : row->single;
  if (form.primitive == nullptr) unsupported_type();
  const bool approximate = statement.take("approx") || statement.take("full");
  Options options{.flush = statement.take("ftz")};
  // Approximate units flush denormals, so the assembler scales around them unless it may flush too.
  const bool scales =
      approximate && type.bits == 32 && !options.flush && form.approximate == 1 && row->opcode != "tanh";
  lowering.cost(form.cost, scales ? 4 : approximate ? form.approximate : form.exact);
  if (type.bits == 16) statement.take("rn");
  if (type.bits != 16) options.precision.rounding = take_rounding(statement);
  if (type.bits != 64) {
    options.saturate = statement.take("sat");
    options.rectify = statement.take("relu");
    options.keep_nan = statement.take("NaN");
  }
  std::vector<Ref> sources;
  for (size_t i = 0; form.primitive->scalar->sources[i]; ++i)
    sources.push_back(lowering.read(statement.term(i + 1), type));

  Ref value;
  if (type.bits == 16) {
    value = compute_small(lowering, form, type, sources, options);
    if (type.packed) {
      for (Ref& source : sources)
        source = lowering.apply(basic::shift_right, {source, lowering.constant(16)});
      value =
          lowering.apply(basic::pack_halves, {value, compute_small(lowering, form, type, sources, options)});
    }
  } else {
    const bool on_bits = form.cost == simple;
    if (type.bits == 32 && !on_bits) options.precision.flush = options.flush;
    value = apply_to(lowering, *form.primitive, sources, options.precision);
    if (on_bits && options.flush && type.bits == 32) value = lowering.apply(basic::flush32, {value});
    value = finish_single(lowering, value, sources, options);
  }
  lowering.write(statement.term(0), value, type);
}

void add_real_rules(Rules& rules) {
  for (const Row& row : rows) rules.try_emplace(row.opcode, lower_real);
}

}  // namespace wavegrind::isa::ptx
