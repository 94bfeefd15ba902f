#include "engine/native/stretch.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "engine/native/ir_table.h"

namespace wavegrind::engine::native {
namespace {

static_assert(slice_lanes == 16);
constexpr std::string_view slice = "<16 x i32>";
constexpr std::string_view truth = "<16 x i1>";

/// The entries, each of `size` bytes from its key, that overlap a range.
auto overlapping(auto& entries, u32 size, u32 offset, u32 bytes) {
  return std::ranges::subrange(entries.lower_bound(std::max(offset + 1, size) - size),
                               entries.lower_bound(offset + bytes));
}

}  // namespace

bool uses_floats(const Operation& operation) {
  const auto [low, high, flag] = find_ir(operation.ir);
  return std::ranges::any_of(std::array{low, high, flag}, [](const char* part) {
    const std::string_view text = part != nullptr ? part : "";
    return text.contains("float") || text.contains("double") || text.contains("half");
  });
}

// LLVM takes the float mode to be the default one. A fence on each side of a float operation keeps it from
// being folded, merged with its neighbours or moved past a change of mode.
std::string stretch_support(Simd simd) {
  const std::string both = R"(
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.full"}}
attributes #1 = { nounwind willreturn memory(inaccessiblemem: readwrite) }
define internal i32 @fence(i32 %word) {
  %same = call i32 asm sideeffect "", "=r,0"(i32 %word) #1
  ret i32 %same
}
define internal <16 x i32> @fence_slice(<16 x i32> %words) {)";
  if (simd == Simd::avx512)
    return both + R"(
  %same = call <16 x i32> asm sideeffect "", "=v,0"(<16 x i32> %words) #1
  ret <16 x i32> %same
}
)";
  return both + R"(
  %low = call <8 x i32> @llvm.vector.extract.v8i32.v16i32(<16 x i32> %words, i64 0)
  %high = call <8 x i32> @llvm.vector.extract.v8i32.v16i32(<16 x i32> %words, i64 8)
  %same_low = call <8 x i32> asm sideeffect "", "=x,0"(<8 x i32> %low) #1
  %same_high = call <8 x i32> asm sideeffect "", "=x,0"(<8 x i32> %high) #1
  %half = call <16 x i32> @llvm.vector.insert.v16i32.v8i32(<16 x i32> poison, <8 x i32> %same_low, i64 0)
  %same = call <16 x i32> @llvm.vector.insert.v16i32.v8i32(<16 x i32> %half, <8 x i32> %same_high, i64 8)
  ret <16 x i32> %same
}
)";
}

Stretch::Stretch(const Program& program, Library& library, Writer& out)
    : lanes_(program.wave_size),
      simd_(program.simd),
      constants_(program.constants.begin(), program.constants.end()),
      library_(library),
      out_(out) {}

void Stretch::add(const Op& op, const OpForm& form) {
  form.operation->scalar != nullptr ? add_scalar(op, *form.operation) : add_vector(op, form);
}

void Stretch::add_scalar(const Op& op, const Operation& operation) {
  Sources sources;
  for (size_t i = 0; i < sources.size() && operation.sources[i]; ++i)
    sources[i] = load_words(op.sources[i], operation.sources[i]);
  const auto [value, flag] = call(out_, operation, sources);
  if (operation.result.words() == 2) {
    const Term low = out_.value("zext i32 {} to i64", value[0]);
    const Term high = out_.value("shl i64 {}, 32", out_.value("zext i32 {} to i64", value[1]));
    store_scalar(op.result, 64, out_.value("or i64 {}, {}", low, high));
  } else if (operation.result) {
    store_scalar(op.result, 32, value[0]);
  }
  if (operation.has_flag) store_scalar(op.flag, 32, flag);
}

void Stretch::add_vector(const Op& op, const OpForm& form) {
  const Operation& operation = *form.operation;
  const size_t count = std::ranges::count_if(operation.sources, &OperandType::operator bool);
  const auto is_scalar = [&](size_t source) { return (form.scalars >> source & 1) != 0; };
  Sources sources;
  // First all that may close the stretch.
  for (size_t i = 0; i < count; ++i) {
    if (is_scalar(i)) sources[i] = load_words(op.sources[i], operation.sources[i]);
    if (operation.sources[i].is_flag()) settle_mask(op.sources[i]);
  }
  settle_mask(op.mask);
  if (operation.has_flag) settle_mask(op.flag);
  is_open_ = true;

  const Term mask = op.mask == built_in::all_lanes.offset ? "" : read_mask(op.mask);
  const u32 pitch = 4 * lanes_;
  for (size_t i = 0; i < count; ++i) {
    const OperandType type = operation.sources[i];
    if (type.is_flag()) {
      sources[i][0] = body_.value("zext {} {} to {}", truth, read_mask(op.sources[i]), slice);
    } else if (is_scalar(i)) {
      sources[i] = broadcast(sources[i]);
    } else {
      for (u32 word = 0; word < type.words(); ++word)
        sources[i][word] = read_row(op.sources[i] + word * pitch, mask);
    }
  }
  const auto [value, flag] = call(body_, operation, sources);
  for (u32 word = 0; operation.result && word < operation.result.words(); ++word)
    write_row(op.result + word * pitch, mask, value[word]);
  if (!operation.has_flag) return;
  const Term lanes = body_.value("icmp ne {} {}, zeroinitializer", slice, flag);
  Mask flags{lanes, body_.value("bitcast {} {} to i16", truth, lanes), true};
  if (!mask.empty()) {
    flags.lanes = body_.value("and {} {}, {}", truth, lanes, mask);
    flags.bits = body_.value("and i16 {}, {}", flags.bits, masks_.at(op.mask).bits);
  }
  forget_masks(op.flag, lanes_ / 8);
  masks_[op.flag] = flags;
}

Stretch::Outcome Stretch::call(Writer& writer, const Operation& operation, const Sources& sources) {
  const bool is_scalar = operation.scalar != nullptr;
  const std::string_view type = is_scalar ? "i32" : slice;
  const auto fence = [&, is_needed = uses_floats(operation)](const Term& word) {
    if (!is_needed) return word;
    return writer.value("call {0} @fence{1}({0} {2}) alwaysinline", type, is_scalar ? "" : "_slice", word);
  };
  std::string arguments;
  for (const Term& word : sources | std::views::join)
    arguments +=
        fmt::format("{}{} {}", arguments.empty() ? "" : ", ", type, word.empty() ? "poison" : fence(word));
  const auto part = [&](const char* ir) {
    if (ir == nullptr) return Term();
    return fence(writer.value("call {} {}({}) alwaysinline", type, library_.name_of(ir), arguments));
  };
  const Ir ir = find_ir(operation.ir);
  return {{part(ir.low), part(ir.high)}, part(ir.flag)};
}

Term Stretch::load_scalar(u32 offset, u32 bits) {
  const auto low = constants_.find(offset), high = constants_.find(offset + 4);
  if (low != constants_.end() && bits == 32) return std::to_string(low->second);
  if (low != constants_.end() && high != constants_.end())
    return std::to_string(u64{high->second} << 32 | low->second);
  settle(offset, bits / 8);
  return out_.value("load i{}, ptr {}, align 4", bits, out_.address("%wave", offset));
}

Stretch::Words Stretch::load_words(u32 offset, OperandType type) {
  const Term whole = load_scalar(offset, 32 * type.words());
  if (type.words() == 1) return {whole};
  return {out_.value("trunc i64 {} to i32", whole),
          out_.value("trunc i64 {} to i32", out_.value("lshr i64 {}, 32", whole))};
}

Stretch::Words Stretch::broadcast(const Words& words) {
  Words slices;
  for (size_t i = 0; i < words.size() && !words[i].empty(); ++i) {
    slices[i] = words[i][0] != '%'
                    ? fmt::format("splat (i32 {})", words[i])
                    : body_.value("shufflevector {0} {1}, {0} poison, {0} zeroinitializer", slice,
                                  body_.value("insertelement {} poison, i32 {}, i64 0", slice, words[i]));
  }
  return slices;
}

void Stretch::store_scalar(u32 offset, u32 bits, const Term& value) {
  settle(offset, bits / 8);
  forget_masks(offset, bits / 8);
  out_.line("store i{} {}, ptr {}, align 4", bits, value, out_.address("%wave", offset));
}

// A scalar may be one lane of a vector register.
void Stretch::settle(u32 offset, u32 bytes) {
  const auto masks = overlapping(masks_, lanes_ / 8, offset, bytes) | std::views::values;
  if (std::ranges::any_of(masks, &Mask::changed) || !overlapping(rows_, 4 * lanes_, offset, bytes).empty())
    close();
}

void Stretch::settle_mask(u32 offset) {
  if (!masks_.contains(offset)) settle(offset, lanes_ / 8);
}

void Stretch::forget_masks(u32 offset, u32 bytes) {
  const auto stale = overlapping(masks_, lanes_ / 8, offset, bytes);
  masks_.erase(stale.begin(), stale.end());
}

Term Stretch::read_mask(u32 offset) {
  if (const auto known = masks_.find(offset); known != masks_.end()) return known->second.lanes;
  const Term shifted = body_.value("lshr i{} {}, {}", lanes_, load_scalar(offset, lanes_), in_loop("lane"));
  const Term bits = body_.value("trunc i{} {} to i16", lanes_, shifted);
  if (simd_ == Simd::avx512)
    return (masks_[offset] = {body_.value("bitcast i16 {} to {}", bits, truth), bits}).lanes;
  // For AVX2, LLVM makes some 60 instructions of that cast.
  const auto lane_bit = [](u32 lane) { return 1U << lane; };
  const Term own =
      body_.value("and {} {}, <i32 {}>", slice, broadcast({body_.value("zext i16 {} to i32", bits)})[0],
                  fmt::join(std::views::iota(0U, slice_lanes) | std::views::transform(lane_bit), ", i32 "));
  return (masks_[offset] = {body_.value("icmp ne {} {}, zeroinitializer", slice, own), bits}).lanes;
}

Term Stretch::load_row(u32 offset) {
  return body_.value("load {}, ptr {}, align 64", slice, body_.address(in_loop("slice"), offset));
}

// Operations under one mask pass on their values as they are, and only the last is blended with the rest.
Term Stretch::read_row(u32 offset, const Term& mask) {
  Row& row = rows_[offset];
  if (row.value.empty()) row.value = load_row(offset);
  if (row.mask.empty() || row.mask == mask) return row.value;
  const Term rest = row.rest.empty() ? load_row(offset) : row.rest;
  row = {.value = body_.value("select {0} {2}, {1} {3}, {1} {4}", truth, slice, row.mask, row.value, rest),
         .changed = true};
  return row.value;
}

void Stretch::write_row(u32 offset, const Term& mask, const Term& value) {
  Row& row = rows_[offset];
  const bool covers_last = mask.empty() || mask == row.mask || !row.changed;
  row = {value, mask, covers_last ? row.rest : read_row(offset, ""), true};
}

void Stretch::close() {
  if (!std::exchange(is_open_, false)) return;
  for (const auto& [offset, row] : rows_) {
    if (!row.changed) continue;
    const Term whole = read_row(offset, "");
    body_.line("store {} {}, ptr {}, align 64", slice, whole, body_.address(in_loop("slice"), offset));
  }
  const Term lane = in_loop("lane");
  const auto carry = [&](const Term& name, const Term& next) {
    out_.line("{} = phi i{} [0, {}], [{}, {}]", name, lanes_, in_loop("before"), next, in_loop("loop"));
  };
  out_.line("br label %before{0}\nbefore{0}:\nbr label %loop{0}\nloop{0}:", loops_);
  std::vector<std::pair<u32, Term>> flags;
  for (const auto& [offset, mask] : masks_) {
    if (!mask.changed) continue;
    const Term so_far = '%' + out_.new_name();
    const Term placed =
        body_.value("shl i{} {}, {}", lanes_, body_.value("zext i16 {} to i{}", mask.bits, lanes_), lane);
    flags.emplace_back(offset, body_.value("or i{} {}, {}", lanes_, so_far, placed));
    carry(so_far, flags.back().second);
  }
  const Term next = body_.value("add nuw nsw i{} {}, {}", lanes_, lane, slice_lanes);
  carry(lane, next);
  out_.line("{} = getelementptr inbounds i32, ptr %wave, i{} {}", in_loop("slice"), lanes_, lane);
  const Term is_done = body_.value("icmp eq i{} {}, {}", lanes_, next, lanes_);
  out_.line("{0}br i1 {1}, label %after{2}, label %loop{2}, !llvm.loop !{3:d}\nafter{2}:", body_.take(),
            is_done, loops_, unrolls_);
  ++loops_;
  rows_.clear();
  masks_.clear();
  for (const auto& [offset, bits] : flags) store_scalar(offset, lanes_, bits);
}

}  // namespace wavegrind::engine::native
