// Scalar arithmetic: SOP1, SOP2, SOPK and SOPC. A flag, as a source or a result, is SCC.
#include "engine/lanes/compare.h"
#include "engine/lanes/transcendental.h"
#include "isa/amdgcn/indexing.h"
#include "isa/amdgcn/lanes/float.h"
#include "isa/amdgcn/modifiers.h"
#include "isa/amdgcn/vector_form.h"

namespace wavegrind::isa::amdgcn {
namespace {

using namespace lanes;
using engine::scalar_op;

template <auto Function>
struct TestedForZero;

template <class Result, class... Arguments, Result (*Function)(Arguments...)>
struct TestedForZero<Function> {
  static Flagged<Result> run(Arguments... arguments) {
    const Result result = Function(arguments...);
    return {result, result != 0};
  }
};

/// SCC says that the result is not zero.
template <auto Function>
constexpr const Operation& tested = scalar_op<TestedForZero<Function>::run>;

Flagged<i32> add_with_overflow(i32 a, i32 b) { return {add(a, b), add(a, b) != i64{a} + b}; }
Flagged<i32> subtract_with_overflow(i32 a, i32 b) { return {subtract(a, b), subtract(a, b) != i64{a} - b}; }
i32 absolute_of_difference(i32 a, i32 b) { return absolute(subtract(a, b)); }

template <class T>
Flagged<T> first_if_less(T a, T b) {
  return {minimum(a, b), a < b};
}

template <class T>
Flagged<T> first_if_greater(T a, T b) {
  return {maximum(a, b), a > b};
}

template <u32 Count>
Flagged<u32> shift_and_add(u32 a, u32 b) {
  const u64 sum = (u64{a} << Count) + b;
  return {u32(sum), sum >> 32 != 0};
}

template <u32 Low, u32 High>
u32 pack_parts(u32 a, u32 b) {
  return pack_halves(part_of<u16>(a, Low), part_of<u16>(b, High));
}

template <class T>
T scalar_field(T a, u32 place) {
  return extract_field(a, place, field(place, 16, 7));
}

template <class T, auto Function>
T second_inverted(T a, T b) {
  return Function(a, ~b);
}

template <class T, auto Function>
T first_inverted(T a, T b) {
  return Function(~a, b);
}

template <class T, auto Function>
u32 of_inverse(T a) {
  return Function(~a);
}

template <class T, bool Set>
T with_bit(u32 bit, T a) {
  return bit_select<T>(shift_left<T>(1, bit), Set ? T(-1) : 0, a);
}

template <class T, bool Set>
bool has_bit(T a, u32 bit) {
  return (shift_right(a, bit) & 1) == Set;
}

/// Each group of `From` bits becomes `To` ones if it has any.
template <class Result, class T, u32 From, u32 To>
Result regroup(T a) {
  Result result = 0;
  for (u32 group = 0; group < width<T> / From; ++group)
    if (extract_field(a, group * From, From) != 0) result |= ones<Result>(To) << group * To;
  return result;
}

Value scalar_source(Emitter& emitter, OperandType type, u32 traits, Value target) {
  if (type.is_flag()) return emitter.registers.scc();
  if (emitter.operands_left() == 0 && (traits & accumulates) != 0) return target;
  if (emitter.operands_left() == 1 && (traits & short_immediate) != 0) {
    const u16 bits = emitter.take_immediate();
    return emitter.builder.constant(type.kind == OperandType::Kind::signed_integer ? u32(i16(bits)) : bits);
  }
  return emitter.take_uniform(type);
}

void lower_scalar(Emitter& emitter, const Operation& operation, u32 traits) {
  engine::Operands operands;
  if (operation.result) operands.result = emitter.take_scalar(operation.result.words());
  if (operation.has_flag) operands.flag = emitter.registers.scc();
  for (u32 position = 0; position < operation.sources.size() && operation.sources[position]; ++position) {
    const u32 slot = source_slot(traits, position);
    operands.sources[slot] = scalar_source(emitter, operation.sources[slot], traits, operands.result);
  }
  emitter.builder.emit(operation, operands);
}

void add_scalar(Table& table, std::string mnemonic, const Operation& operation, u32 traits = 0) {
  table.add(std::move(mnemonic), Category::salu,
            [&operation, traits](Emitter& emitter) { lower_scalar(emitter, operation, traits); });
}

/// EXEC becomes the operation's result on a source and EXEC. The destination gets the old EXEC, or else the
/// new.
void add_exec_update(Table& table, std::string mnemonic, const Operation& operation, bool saves_old = true) {
  table.add(std::move(mnemonic), Category::salu, [&operation, saves_old](Emitter& emitter) {
    constexpr Value exec = engine::built_in::exec;
    engine::Builder& builder = emitter.builder;
    const u32 words = operation.result.words();
    const Value saved = emitter.take_scalar(words);
    Value source = emitter.take_uniform(operation.result);
    if (saves_old && source == saved) builder.copy(source = builder.scalar_temporary(words), saved, words);
    if (saves_old) builder.copy(saved, exec, words);
    builder.emit(operation, {exec, {source, exec}, emitter.registers.scc()});
    if (!saves_old) builder.copy(saved, exec, words);
  });
}

template <class T>
std::string bits_suffix() {
  return "_b" + std::to_string(width<T>);
}

template <class T, auto Function>
void add_logic(Table& table, const std::string& name) {
  add_scalar(table, name + bits_suffix<T>(), tested<Function>);
  add_exec_update(table, name + "_saveexec" + bits_suffix<T>(), tested<Function>);
}

void add_relative_moves(Table& table, const std::string& suffix, OperandType type) {
  const u32 words = type.words();
  table.add("s_movrels" + suffix, Category::salu, [words](Emitter& emitter) {
    const Value target = emitter.take_scalar(words);
    emitter.builder.copy(
        target, read_indexed(emitter, emitter.take_scalar(words), words, emitter.registers.m0()), words);
  });
  table.add("s_movreld" + suffix, Category::salu, [type, words](Emitter& emitter) {
    const Value base = emitter.take_scalar(words);
    write_indexed(emitter, base, words, emitter.registers.m0(), emitter.take_uniform(type));
  });
}

template <class T>
void add_bitwise(Table& table) {
  using Signed = std::make_signed_t<T>;
  const std::string b = bits_suffix<T>();
  add_logic<T, bit_and<T>>(table, "s_and");
  add_logic<T, bit_or<T>>(table, "s_or");
  add_logic<T, bit_xor<T>>(table, "s_xor");
  add_logic<T, inverted<T, bit_and<T>>>(table, "s_nand");
  add_logic<T, inverted<T, bit_or<T>>>(table, "s_nor");
  add_logic<T, inverted<T, bit_xor<T>>>(table, "s_xnor");
  add_logic<T, second_inverted<T, bit_and<T>>>(table, "s_andn2");
  add_logic<T, second_inverted<T, bit_or<T>>>(table, "s_orn2");
  add_exec_update(table, "s_andn1_saveexec" + b, tested<first_inverted<T, bit_and<T>>>);
  add_exec_update(table, "s_orn1_saveexec" + b, tested<first_inverted<T, bit_or<T>>>);
  add_exec_update(table, "s_andn1_wrexec" + b, tested<first_inverted<T, bit_and<T>>>, false);
  add_exec_update(table, "s_andn2_wrexec" + b, tested<second_inverted<T, bit_and<T>>>, false);
  add_relative_moves(table, b, operand_type<T>);

  add_scalar(table, "s_mov" + b, scalar_op<identity<T>>);
  add_scalar(table, "s_cmov" + b, scalar_op<lanes::select<T>>, reversed | accumulates);
  add_scalar(table, "s_cselect" + b, scalar_op<lanes::select<T>>, reversed);
  add_scalar(table, "s_not" + b, tested<bit_not<T>>);
  add_scalar(table, "s_lshl" + b, tested<shift_left<T>>);
  add_scalar(table, "s_lshr" + b, tested<shift_right<T>>);
  add_scalar(table, "s_ashr_" + type_suffix<Signed>(), tested<shift_right<Signed>>);
  add_scalar(table, "s_bfm" + b, scalar_op<bit_mask<T>>);
  add_scalar(table, "s_bfe_" + type_suffix<T>(), tested<scalar_field<T>>);
  add_scalar(table, "s_bfe_" + type_suffix<Signed>(), tested<scalar_field<Signed>>);
  add_scalar(table, "s_brev" + b, scalar_op<reverse_bits<T>>);
  add_scalar(table, "s_wqm" + b, tested<regroup<T, T, 4, 4>>);
  add_scalar(table, "s_quadmask" + b, tested<regroup<T, T, 4, 1>>);
  add_scalar(table, "s_bcnt0_i32" + b, tested<of_inverse<T, count_ones<T>>>);
  add_scalar(table, "s_bcnt1_i32" + b, tested<count_ones<T>>);
  add_scalar(table, "s_ff0_i32" + b, scalar_op<of_inverse<T, first_one_from_low<T>>>);
  add_scalar(table, "s_ff1_i32" + b, scalar_op<first_one_from_low<T>>);
  add_scalar(table, "s_flbit_i32" + b, scalar_op<first_one_from_high<T>>);
  add_scalar(table, "s_bitset0" + b, scalar_op<with_bit<T, false>>, accumulates);
  add_scalar(table, "s_bitset1" + b, scalar_op<with_bit<T, true>>, accumulates);
  add_scalar(table, "s_bitcmp0" + b, scalar_op<has_bit<T, false>>);
  add_scalar(table, "s_bitcmp1" + b, scalar_op<has_bit<T, true>>);
}

template <class T>
void add_ordered(Table& table) {
  using namespace relation;
  const std::string suffix = "_" + type_suffix<T>();
  const std::pair<const char*, const Operation&> comparisons[] = {
      {"eq", scalar_op<compare<T, equal>>},   {"lg", scalar_op<compare<T, less | greater>>},
      {"lt", scalar_op<compare<T, less>>},    {"le", scalar_op<compare<T, less | equal>>},
      {"gt", scalar_op<compare<T, greater>>}, {"ge", scalar_op<compare<T, greater | equal>>}};
  for (const auto& [name, operation] : comparisons) {
    add_scalar(table, "s_cmp_" + (name + suffix), operation);
    add_scalar(table, "s_cmpk_" + (name + suffix), operation, short_immediate);
  }
  add_scalar(table, "s_min" + suffix, scalar_op<first_if_less<T>>);
  add_scalar(table, "s_max" + suffix, scalar_op<first_if_greater<T>>);
  add_scalar(table, "s_mul_hi" + suffix, scalar_op<multiply_high<T>>);
}

/// gfx12's transcendentals from one scalar register to another, which the vector unit computes.
void add_transcendental(Table& table, const std::string& name, const Operation& operation) {
  const auto lower = [&operation](Emitter& emitter) {
    const u32 bits = operation.result.bits;
    const Value target = emitter.take_scalar();
    const Operand operand = emitter.take();
    const Input input = apply_signs(emitter, emitter.input(operand, operation.sources[0]), operand, bits);
    Value value = emitter.compute_scalar(operation, {emitter.value(input)});
    if (const i32 scale = take_output_scale(emitter)) value = scale_output(emitter, value, bits, scale);
    if (emitter.take_flag("clamp")) value = clamp_output(emitter, value, bits);
    emitter.builder.copy(target, lane_of(value, 0));
  };
  table.add("v_s_" + name, {{Category::valu, CostClass::simple}, lower});
}

template <class T, u32... Relations>
void add_float_comparisons(Table& table, std::integer_sequence<u32, Relations...> /*all*/) {
  constexpr const Operation* operations[] = {&scalar_op<compare<T, Relations>>...};
  for (size_t index = 0; index < float_relations.size(); ++index)
    add_scalar(table, "s_cmp_" + (float_relations[index] + ('_' + type_suffix<T>())), *operations[index]);
}

template <class T>
void add_floats(Table& table) {
  const std::string suffix = type_suffix<T>();
  add_float_comparisons<T>(table, std::make_integer_sequence<u32, float_relations.size()>{});
  add_scalar(table, "s_add_" + suffix, scalar_op<float_add<T>>);
  add_scalar(table, "s_sub_" + suffix, scalar_op<float_subtract<T>>);
  add_scalar(table, "s_mul_" + suffix, scalar_op<float_multiply<T>>);
  for (const char* stem : {"s_fmac_", "s_fmaak_", "s_fmamk_"})
    add_scalar(table, stem + suffix, scalar_op<fused_multiply_add<T>>, accumulates);
  add_scalar(table, "s_min_" + suffix, scalar_op<float_minimum<T>>);
  add_scalar(table, "s_max_" + suffix, scalar_op<float_maximum<T>>);
  add_scalar(table, "s_minimum_" + suffix, scalar_op<strict_minimum<T>>);
  add_scalar(table, "s_maximum_" + suffix, scalar_op<strict_maximum<T>>);
  add_scalar(table, "s_trunc_" + suffix, scalar_op<round_toward_zero<T>>);
  add_scalar(table, "s_floor_" + suffix, scalar_op<round_down<T>>);
  add_scalar(table, "s_ceil_" + suffix, scalar_op<lanes::round_up<T>>);
  add_scalar(table, "s_rndne_" + suffix, scalar_op<round_to_even<T>>);
  add_transcendental(table, "rcp_" + suffix, scalar_op<without_denormals<T, reciprocal<T>>>);
  add_transcendental(table, "rsq_" + suffix, scalar_op<without_denormals<T, reciprocal_square_root<T>>>);
  add_transcendental(table, "sqrt_" + suffix, scalar_op<without_denormals<T, square_root<T>>>);
  add_transcendental(table, "exp_" + suffix, scalar_op<without_denormals<T, lanes::exp2<T>>>);
  add_transcendental(table, "log_" + suffix, scalar_op<without_denormals<T, lanes::log2<T>>>);
}

f32 widen_high_half(u32 word) { return convert<f32>(half_of(word, 1)); }

template <class T>
void add_conversions(Table& table) {
  add_scalar(table, "s_cvt_f32_" + type_suffix<T>(), scalar_op<convert<f32, T>>);
  add_scalar(table, "s_cvt_" + type_suffix<T>() + "_f32", scalar_op<convert<T, f32>>);
}

}  // namespace

void add_scalar_rows(Table& table) {
  add_bitwise<u32>(table);
  add_bitwise<u64>(table);
  add_ordered<u32>(table);
  add_ordered<i32>(table);
  add_scalar(table, "s_cmp_eq_u64", scalar_op<compare<u64, relation::equal>>);
  add_scalar(table, "s_cmp_lg_u64", scalar_op<compare<u64, relation::less | relation::greater>>);

  add_floats<f16>(table);
  add_floats<f32>(table);
  add_conversions<f16>(table);
  add_conversions<i32>(table);
  add_conversions<u32>(table);
  add_scalar(table, "s_cvt_hi_f32_f16", scalar_op<widen_high_half>);
  add_scalar(table, "s_cvt_pkrtz_f16_f32", scalar_op<pack_converted<f32, narrow_toward_zero<f16, f32>>>);

  add_scalar(table, "s_add_u64", scalar_op<add<u64>>);
  add_scalar(table, "s_sub_u64", scalar_op<subtract<u64>>);
  add_scalar(table, "s_mul_u64", scalar_op<multiply<u64>>);
  add_scalar(table, "s_add_u32", scalar_op<add_carry_out<u32>>);
  add_scalar(table, "s_sub_u32", scalar_op<subtract_borrow_out<u32>>);
  add_scalar(table, "s_addc_u32", scalar_op<add_with_carry<u32>>);
  add_scalar(table, "s_subb_u32", scalar_op<subtract_with_borrow<u32>>);
  add_scalar(table, "s_add_i32", scalar_op<add_with_overflow>);
  add_scalar(table, "s_sub_i32", scalar_op<subtract_with_overflow>);
  add_scalar(table, "s_mul_i32", scalar_op<multiply<i32>>);
  add_scalar(table, "s_abs_i32", tested<absolute<i32>>);
  add_scalar(table, "s_absdiff_i32", tested<absolute_of_difference>);
  add_scalar(table, "s_lshl1_add_u32", scalar_op<shift_and_add<1>>);
  add_scalar(table, "s_lshl2_add_u32", scalar_op<shift_and_add<2>>);
  add_scalar(table, "s_lshl3_add_u32", scalar_op<shift_and_add<3>>);
  add_scalar(table, "s_lshl4_add_u32", scalar_op<shift_and_add<4>>);

  add_scalar(table, "s_movk_i32", scalar_op<identity<i32>>, short_immediate);
  add_scalar(table, "s_cmovk_i32", scalar_op<lanes::select<i32>>, short_immediate | reversed | accumulates);
  add_scalar(table, "s_addk_i32", scalar_op<add_with_overflow>, short_immediate | accumulates);
  add_scalar(table, "s_mulk_i32", scalar_op<multiply<i32>>, short_immediate | accumulates);

  add_scalar(table, "s_flbit_i32", scalar_op<first_one_from_high<i32>>);
  add_scalar(table, "s_flbit_i32_i64", scalar_op<first_one_from_high<i64>>);
  add_scalar(table, "s_sext_i32_i8", scalar_op<convert<i32, i8>>);
  add_scalar(table, "s_sext_i32_i16", scalar_op<convert<i32, i16>>);
  add_scalar(table, "s_pack_ll_b32_b16", scalar_op<pack_parts<0, 0>>);
  add_scalar(table, "s_pack_lh_b32_b16", scalar_op<pack_parts<0, 1>>);
  add_scalar(table, "s_pack_hl_b32_b16", scalar_op<pack_parts<1, 0>>);
  add_scalar(table, "s_pack_hh_b32_b16", scalar_op<pack_parts<1, 1>>);
  add_scalar(table, "s_bitreplicate_b64_b32", scalar_op<regroup<u64, u32, 1, 2>>);
}

}  // namespace wavegrind::isa::amdgcn
