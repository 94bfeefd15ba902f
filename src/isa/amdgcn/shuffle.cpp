#include "isa/amdgcn/shuffle.h"

#include <bit>

#include "engine/lanes/bits.h"

namespace wavegrind::isa::amdgcn {
namespace {

constexpr i32 row_lanes = 16;
constexpr i32 none = -1;

using Pattern = i32 (*)(i32 lane, i32 argument);

constexpr i32 in_row(i32 lane, i32 position) {
  return position >= 0 && position < row_lanes ? lane - lane % row_lanes + position : none;
}

constexpr i32 in_quad(i32 lane, i32 selects) { return (lane & ~3) | (selects >> 2 * (lane & 3) & 3); }

/// Lane 15 of each row goes to the next row, or lane 31 to the two rows after it.
constexpr i32 row_broadcast(i32 lane, i32 source) {
  return lane <= source ? none : source == 15 ? lane - lane % row_lanes - 1 : source;
}

constexpr std::pair<std::string_view, Pattern> dpp_patterns[] = {
    {"quad_perm", in_quad},
    {"row_shl", [](i32 lane, i32 count) { return in_row(lane, lane % row_lanes + count); }},
    {"row_shr", [](i32 lane, i32 count) { return in_row(lane, lane % row_lanes - count); }},
    {"row_ror", [](i32 lane, i32 count) { return in_row(lane, (lane - count) & 15); }},
    {"wave_shl", [](i32 lane, i32 count) { return lane + count; }},
    {"wave_shr", [](i32 lane, i32 count) { return lane - count; }},
    {"wave_rol", [](i32 lane, i32 count) { return (lane + count) & 63; }},
    {"wave_ror", [](i32 lane, i32 count) { return (lane - count) & 63; }},
    {"row_mirror", [](i32 lane, i32 /*argument*/) { return lane ^ 15; }},
    {"row_half_mirror", [](i32 lane, i32 /*argument*/) { return lane ^ 7; }},
    {"row_bcast", row_broadcast},
    {"row_newbcast", in_row},
    {"row_share", in_row},
    {"row_xmask", [](i32 lane, i32 flips) { return lane ^ (flips & 15); }},
};

Shuffle tabulate(const Emitter& emitter, Pattern pattern, i32 argument) {
  Shuffle shuffle;
  for (u32 lane = 0; lane < max_lanes; ++lane) {
    const u32 source = pattern(lane, argument);
    shuffle.source_lane[lane] = source < emitter.builder.wave_size() ? source : Shuffle::no_lane;
  }
  return shuffle;
}

u16 quad_selects(std::span<const std::string_view> lanes) {
  if (lanes.size() != 4) throw Unsupported{"it needs four lanes"};
  u16 selects = 0;
  for (u32 index = 0; index < 4; ++index) selects |= (require_integer(lanes[index]) & 3) << 2 * index;
  return selects;
}

u16 dpp_argument(std::string_view text) {
  if (const auto list = between(text, "[", "]")) return quad_selects(split_list(*list));
  return text.empty() ? 0 : require_integer(text);
}

constexpr u16 quad_mode = 0x8000;
constexpr u16 rotate_mode = 0xc000;
constexpr u16 fft_mode = 0xe000;

constexpr u16 bit_masks(u32 keep, u32 set, u32 flip) {
  return (keep & 31) | (set & 31) << 5 | (flip & 31) << 10;
}

/// One letter for each bit of the lane's number, the highest first: preserve, invert, 0 or 1.
u16 bit_masks(std::string_view letters) {
  u32 keep = 0, set = 0, flip = 0;
  for (const char letter : letters) {
    keep = keep << 1 | (letter == 'p' || letter == 'i');
    set = set << 1 | (letter == '1');
    flip = flip << 1 | (letter == 'i');
  }
  return bit_masks(keep, set, flip);
}

/// The offset field, from the macro that LLVM prints for it.
u16 swizzle_control(std::string_view text) {
  const auto items = split_list(between(text, "swizzle(", ")").value_or(""));
  if (items.size() < 2) return require_integer(text);
  if (items[0] == "QUAD_PERM") return quad_mode | quad_selects(std::span(items).subspan(1));
  if (items[0] == "BITMASK_PERM") return bit_masks(between(items[1], "\"", "\"").value_or(""));
  const u32 size = require_integer(items[1]);
  if (items[0] == "SWAP") return bit_masks(31, 0, size);
  if (items[0] == "REVERSE") return bit_masks(31, 0, size - 1);
  if (items[0] == "BROADCAST") return bit_masks(32 - size, require_integer(items.back()), 0);
  return require_integer(text);
}

i32 by_bit_masks(i32 lane, i32 control) {
  return (lane & 32) | (((lane & field(control, 0, 5)) | field(control, 5, 5)) ^ field(control, 10, 5));
}

i32 by_rotation(i32 lane, i32 control) {
  const u32 fixed = field(control, 0, 5) | 32;
  const u32 count = field(control, 5, 5);
  const u32 rotated = field(control, 10, 1) != 0 ? lane - count : lane + count;
  return (lane & fixed) | (rotated & ~fixed & 31);
}

i32 by_bit_reversal(i32 lane, i32 control) {
  const u32 fixed = field(control, 0, 5);
  return (lane & (fixed | 32)) | engine::lanes::reverse_bits<u32>(lane) >> 27 >> std::popcount(fixed);
}

std::optional<Shuffle> take_dpp8(Emitter& emitter) {
  const auto text = emitter.take_modifier("dpp8");
  if (!text) return {};
  i32 selects = 0, shift = 0;
  for (const std::string_view lane : split_list(between(*text, "[", "]").value_or("")))
    selects |= (require_integer(lane) & 7) << std::exchange(shift, (shift + 3) % 24);
  return tabulate(
      emitter, [](i32 lane, i32 all) { return (lane & ~7) | (all >> 3 * (lane & 7) & 7); }, selects);
}

std::optional<Shuffle> take_dpp16(Emitter& emitter) {
  const auto rows = emitter.take_number("row_mask");
  if (!rows) return {};
  const u32 banks = emitter.take_number("bank_mask").value_or(15);
  for (const auto& [name, pattern] : dpp_patterns) {
    const auto argument = emitter.take_modifier(name);
    if (!argument) continue;
    Shuffle shuffle = tabulate(emitter, pattern, dpp_argument(*argument));
    shuffle.reads_zero = emitter.take_flag("bound_ctrl");
    shuffle.enabled = 0;
    for (u32 lane = 0; lane < max_lanes; ++lane)
      shuffle.enabled |= LaneMask{field(*rows, lane / row_lanes, 1) & field(banks, lane / 4 % 4, 1)} << lane;
    return shuffle;
  }
  throw Unsupported{"its DPP pattern is not supported"};
}

/// The lanes whose source is among `readable`.
LaneMask with_source(const Shuffle& shuffle, u32 lanes, LaneMask readable) {
  LaneMask found = 0;
  for (u32 lane = 0; lane < lanes; ++lane) {
    const u32 from = shuffle.source_lane[lane];
    if (from != Shuffle::no_lane) found |= (readable >> from & 1) << lane;
  }
  return found;
}

/// `in_range` are the lanes that have a source if all are active.
void run_shuffle(engine::Wave& wave, const Shuffle& shuffle, LaneMask in_range, Value source, u32 words,
                 const Shuffled& result) {
  const u32 lanes = source.pitch / 4;
  const LaneMask all = wave.all_lanes;
  const LaneMask readable = shuffle.reads_inactive ? all : wave.exec;
  for (u32 word = 0; word < words; ++word) {
    std::array<u32, max_lanes + 1> from;
    from[Shuffle::no_lane] = 0;
    std::memcpy(from.data(), wave.words(source.word(word)), 4 * lanes);
    for (LaneMask idle = all & ~readable; idle != 0; idle &= idle - 1) from[std::countr_zero(idle)] = 0;
    u32* const to = wave.words(result.value.word(word));
    for (u32 lane = 0; lane < lanes; ++lane) to[lane] = from[shuffle.source_lane[lane]];
  }
  const LaneMask valid = shuffle.reads_zero ? all
                         : readable == all  ? in_range
                                            : with_source(shuffle, lanes, readable);
  wave.wide(result.mask.offset) = wave.exec & shuffle.enabled & valid;
}

}  // namespace

Shuffle take_swizzle(Emitter& emitter) {
  const u16 control = swizzle_control(emitter.take_modifier("offset").value_or("0"));
  if (emitter.target.generation >= Generation::gfx9 && control >= rotate_mode)
    return tabulate(emitter, control >= fft_mode ? by_bit_reversal : by_rotation, control);
  return tabulate(emitter, control >= quad_mode ? in_quad : by_bit_masks, control);
}

Shuffled emit_shuffle(Emitter& emitter, const Shuffle& shuffle, Value source, u32 words) {
  const Shuffled result{emitter.builder.vector_temporary(words), emitter.builder.scalar_temporary(2)};
  const LaneMask in_range = with_source(shuffle, emitter.builder.wave_size(), ~LaneMask{0});
  emitter.builder.custom([=](engine::Wave& wave, engine::Worker& /*worker*/) {
    run_shuffle(wave, shuffle, in_range, source, words, result);
  });
  return result;
}

Shuffled emit_shuffle(Emitter& emitter, const Shuffle& shuffle, Value source, const ChooseLanes& choose) {
  const Shuffled result{emitter.builder.vector_temporary(), emitter.builder.scalar_temporary(2)};
  emitter.builder.custom([=](engine::Wave& wave, engine::Worker& /*worker*/) {
    Shuffle chosen = shuffle;
    choose(wave, chosen);
    run_shuffle(wave, chosen, wave.all_lanes, source, 1, result);
  });
  return result;
}

Shuffled shuffle_by_dpp(Emitter& emitter, Value source, u32 words) {
  if (!source.is_vector()) return {source, engine::built_in::exec};
  auto dpp = take_dpp16(emitter);
  if (!dpp) dpp = take_dpp8(emitter);
  if (!dpp) return {source, engine::built_in::exec};
  dpp->reads_inactive = emitter.take_flag("fi");
  return emit_shuffle(emitter, *dpp, source, words);
}

}  // namespace wavegrind::isa::amdgcn
