#include "engine/builder.h"

#include <algorithm>
#include <bit>

#include "engine/control.h"
#include "engine/image/access.h"
#include "engine/lanes/integer.h"
#include "engine/memory/handlers.h"
#include "support/error.h"

namespace wavegrind::engine {
namespace {

constexpr u32 unplaced = ~0U;
constexpr u32 host_line = 64;
constexpr u32 max_wave_bytes = 16 << 20;

using Kind = OpForm::Kind;

u32 words_of(OperandType type) { return type.is_flag() ? sizeof(LaneMask) / 4 : type.words(); }

Handler handler_of(const OpForm& form, Simd simd) {
  const Operation& operation = *form.operation;
  return operation.scalar ? operation.scalar : operation.vector[form.scalars][static_cast<int>(simd)];
}

void note(std::vector<Effects::Extent>& extents, Value value, u32 words) {
  if (value) extents.push_back({value.offset, words * value.pitch});
}

}  // namespace

Builder::Builder(u32 wave_size, Simd simd, FloatModes float_modes) {
  program_.wave_size = wave_size;
  program_.simd = simd;
  program_.float_modes = float_modes;
  program_.wave_bytes = sizeof(Wave);
}

u32 Builder::allocate(u32 bytes, u32 alignment) {
  const u64 offset = round_up(program_.wave_bytes, alignment);
  if (offset + bytes > max_wave_bytes)
    throw InputError("the kernel needs more than 16 MiB of registers a wave");
  program_.wave_bytes = offset + bytes;
  return offset;
}

Value Builder::scalar_registers(u32 words) {
  const u32 bytes = round_up(4 * words, 8);
  if (scalar_cursor_ + bytes > scalar_end_) {
    const u32 pool = round_up(bytes, host_line);
    scalar_cursor_ = allocate(pool, host_line);
    scalar_end_ = scalar_cursor_ + pool;
  }
  return {std::exchange(scalar_cursor_, scalar_cursor_ + bytes), 4};
}

Value Builder::vector_registers(u32 words) {
  const u32 pitch = 4 * wave_size();
  return {allocate(words * pitch, host_line), pitch};
}

Value Builder::constant(u64 bits) {
  Value& value = constants_[bits];
  if (!value) {
    value = scalar_registers(2);
    program_.constants.emplace_back(value.offset, static_cast<u32>(bits));
    program_.constants.emplace_back(value.word(1).offset, bits >> 32);
  }
  return value;
}

Value Builder::constant_vector(std::span<const u32> words) {
  Value& value = constant_vectors_[{words.begin(), words.end()}];
  if (!value) {
    value = vector_registers(1);
    for (u32 lane = 0; lane < std::min<size_t>(words.size(), wave_size()); ++lane) {
      program_.constants.emplace_back(value.offset + 4 * lane, words[lane]);
    }
  }
  return value;
}

Value Builder::temporary(Temporaries& pool, u32 words, Value (Builder::*fresh)(u32)) {
  const auto found = pool.free.find(words);
  if (found != pool.free.end()) return pool.taken.insert(pool.free.extract(found))->second;
  return pool.taken.emplace(words, (this->*fresh)(words))->second;
}

Value Builder::scalar_temporary(u32 words) {
  return temporary(scalar_temporaries_, std::max(words, 2U), &Builder::scalar_registers);
}

Value Builder::vector_temporary(u32 words) {
  return temporary(vector_temporaries_, words, &Builder::vector_registers);
}

Value Builder::as_vector(Value value, u32 words) {
  if (!value.is_scalar()) return value;
  const Value vector = vector_temporary(words);
  copy(vector, value, words, built_in::all_lanes);
  return vector;
}

void Builder::begin_instruction(bool uses_lanes, std::optional<u64> address) {
  for (Temporaries* pool : {&scalar_temporaries_, &vector_temporaries_}) pool->free.merge(pool->taken);
  effects_.reads.clear();
  effects_.writes.clear();
  effects_.incomplete = false;
  effects_.wait.reset();
  const u32 index = program_.instructions.size();
  const bool starts_segment = segment_over_ || (exec_changed_ && uses_lanes);
  program_.instructions.push_back({static_cast<u32>(program_.ops.size()), starts_segment});
  if (address) program_.instruction_at_address[*address] = index;
  if (starts_segment) {
    segment_op_ = program_.ops.size();
    add(control::count_segment(simd()), {Kind::count}).sources[0] = index;
    segment_over_ = exec_changed_ = false;
  }
  ++program_.ops[segment_op_].sources[1];
}

u32 Builder::current_instruction() const { return std::max<size_t>(program_.instructions.size(), 1) - 1; }

Op& Builder::add(Handler handler, OpForm form) {
  program_.forms.push_back(form);
  return program_.ops.emplace_back(Op{.run = handler, .lanes = wave_size()});
}

void Builder::note_write(Value target, u32 words) {
  note(effects_.writes, target, words);
  if (target == built_in::exec || target == built_in::exec.word(1)) exec_changed_ = true;
}

void Builder::add_operation(const Operation& operation, u8 scalars, const Operands& operands) {
  const OpForm form{.kind = Kind::lane_function, .scalars = scalars, .operation = &operation};
  Op& op = add(handler_of(form, simd()), form);
  std::ranges::transform(operands.sources, op.sources.begin(), &Value::offset);
  op.result = operands.result.offset;
  op.flag = operands.flag.offset;
  op.mask = operands.mask.offset;
  for (size_t i = 0; i < op.sources.size() && operation.sources[i]; ++i)
    note(effects_.reads, operands.sources[i], words_of(operation.sources[i]));
  if (operation.result) note_write(operands.result, words_of(operation.result));
  if (operation.has_flag) note_write(operands.flag, sizeof(LaneMask) / 4);
}

void Builder::emit(const Operation& operation, const Operands& operands) {
  Operands bound = operands;
  if (operation.has_flag && !bound.flag) bound.flag = scalar_temporary(2);
  // A wrong kind of operand would reach outside the wave's block.
  const bool is_scalar = operation.scalar != nullptr;
  bool fits = !operation.result || (is_scalar ? bound.result.is_scalar() : bound.result.is_vector());
  fits &= !operation.has_flag || bound.flag.is_scalar();
  for (size_t i = 0; i < bound.sources.size() && operation.sources[i]; ++i) {
    const Value source = bound.sources[i];
    fits &= is_scalar || operation.sources[i].is_flag() ? source.is_scalar() : static_cast<bool>(source);
  }
  if (!fits) return trap("unknown-instruction", "its operands are not of the kinds that the operation takes");
  if (is_scalar) return add_operation(operation, 0, bound);
  emit_vector(operation, bound);
}

void Builder::emit_vector(const Operation& operation, Operands operands) {
  unsigned scalars = 0;
  for (size_t i = 0; i < operands.sources.size() && operation.sources[i]; ++i) {
    if (!operation.sources[i].is_flag() && operands.sources[i].is_scalar()) scalars |= 1U << i;
  }
  // The variant that takes the most of them as they are; the rest are copied to every lane.
  unsigned variant = 0;
  for (unsigned set = 1; set < operation.vector.size(); ++set) {
    const bool usable = operation.vector[set][0] != nullptr && (set & ~scalars) == 0;
    if (usable && std::popcount(set) > std::popcount(variant)) variant = set;
  }
  for (size_t i = 0; i < operands.sources.size(); ++i) {
    if (((scalars & ~variant) >> i & 1) == 0) continue;
    operands.sources[i] = as_vector(operands.sources[i], operation.sources[i].words());
  }
  add_operation(operation, variant, operands);
}

void Builder::copy(Value target, Value source, u32 words, Value mask) {
  const Operation& one =
      target.is_scalar() ? scalar_op<lanes::identity<u32>> : hot_vector_op<lanes::identity<u32>, 1>;
  const Operation& two =
      target.is_scalar() ? scalar_op<lanes::identity<Words>> : hot_vector_op<lanes::identity<Words>, 1>;
  for (u32 word = 0; word < words; word += 2) {
    emit(words - word >= 2 ? two : one,
         {.result = target.word(word), .sources = {source.word(word)}, .mask = mask});
  }
}

void Builder::local_id(Value target, u32 dimension) {
  Op& op = add(control::local_id(simd()));
  op.sources[0] = dimension;
  op.result = target.offset;
}

void Builder::packed_local_id(Value target) { local_id(target, 3); }

void Builder::memory(const MemoryInstruction& instruction) {
  MemoryInstruction bound = instruction;
  const u32 words = divide_up(bound.bytes, 4);
  bound.offset = as_vector(bound.offset, bound.wide_offset ? 2 : 1);
  bound.data = as_vector(bound.data, words);
  bound.data2 = as_vector(bound.data2, words);
  if (bound.result.is_scalar() || bound.base.is_vector()) {
    return trap("unknown-instruction", "its operands are not of the kinds that a memory access takes");
  }
  note(effects_.reads, bound.base, bound.space == Space::local || bound.space == Space::scratch ? 1 : 2);
  note(effects_.reads, bound.offset, bound.wide_offset ? 2 : 1);
  for (const Value data : {bound.data, bound.data2}) note(effects_.reads, data, words);
  note(effects_.writes, bound.result, words);
  program_.has_ordered_accesses |= memory::is_ordered(bound);
  add(memory::vector_handler(bound, wave_size(), simd())).sources[0] = program_.memory_instructions.size();
  program_.memory_instructions.push_back({bound, current_instruction()});
}

void Builder::scalar_load(const ScalarLoad& load) {
  add(memory::scalar_handler).sources[0] = program_.scalar_loads.size();
  program_.scalar_loads.push_back({load, current_instruction()});
  note(effects_.reads, load.base, 2);
  for (const Value word : {load.offset, load.limit}) note(effects_.reads, word, 1);
  note_write(load.result, divide_up(load.bytes, 4));
}

void Builder::image(const image::Instruction& instruction) {
  custom(image::make_operation(instruction, current_instruction(), wave_size(), simd()));
  for (const Value component : instruction.components)
    note(instruction.action == image::Action::store ? effects_.reads : effects_.writes, component, 1);
}

void Builder::custom(CustomOperation operation, bool writes_exec) {
  add(control::custom).sources[0] = program_.custom_operations.size();
  program_.custom_operations.push_back({std::move(operation), current_instruction()});
  exec_changed_ |= writes_exec;
  effects_.incomplete = true;
}

Label Builder::new_label() {
  label_ops_.push_back(unplaced);
  return {static_cast<u32>(label_ops_.size() - 1)};
}

void Builder::place(Label label) {
  label_ops_[label.index] = program_.ops.size();
  segment_over_ = true;
}

void Builder::add_jump(Handler handler, OpForm form, Label target, Value condition) {
  add(handler, form).sources = {target.index, condition.offset};
  segment_over_ = true;
}

void Builder::jump(Label target) { add_jump(control::jump, {Kind::jump}, target, {}); }

void Builder::jump_if(Value condition, u32 words, bool nonzero, Label target) {
  add_jump(control::jump_if(words, nonzero),
           {.kind = Kind::jump, .condition_words = static_cast<u8>(words), .if_nonzero = nonzero}, target,
           condition);
}

void Builder::jump_to_address(Value address) {
  add(control::jump_to_address).sources = {current_instruction(), address.offset};
  segment_over_ = true;
}

void Builder::wait(const Wait& wait) {
  effects_.wait = wait;
  add(control::wait, {Kind::wait}).sources = {current_instruction(), wait.vector_memory, wait.local_memory,
                                              wait.scalar_loads};
}

void Builder::barrier() {
  program_.barriers.push_back(current_instruction());
  add(control::barrier);
}

void Builder::end_turn() { add(control::end_turn); }

void Builder::end_wave() {
  add(control::end_wave);
  segment_over_ = true;
}

void Builder::trap(std::string rule, std::string message) {
  custom([stop = Trap{std::move(rule), std::move(message)}](Wave&, Worker&) { throw Trap(stop); });
}

// Before gfx9, every vector add writes its carry.
void Builder::drop_unread_flags() {
  std::vector<Op>& ops = program_.ops;
  std::optional<size_t> unread;
  for (size_t index = 0; index < ops.size(); ++index) {
    const Op& op = ops[index];
    const Operation* operation = program_.forms[index].operation;
    const auto is_unread = [&](u32 offset) { return offset - (ops[*unread].flag - 4) <= 8; };
    if (unread && (!operation || is_unread(op.mask) || std::ranges::any_of(op.sources, is_unread)))
      unread.reset();
    if (!operation || operation->scalar || !operation->has_flag) continue;
    if (unread && ops[*unread].flag == op.flag) {
      OpForm& form = program_.forms[*unread];
      form.operation = form.operation->without_flag;
      ops[*unread].run = handler_of(form, simd());
    }
    unread = operation->without_flag ? std::optional(index) : std::nullopt;
  }
}

Program Builder::finish() && {
  trap("out-of-bounds", "the wave ran past the end of the code");
  drop_unread_flags();
  const u32 end = program_.ops.size() - 1;
  for (u32 index = 0; index < end; ++index) {
    if (program_.forms[index].kind != Kind::jump) continue;
    u32& target = program_.ops[index].sources[0];
    target = std::min(label_ops_[target], end) - index;
  }
  // An odd number of host lines, so that the same register of successive waves falls in different sets.
  program_.wave_bytes = (divide_up(program_.wave_bytes, host_line) | 1) * host_line;
  return std::move(program_);
}

}  // namespace wavegrind::engine
