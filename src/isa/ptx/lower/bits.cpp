// Logic, shifts, bit fields and moves: sections 9.7.1, 9.7.8 and 9.7.9 of the PTX ISA manual.
#include "isa/ptx/lower/lowering.h"
#include "isa/ptx/lower/primitives.h"

namespace wavegrind::isa::ptx {
namespace {

using device::CostClass;
using engine::Words;

template <u32 (*Function)(u32, u32)>
WAVEGRIND_INLINE Words on_words(Words a, Words b) {
  return Words{Function(a.low, b.low), Function(a.high, b.high)};
}

Type take_integer_type(Lowering& lowering, Statement& statement, u32 least_bits) {
  const Type type = statement.take_type();
  if (type.bits < least_bits || type.bits > 64 || type.packed || type.is_float()) unsupported_type();
  lowering.cost(CostClass::simple, std::max(type.words(), 1U));
  return type;
}

Ref word(Lowering& lowering, const Statement& statement, size_t index) {
  return lowering.read(statement.term(index), word_type);
}

void lower_logic(Lowering& lowering, Statement& statement) {
  static constexpr const Primitive* table[3][3] = {
      {&basic::both, &basic::bit_and, &common<on_words<lanes::bit_and>, Algebra::bit_and, true, 2>},
      {&basic::either, &basic::bit_or, &common<on_words<lanes::bit_or>, Algebra::bit_or, true, 2>},
      {&basic::differ, &basic::bit_xor, &common<on_words<lanes::bit_xor>, Algebra::bit_xor, true, 2>}};
  const Type type = take_integer_type(lowering, statement, 1);
  const Ref a = lowering.read(statement.term(1), type);
  const Ref ones = type.is_predicate() ? lowering.truth(true) : lowering.constant(~u64{0});
  const Ref b = statement.opcode == "not" ? ones : lowering.read(statement.term(2), type);
  const Primitive& primitive = *table[statement.opcode == "and"  ? 0
                                      : statement.opcode == "or" ? 1
                                                                 : 2][type.words()];
  lowering.write(statement.term(0), lowering.apply(primitive, {a, b}), type);
}

void lower_logical_not(Lowering& lowering, Statement& statement) {
  const Type type = take_integer_type(lowering, statement, 16);
  Ref a = lowering.read_extended(statement.term(1), type);
  if (type.bits == 64) a = lowering.apply(basic::bit_or, {a, a.high()});
  const Ref value = lowering.apply(
      basic::bit_xor, {lowering.apply(basic::minimum, {a, lowering.constant(1)}), lowering.constant(1)});
  lowering.write(statement.term(0), type.bits == 64 ? lowering.widen(value, false) : value, type);
}

WAVEGRIND_INLINE u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
#pragma GCC unroll 8
  for (u32 row = 0; row < 8; ++row)
    result |= (table >> row & 1) != 0 ? (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) : 0;
  return result;
}

/// Each nibble of the selector names one of eight bytes, and with its top bit spreads that byte's sign.
WAVEGRIND_INLINE u32 permute_bytes(u32 a, u32 b, u32 selector) {
  u32 result = 0;
#pragma GCC unroll 8
  for (u32 i = 0; i < 4; ++i) {
    const u32 nibble = selector >> 4 * i;
    const i8 byte = lanes::part_of<i8>((nibble & 4) != 0 ? b : a, nibble & 3);
    result |= u32{u8((nibble & 8) != 0 ? byte >> 7 : byte)} << 8 * i;
  }
  return result;
}

void lower_table(Lowering& lowering, Statement& statement) {
  if (statement.take_type().bits != 32) unsupported_type();
  const auto source = [&](size_t index) { return word(lowering, statement, index); };
  lowering.write(statement.term(0),
                 lowering.apply(rare<look_up>, {source(1), source(2), source(3), source(4)}), word_type);
}

WAVEGRIND_INLINE u32 choose_selector(u64 selectors, u32 index) { return u32(selectors >> 16 * (index & 3)); }

void lower_permute(Lowering& lowering, Statement& statement) {
  // The selectors that each mode stands for, by the low two bits of its operand.
  constexpr u64 modes[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                           0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  if (statement.take_type().bits != 32) unsupported_type();
  Ref selector = word(lowering, statement, 3);
  if (const auto mode = statement.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})) {
    selector = lowering.apply(rare<choose_selector>, {lowering.constant(modes[*mode]), selector});
  }
  const Ref value = lowering.apply(rare<permute_bytes>,
                                   {word(lowering, statement, 1), word(lowering, statement, 2), selector});
  lowering.write(statement.term(0), value, word_type);
}

WAVEGRIND_INLINE u32 within(u32 a, u32 by) { return by < 32 ? a : 0; }

WAVEGRIND_INLINE Words within64(Words a, u32 by) { return Words{by < 64 ? a.low : 0, by < 64 ? a.high : 0}; }

// PTX clamps a count to the width.
void lower_shift(Lowering& lowering, Statement& statement) {
  static constexpr const Primitive* table[3][2] = {
      {&basic::shift_left, &common<lanes::shift_words_left, Algebra::shift_left, false, 2>},
      {&basic::shift_right, &common<lanes::shift_words_right<u32>, Algebra::other, false, 2>},
      {&basic::shift_right_signed, &common<lanes::shift_words_right<i32>, Algebra::other, false, 2>}};
  const Type type = take_integer_type(lowering, statement, 16);
  const bool left = statement.opcode == "shl", keeps_sign = !left && type.is_signed();
  Ref value = lowering.read(statement.term(1), type);
  if (!left) value = lowering.extend(value, type);
  Ref count = word(lowering, statement, 2);
  const u32 last = 32 * type.words() - 1;
  const bool in_range = static_cast<u32>(lowering.constant_of(count).value_or(~0U)) <= last;
  if (!in_range && keeps_sign) count = lowering.apply(basic::minimum, {count, lowering.constant(last)});
  value = lowering.apply(*table[left ? 0 : 1 + keeps_sign][type.words() - 1], {value, count});
  if (!in_range && !keeps_sign) {
    value = lowering.apply(type.bits == 64 ? rare<within64> : common<within, Algebra::other, false, 2>,
                           {value, count});
  }
  lowering.write(statement.term(0), value, type);
}

WAVEGRIND_INLINE u32 clamped_left(u32 high, u32 low, u32 by) {
  return by < 32 ? lanes::funnel_left(high, low, by) : low;
}

WAVEGRIND_INLINE u32 clamped_right(u32 high, u32 low, u32 by) {
  return by < 32 ? lanes::funnel_right(high, low, by) : high;
}

void lower_funnel(Lowering& lowering, Statement& statement) {
  static constexpr const Primitive* table[2][2] = {
      {&common<lanes::funnel_left, Algebra::other, false, 4>, &rare<clamped_left>},
      {&common<lanes::funnel_right, Algebra::other, false, 4>, &rare<clamped_right>}};
  if (statement.take_type().bits != 32) unsupported_type();
  const u32 direction = statement.require_one_of({"l", "r"}),
            mode = statement.require_one_of({"wrap", "clamp"});
  const auto source = [&](size_t index) { return word(lowering, statement, index); };
  lowering.write(statement.term(0),
                 lowering.apply(*table[direction][mode], {source(2), source(1), source(3)}), word_type);
}

template <class T>
WAVEGRIND_INLINE T extract(T a, u32 position, u32 length) {
  const u32 offset = position & 0xff;
  const T beyond = a >> (lanes::width<T> - 1) >> 1;
  return lanes::extract_field(offset < lanes::width<T> ? a : beyond, offset, length & 0xff);
}

template <class T>
WAVEGRIND_INLINE T insert(T field, T base, u32 position, u32 length) {
  const u32 offset = position & 0xff;
  const T mask = offset < lanes::width<T> ? lanes::shift_left(lanes::ones<T>(length & 0xff), offset) : 0;
  return lanes::bit_select(mask, lanes::shift_left(field, offset), base);
}

void lower_field(Lowering& lowering, Statement& statement) {
  static constexpr const Primitive* extracts[2][2] = {
      {&common<extract<u32>, Algebra::other, false, 6>, &common<extract<i32>, Algebra::other, false, 6>},
      {&rare<extract<u64>>, &rare<extract<i64>>}};
  const Type type = take_integer_type(lowering, statement, 32);
  const auto source = [&](size_t index) { return word(lowering, statement, index); };
  const Ref a = lowering.read(statement.term(1), type);
  const Ref value =
      statement.opcode == "bfe"
          ? lowering.apply(*extracts[type.words() - 1][type.is_signed()], {a, source(2), source(3)})
          : lowering.apply(type.bits == 64 ? rare<insert<u64>> : rare<insert<u32>>,
                           {a, lowering.read(statement.term(2), type), source(3), source(4)});
  lowering.write(statement.term(0), value, type);
  lowering.cost(CostClass::simple, 2 * type.words());
}

void lower_mask(Lowering& lowering, Statement& statement) {
  const Type type = statement.take_type();
  if (type.bits != 32) unsupported_type();
  const bool wraps = statement.require_one_of({"clamp", "wrap"}) == 1;
  const auto amount = [&](size_t index) {
    return lowering.apply(wraps ? basic::bit_and : basic::minimum,
                          {word(lowering, statement, index), lowering.constant(wraps ? 31 : 32)});
  };
  const Ref zero = lowering.constant(0);
  const Ref value =
      statement.opcode == "bmsk"
          ? lowering.apply(rare<insert<u32>>, {lowering.constant(~0U), zero, amount(1), amount(2)})
          : lowering.apply(type.is_signed() ? common<extract<i32>, Algebra::other, false, 6>
                                            : common<extract<u32>, Algebra::other, false, 6>,
                           {word(lowering, statement, 1), zero, amount(2)});
  lowering.write(statement.term(0), value, type);
}

/// The highest bit that differs from the sign, or all ones.
template <class T>
WAVEGRIND_INLINE u32 find_bit(T a, u32 as_shift) {
  const u32 zeros = lanes::leading_zeros<T>(a ^ (a >> (lanes::width<T> - 1) >> 1));
  return zeros == lanes::width<T> ? ~0U : as_shift != 0 ? zeros : lanes::width<T> - 1 - zeros;
}

void lower_count(Lowering& lowering, Statement& statement) {
  static constexpr const Primitive* finds[2][2] = {{&rare<find_bit<u32>>, &rare<find_bit<i32>>},
                                                   {&rare<find_bit<u64>>, &rare<find_bit<i64>>}};
  static constexpr const Primitive* table[3][2] = {
      {&rare<lanes::count_ones<u32>>, &rare<lanes::count_ones<u64>>},
      {&rare<lanes::leading_zeros<u32>>, &rare<lanes::leading_zeros<u64>>},
      {&rare<lanes::reverse_bits<u32>>, &rare<lanes::reverse_bits<u64>>}};
  const Type type = take_integer_type(lowering, statement, 32);
  const Ref a = lowering.read(statement.term(1), type);
  const std::string_view name = statement.opcode;
  const Ref value = name == "bfind" ? lowering.apply(*finds[type.words() - 1][type.is_signed()],
                                                     {a, lowering.constant(statement.take("shiftamt"))})
                                    : lowering.apply(*table[name == "popc"  ? 0
                                                            : name == "clz" ? 1
                                                                            : 2][type.words() - 1],
                                                     {a});
  lowering.write(statement.term(0), value, name == "brev" ? type : word_type);
  lowering.cost(CostClass::transcendental, type.words());
}

void lower_move(Lowering& lowering, Statement& statement) {
  const Type type = statement.take_type();
  lowering.cost(CostClass::simple, std::max(type.words(), 1U));
  if (const auto vector = statement.take_one_of({"v2", "v4"})) {
    const u32 count = 2 << *vector;
    if (type.is_predicate()) unsupported_type();
    std::vector<Ref> pieces;
    for (const Term& term : lowering.elements(statement.operand(1), count))
      pieces.push_back(lowering.read(term, type));
    const Ref whole = lowering.join(pieces, type.words());
    for (u32 i = 0; const Term& term : lowering.elements(statement.operand(0), count))
      lowering.write(term, {whole.index, type.words() * i++}, type);
    return;
  }
  const Operand &target = statement.operand(0), &source = statement.operand(1);
  const size_t count = std::max(target.terms.size(), source.terms.size());
  if (count == 1) {
    const Term& term = statement.term(1);
    if (term.name.starts_with('%') && lowering.find(term.name) == nullptr) lowering.cost(Category::other);
    return lowering.write(statement.term(0), lowering.read(term, type), type);
  }
  const Type piece{Type::Kind::bits, static_cast<u32>(8 * type.bytes() / count)};
  if ((count != 2 && count != 4) || piece.bits < 8) unsupported_type();
  if (source.terms.size() == count) {
    lowering.write(statement.term(0), pack(lowering, source.terms, piece), type);
  } else {
    unpack(lowering, target.terms, lowering.read(statement.term(1), type), piece);
  }
}

WAVEGRIND_INLINE u32 pack_bytes(u8 low, u8 high) { return u32{high} << 8 | low; }

}  // namespace

Ref pack(Lowering& lowering, std::span<const Term> terms, Type type) {
  std::vector<Ref> pieces;
  for (const Term& term : terms) pieces.push_back(lowering.read(term, type));
  for (u32 bytes = type.bytes(); bytes < 4 && pieces.size() > 1; bytes *= 2) {
    for (size_t i = 0; i < pieces.size() / 2; ++i)
      pieces[i] = lowering.apply(bytes == 1 ? rare<pack_bytes> : basic::pack_halves,
                                 {pieces[2 * i], pieces[2 * i + 1]});
    pieces.resize(pieces.size() / 2);
  }
  return lowering.join(pieces, type.words());
}

void unpack(Lowering& lowering, std::span<const Term> terms, Ref whole, Type type) {
  // From the last, so that the one write that may use `whole` up comes at the end.
  for (size_t i = terms.size(); i-- > 0;) {
    const u32 offset = i * type.bytes();
    Ref piece{whole.index, whole.word + offset / 4};
    if (offset % 4 != 0)
      piece = lowering.apply(basic::shift_right, {piece, lowering.constant(8 * (offset % 4))});
    lowering.write(terms[i], piece, type);
  }
}

void add_bit_rules(Rules& rules) {
  for (const char* name : {"and", "or", "xor", "not"}) rules[name] = lower_logic;
  for (const char* name : {"popc", "clz", "brev", "bfind"}) rules[name] = lower_count;
  rules["cnot"] = lower_logical_not;
  rules["lop3"] = lower_table;
  rules["prmt"] = lower_permute;
  rules["shl"] = rules["shr"] = lower_shift;
  rules["shf"] = lower_funnel;
  rules["bfe"] = rules["bfi"] = lower_field;
  rules["bmsk"] = rules["szext"] = lower_mask;
  rules["mov"] = lower_move;
}

}  // namespace wavegrind::isa::ptx
