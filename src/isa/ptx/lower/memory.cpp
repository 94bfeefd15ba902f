// Loads, stores, atomics and address spaces: sections 9.7.9 and 9.7.13 of the PTX ISA manual.
#include <algorithm>

#include "engine/addresses.h"
#include "engine/lanes/atomic.h"
#include "isa/ptx/lower/lowering.h"
#include "isa/ptx/lower/primitives.h"
#include "support/bits.h"

namespace wavegrind::isa::ptx {
namespace {

using engine::Direction;
using engine::Space;

enum class StateSpace { global, shared, local, constant, parameter, generic };

constexpr u32 max_access_bytes = 16;

StateSpace take_space(Statement& statement) {
  if (statement.take("shared::cta")) return StateSpace::shared;
  if (statement.take("param::entry") || statement.take("param::func")) return StateSpace::parameter;
  return static_cast<StateSpace>(
      statement.take_one_of({"global", "shared", "local", "const", "param"}).value_or(5));
}

StateSpace space_of(const Symbol& symbol) {
  using enum Symbol::Kind;
  return symbol.kind == shared  ? StateSpace::shared
         : symbol.kind == local ? StateSpace::local
         : symbol.kind == image ? StateSpace::global
                                : StateSpace::generic;
}

struct Address {
  Access access;
  Ref base;
};

const Term& address_term(const Operand& operand) {
  if (operand.bracket != '[' || operand.terms.size() != 1)
    throw Unsupported{"its address must be in brackets"};
  return operand.terms[0];
}

Address resolve(Lowering& lowering, StateSpace space, const Operand& operand) {
  const Term& term = address_term(operand);
  const Symbol* symbol = lowering.find(term.name);
  if (symbol != nullptr && space == StateSpace::generic) space = space_of(*symbol);
  // The address of a function's parameter is local, and that of a kernel's is in a constant bank.
  if (space == StateSpace::parameter) space = lowering.body != 0 ? StateSpace::local : StateSpace::constant;
  constexpr Space spaces[] = {Space::global, Space::local,  Space::scratch,
                              Space::global, Space::global, Space::generic};
  Access access{.space = spaces[static_cast<int>(space)],
                .displacement = static_cast<i64>(term.literal.bits)};
  access.read_only = access.constant = space == StateSpace::constant;

  lowering.cost(access.space == Space::local ? Category::lds
                : access.constant            ? Category::smem
                                             : Category::flat);
  return {access, lowering.read({term.name}, access.is_wide() ? address_type : word_type)};
}

void take_ordering(Statement& statement, Access& access) {
  statement.ignore({"L1::", "L2::"});
  statement.take_one_of({"ca", "cg", "cs", "lu", "wb", "wt"});
  const auto order =
      statement.take_one_of({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "cv"});
  const bool within_group = statement.take_one_of({"cta", "cluster", "gpu", "sys"}) == 0U;
  access.is_volatile = order.value_or(0) != 0;
  access.coherent = access.is_volatile && !within_group &&
                    (access.space == Space::global || access.space == Space::generic);
  access.read_only |= statement.take("nc") || statement.opcode == "ldu";
}

/// Takes the operand that follows `.L2::cache_hint`.
void skip_cache_policy(const Statement& statement) {
  if (statement.has("L2::cache_hint")) statement.operand(statement.operands.size() - 1);
}

u32 take_length(Statement& statement) {
  return 1U << (statement.take_one_of({"v2", "v4", "v8"}).value_or(-1) + 1);
}

/// The bytes of a kernel's arguments or of a call's parameter, which are in registers.
Ref load_parameter(Lowering& lowering, const Symbol& symbol, u64 offset, u32 bytes) {
  if (offset > symbol.bytes || offset % std::min(bytes, 4U) != 0)
    throw Unsupported{"it is outside its parameter, or not aligned"};
  std::vector<Ref> words;
  for (u32 word = 0; word < divide_up(bytes, 4); ++word) {
    if (symbol.kind == Symbol::Kind::call_parameter) {
      words.push_back(lowering.parameter_word(symbol, offset / 4 + word));
      continue;
    }
    const u32 all = divide_up(lowering.kernel().argument_bytes, 4),
              index = (symbol.value + offset) / 4 + word;
    if (index >= all) throw Unsupported{"it reaches beyond the arguments"};
    words.push_back({lowering.preset(Register::Origin::arguments, all).index, index});
  }
  const Ref value = lowering.join(words, 1);
  const u32 shift = 8 * ((symbol.value + offset) % 4);
  if (shift + 8 * std::min(bytes, 4U) > 32) throw Unsupported{"it is not aligned"};
  return shift == 0 ? value : lowering.apply(basic::shift_right, {value, lowering.constant(shift)});
}

void store_parameter(Lowering& lowering, const Symbol& symbol, u64 offset, u32 bytes, Ref value) {
  if (offset > symbol.bytes || offset % std::min(bytes, 4U) != 0)
    throw Unsupported{"it is outside its parameter, or not aligned"};
  if (bytes < std::min(symbol.bytes, 4U)) {
    const u32 shift = 8 * (offset % 4);
    value = lowering.apply(basic::bit_select,
                           {lowering.constant(low_bits(8 * bytes) << shift),
                            lowering.apply(basic::shift_left, {value, lowering.constant(shift)}),
                            lowering.parameter_word(symbol, offset / 4)});
  }
  for (u32 word = 0; word < divide_up(bytes, 4); ++word)
    lowering.write(lowering.parameter_word(symbol, offset / 4 + word), {value.index, value.word + word});
}

void lower_transfer(Lowering& lowering, Statement& statement) {
  const bool stores = statement.opcode == "st";
  const StateSpace space = take_space(statement);
  const u32 count = take_length(statement);
  const Type type = statement.take_type();
  if (type.is_predicate()) unsupported_type();
  skip_cache_policy(statement);
  const std::vector<Term> terms = lowering.elements(statement.operand(stores ? 1 : 0), count);
  const Operand& place = statement.operand(stores ? 0 : 1);
  const Symbol* symbol = lowering.find(address_term(place).name);
  const bool in_registers =
      symbol != nullptr && (symbol->kind == Symbol::Kind::call_parameter ||
                            (symbol->kind == Symbol::Kind::kernel_parameter && !stores));
  auto [access, base] = in_registers
                            ? Address{{.displacement = static_cast<i64>(place.terms[0].literal.bits)}}
                            : resolve(lowering, space, place);
  take_ordering(statement, access);
  if (stores && access.constant) throw Unsupported{"it stores to constant memory"};
  // Half of a kernel's arguments, roughly, are operands of the instructions that use them.
  if (in_registers)
    lowering.cost(Category::other, symbol->kind == Symbol::Kind::kernel_parameter ? 0.5F * type.words() : 0);
  const u32 together = std::min(count, max_access_bytes / type.bytes());
  access.direction = stores ? Direction::write : Direction::read;
  access.bytes = together * type.bytes();
  const bool arrives_extended = count == 1 && !in_registers && !access.constant;
  access.sign_extend = arrives_extended && !stores && type.is_signed() && type.bits < 32;
  for (u32 first = 0; first < count; first += together, access.displacement += access.bytes) {
    const auto part = std::span(terms).subspan(first, together);
    if (stores && in_registers)
      store_parameter(lowering, *symbol, access.displacement, access.bytes, pack(lowering, part, type));
    if (stores && !in_registers) lowering.access(access, base, pack(lowering, part, type));
    if (stores) continue;
    const Ref value = in_registers ? load_parameter(lowering, *symbol, access.displacement, access.bytes)
                                   : lowering.access(access, base);
    if (arrives_extended) lowering.write(part[0], value, type, true);
    if (!arrives_extended) unpack(lowering, part, value, type);
  }
}

template <auto Function>
constexpr engine::AtomicFunction atomic = lanes::atomic<Function>;

u16 add_brain_floats(u16 a, u16 b) {
  return to_brain_float(lanes::float_from<f32>(a << 16) + lanes::float_from<f32>(b << 16), 0);
}

engine::AtomicFunction real_sum(Type type, Space space) {
  // In global memory, and only there, the sum of fp32 flushes denormals.
  constexpr auto flushing = [](f32 a, f32 b) {
    return lanes::flush(lanes::float_add(lanes::flush(a), lanes::flush(b)));
  };
  if (type.kind == Type::Kind::brain_float)
    return type.packed ? atomic<lanes::on_halves<u16, add_brain_floats>> : atomic<add_brain_floats>;
  if (type.bits == 16)
    return type.packed ? atomic<lanes::on_halves<f16, lanes::float_add<f16>>> : atomic<lanes::float_add<f16>>;
  if (type.bits == 64) return atomic<lanes::float_add<f64>>;
  return space == Space::local ? atomic<lanes::float_add<f32>> : atomic<flushing>;
}

template <class T>
engine::AtomicFunction integer_atomic(u32 operation) {
  using U = std::make_unsigned_t<T>;
  return std::array{atomic<lanes::add<U>>,
                    atomic<lanes::compare_exchange<U>>,
                    atomic<lanes::exchange<U>>,
                    atomic<lanes::bit_and<U>>,
                    atomic<lanes::bit_or<U>>,
                    atomic<lanes::bit_xor<U>>,
                    atomic<lanes::increment_wrapping<U>>,
                    atomic<lanes::decrement_wrapping<U>>,
                    atomic<lanes::minimum<T>>,
                    atomic<lanes::maximum<T>>}[operation];
}

void lower_atomic(Lowering& lowering, Statement& statement) {
  const size_t first = statement.opcode == "atom" ? 1 : 0;
  skip_cache_policy(statement);
  auto [access, base] = resolve(lowering, take_space(statement), statement.operand(first));
  take_ordering(statement, access);
  statement.take("noftz");
  const u32 operation =
      statement.require_one_of({"add", "cas", "exch", "and", "or", "xor", "inc", "dec", "min", "max"});
  const bool adds = operation == 0, compares = operation == 1, exchanges = operation == 2,
             wraps = operation == 6 || operation == 7;
  const Type type = statement.take_type();
  if (type.bits < 16 || type.bits > 64 || (type.is_float() ? !adds : type.packed) || access.constant)
    unsupported_type();
  access.direction = Direction::atomic;
  access.coherent = false;
  access.bytes = type.bytes();
  access.atomic = type.is_float()   ? real_sum(type, access.space)
                  : type.bits == 16 ? integer_atomic<u16>(operation)
                  : type.bits == 32
                      ? (type.is_signed() ? integer_atomic<i32> : integer_atomic<u32>)(operation)
                      : (type.is_signed() ? integer_atomic<i64> : integer_atomic<u64>)(operation);
  const Ref data = lowering.read(statement.term(first + 1), type);
  access.combinable = !type.is_float() && type.bits == 32 && !compares && !exchanges && !wraps;
  access.counts = access.combinable && adds && lowering.constant_of(data) == 1;
  const Ref old =
      lowering.access(access, base, data, compares ? lowering.read(statement.term(first + 2), type) : Ref{});
  if (first == 1) lowering.write(statement.term(0), old, type);
}

u32 aperture_of(StateSpace space) {
  return space == StateSpace::shared  ? engine::local_aperture
         : space == StateSpace::local ? engine::private_aperture
                                      : 0;
}

void lower_convert_address(Lowering& lowering, Statement& statement) {
  const u32 aperture = aperture_of(take_space(statement));
  const bool from_generic = statement.take("to");
  const Type type = statement.take_type();
  if (type.bits != 64 && (type.bits != 32 || aperture == 0 || !from_generic)) unsupported_type();
  Ref value = lowering.read(statement.term(1), type);
  if (aperture != 0 && type.bits == 64)
    value = lowering.join(value, lowering.constant(from_generic ? 0 : aperture));
  lowering.write(statement.term(0), value, type);
}

WAVEGRIND_INLINE bool is_in(u32 high, u32 aperture) {
  return aperture != 0 ? high == aperture
                       : high != engine::local_aperture && high != engine::private_aperture;
}

void lower_test_space(Lowering& lowering, Statement& statement) {
  const StateSpace space = take_space(statement);
  if (space > StateSpace::local) unsupported_type();
  const Ref address = lowering.read(statement.term(1), address_type);
  lowering.write(statement.term(0),
                 lowering.apply(rare<is_in>, {address.high(), lowering.constant(aperture_of(space))}),
                 predicate_type);
}

void lower_hint(Lowering& lowering, Statement& statement) {
  statement.ignore({""});
  if (!statement.operands.empty()) statement.operand(statement.operands.size() - 1);
  lowering.cost(Category::other);
}

void check_whole_or_none(engine::Wave& wave, engine::Worker& /*worker*/, const ExchangeOperands& operands) {
  for (const u32 lane : SetBits(*wave.words(operands.mask))) {
    const u32 size = wave.lane(operands.sources[0], lane);
    if (size != 0 && size != wave.lane(operands.sources[1], lane))
      throw engine::Trap{"unknown-instruction", "a copy of part of an element is not supported", lane};
  }
}

/// `size` is the bytes to read, or a predicate that says to read none.
Ref load_or_zero(Lowering& lowering, const Access& load, Ref address, const Term& size) {
  const Symbol* symbol = lowering.find(size.name);
  const Ref zero = lowering.constant(0);
  Ref skips;
  if (symbol != nullptr && symbol->kind == Symbol::Kind::predicate) {
    skips = lowering.read(size, predicate_type);
  } else {
    lowering.exchange(check_whole_or_none, {lowering.read(size, word_type), lowering.constant(load.bytes)},
                      0);
    skips = lowering.apply(basic::equal, {lowering.read(size, word_type), zero});
  }
  const Ref loaded = lowering.load_unless(skips, load, address);
  std::vector<Ref> words;
  words.reserve(load.bytes / 4);
  for (u32 word = 0; word < load.bytes / 4; ++word)
    words.push_back(lowering.apply(basic::select, {{loaded.index, word}, zero, skips}));
  return lowering.join(words, 1);
}

/// The copy is done at once, so its commit and its wait have nothing to do.
void lower_async_copy(Lowering& lowering, Statement& statement) {
  statement.take("async");
  if (statement.take_one_of({"commit_group", "wait_group", "wait_all"}))
    return lower_hint(lowering, statement);
  if (take_space(statement) != StateSpace::shared || !statement.take("global")) unsupported_type();
  const size_t operands = statement.operands.size() - statement.has("L2::cache_hint");
  skip_cache_policy(statement);
  auto [store, target] = resolve(lowering, StateSpace::shared, statement.operand(0));
  auto [load, source] = resolve(lowering, StateSpace::global, statement.operand(1));
  take_ordering(statement, load);
  const u64 bytes = statement.term(2).literal.bits;
  if (bytes != 4 && bytes != 8 && bytes != 16) throw Unsupported{"it must copy 4, 8 or 16 bytes"};
  load.bytes = store.bytes = bytes;
  store.direction = Direction::write;
  lowering.access(store, target,
                  operands == 3 ? lowering.access(load, source)
                                : load_or_zero(lowering, load, source, statement.term(3)));
}

}  // namespace

void add_memory_rules(Rules& rules) {
  rules["ld"] = rules["ldu"] = rules["st"] = lower_transfer;
  rules["atom"] = rules["red"] = lower_atomic;
  rules["cp"] = lower_async_copy;
  rules["cvta"] = lower_convert_address;
  rules["isspacep"] = lower_test_space;
  // Every access takes effect at once and in order, so a fence has nothing to do.
  for (const char* name : {"membar", "fence", "prefetch", "prefetchu", "applypriority", "discard",
                           "createpolicy", "pmevent", "griddepcontrol", "nanosleep"})
    rules[name] = lower_hint;
}

}  // namespace wavegrind::isa::ptx
