#include "isa/amdgcn/modifiers.h"

#include "isa/amdgcn/lanes/float.h"

namespace wavegrind::isa::amdgcn {
namespace {

using namespace lanes;
using engine::hot_vector_op;
using engine::vector_op;

WAVEGRIND_INLINE u32 clear_and_flip(u32 word, u32 clear, u32 flip) { return (word & ~clear) ^ flip; }

WAVEGRIND_INLINE u64 clear_and_flip_high(u64 pair, u32 clear, u32 flip) {
  return u64{clear_and_flip(pair >> 32, clear, flip)} << 32 | static_cast<u32>(pair);
}

template <class T>
WAVEGRIND_INLINE u32 place_part(T value, u32 offset, u32 bits) {
  return shift_left(extract_field(value, 0, bits), offset);
}

template <class T>
WAVEGRIND_INLINE u32 replace_part(u32 word, T value, u32 offset) {
  return bit_select(shift_left<u32>(T(-1), offset), shift_left<u32>(value, offset), word);
}

/// The hardware ignores the modifier in IEEE mode, and where denormal results are kept.
template <class T>
WAVEGRIND_INLINE T scaled_output(T value, i32 exponent, u32 mode_bits) {
  const Mode mode{mode_bits};
  const bool applies = !mode.ieee() && mode.flushes_results(sizeof(T) == 4);
  const T scaled = float_add(float_multiply(value, power_of_two<T>(exponent)), T(0));
  return float_from<T>(applies ? bits_of(scaled) : bits_of(value));
}

const Operation& by_width(u32 bits, const Operation& half, const Operation& single, const Operation& wide) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): operations are constants of the program.
  return bits == 16 ? half : bits == 32 ? single : wide;
}

}  // namespace

std::optional<Part> take_part(Emitter& emitter, std::string_view name) {
  constexpr std::pair<std::string_view, Part> parts[] = {
      {"DWORD", {}},      {"WORD_0", low_half}, {"WORD_1", high_half}, {"BYTE_0", {0, 8}},
      {"BYTE_1", {8, 8}}, {"BYTE_2", {16, 8}},  {"BYTE_3", {24, 8}}};
  const auto text = emitter.take_modifier(name);
  if (!text) return {};
  for (const auto& [part_name, part] : parts)
    if (part_name == *text) return part;
  throw Unsupported{"it selects an unknown part of a register"};
}

Rest take_rest(Emitter& emitter) {
  const std::string_view text = emitter.take_modifier("dst_unused").value_or("UNUSED_PRESERVE");
  if (text == "UNUSED_PAD") return Rest::cleared;
  if (text == "UNUSED_SEXT") return Rest::sign_extended;
  if (text == "UNUSED_PRESERVE") return Rest::kept;
  throw Unsupported{"its `dst_unused` is unknown"};
}

Input read_part(Emitter& emitter, const Input& input, Part part, bool sign_extend) {
  if (part.bits == 32) return input;
  return sign_extend ? emitter.transform<extract_field<i32>>(input, part.offset, part.bits)
                     : emitter.transform<extract_field<u32>>(input, part.offset, part.bits);
}

void write_part(Emitter& emitter, Value target, Value source, Part part, Rest rest, Value mask) {
  engine::Builder& builder = emitter.builder;
  const Value offset = builder.constant(part.offset);
  if (rest == Rest::kept) {
    builder.emit(part.bits == 8 ? hot_vector_op<replace_part<u8>, 4> : hot_vector_op<replace_part<u16>, 4>,
                 {.result = target, .sources = {target, source, offset}, .mask = mask});
  } else {
    builder.emit(rest == Rest::cleared ? hot_vector_op<place_part<u32>, 6> : vector_op<place_part<i32>>,
                 {.result = target, .sources = {source, offset, builder.constant(part.bits)}, .mask = mask});
  }
}

Input change_bits(Emitter& emitter, const Input& input, u32 clear, u32 flip) {
  return clear == 0 && flip == 0 ? input : emitter.transform<clear_and_flip>(input, clear, flip);
}

Input apply_signs(Emitter& emitter, const Input& input, const Operand& operand, u32 bits) {
  if (!operand.absolute && !operand.negate) return input;
  const u32 sign = 1U << (bits - 1) % 32;
  const u32 clear = operand.absolute ? sign : 0;
  const u32 flip = operand.negate ? sign : 0;
  return bits == 64 ? emitter.transform<clear_and_flip_high>(input, clear, flip)
                    : change_bits(emitter, input, clear, flip);
}

i32 take_output_scale(Emitter& emitter) {
  const i64 factor = emitter.take_number("mul").value_or(1);
  const i64 divisor = emitter.take_number("div").value_or(1);
  return std::countr_zero(static_cast<u32>(factor)) - std::countr_zero(static_cast<u32>(divisor));
}

Value scale_output(Emitter& emitter, Value value, u32 bits, i32 exponent) {
  return emitter.compute(
      by_width(bits, vector_op<scaled_output<f16>>, vector_op<scaled_output<f32>>,
               vector_op<scaled_output<f64>>),
      {value, emitter.builder.constant(static_cast<u32>(exponent)), emitter.registers.mode});
}

Value clamp_output(Emitter& emitter, Value value, u32 bits) {
  return emitter.compute(by_width(bits, vector_op<clamped_output<f16>>, hot_vector_op<clamped_output<f32>, 2>,
                                  vector_op<clamped_output<f64>>),
                         {value, emitter.registers.mode});
}

}  // namespace wavegrind::isa::amdgcn
