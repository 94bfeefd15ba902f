#include "api/arguments/fill.h"

#include <algorithm>
#include <bit>

#include "api/arguments/repeat.h"
#include "support/large_files.h"

namespace wavegrind::api {
namespace {

template <class Element>
std::span<Element> elements(std::span<std::byte> memory) {
  return {reinterpret_cast<Element*>(memory.data()), memory.size() / sizeof(Element)};
}

template <class Visitor>
void visit_integers(std::span<std::byte> memory, u32 bytes, Visitor visit) {
  switch (bytes) {
    case 1: return visit(elements<u8>(memory));
    case 2: return visit(elements<u16>(memory));
    case 4: return visit(elements<u32>(memory));
    default: return visit(elements<u64>(memory));
  }
}

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr u64 mix(u64 state) {
  state = (state ^ state >> 30) * 0xbf58476d1ce4e5b9;
  state = (state ^ state >> 27) * 0x94d049bb133111eb;
  return state ^ state >> 31;
}

/// Makes each element from its own `Draw` of random bits. One step of the generator serves several.
template <class Draw, class Element, class Shape>
void generate(std::span<Element> out, u64 seed, Shape shape) {
  constexpr size_t draws = 8 / sizeof(Draw);
  u64 state = mix(seed);
  const auto step = [&](Element* first, size_t count) {
    const u64 bits = mix(state += 0x9e3779b97f4a7c15);
    for (size_t i = 0; i < count; ++i) first[i] = shape(static_cast<Draw>(bits >> 8 * sizeof(Draw) * i));
  };
  const size_t whole = out.size() / draws * draws;
  for (size_t i = 0; i < whole; i += draws) step(out.data() + i, draws);
  step(out.data() + whole, out.size() - whole);
}

void fill_random_reals(const RandomFill& fill, Scalar type, std::span<std::byte> memory) {
  const double limit = fill.limit == 0 ? 1 : static_cast<double>(fill.limit);
  if (type == double_type) {
    generate<u64>(elements<f64>(memory), fill.seed,
                  [scale = limit * 0x1p-53](u64 bits) { return static_cast<i64>(bits >> 11) * scale; });
  } else if (type == float_type) {
    generate<u32>(elements<f32>(memory), fill.seed, [scale = static_cast<f32>(limit * 0x1p-24)](u32 bits) {
      return static_cast<f32>(static_cast<i32>(bits >> 8)) * scale;
    });
  } else {
    std::array<u16, 1024> values;
    for (u32 i = 0; i < values.size(); ++i) values[i] = real_bits(limit * i / values.size(), type);
    generate<u16>(elements<u16>(memory), fill.seed, [&](u16 bits) { return values[bits % values.size()]; });
  }
}

void fill_with(const RandomFill& fill, Scalar type, std::span<std::byte> memory) {
  if (type.is_real()) return fill_random_reals(fill, type, memory);
  const u64 mask = low_bits(8 * type.bytes - (type.kind == Scalar::Kind::signed_integer ? 1 : 0));
  visit_integers(memory, type.bytes, [&, limit = fill.limit]<class Element>(std::span<Element> out) {
    if (limit == 0) {
      generate<Element>(out, fill.seed, [=](Element bits) { return bits & mask; });
    } else if constexpr (sizeof(Element) == sizeof(u64)) {
      generate<u64>(out, fill.seed,
                    [=](u64 bits) { return static_cast<unsigned __int128>(bits) * limit >> 64; });
    } else {
      generate<u32>(out, fill.seed, [=](u32 bits) { return bits * limit >> 32; });
    }
  });
}

void fill_with(const RangeFill& fill, Scalar type, std::span<std::byte> memory) {
  const auto count_up = [=]<class Element>(std::span<Element> out, auto start, auto step) {
    for (i64 i = 0; i < std::ssize(out); ++i) out[i] = static_cast<Element>(start + i * step);
  };
  const auto start = std::bit_cast<f64>(fill.start);
  const auto step = std::bit_cast<f64>(fill.step);
  if (type == double_type) return count_up(elements<f64>(memory), start, step);
  if (type == float_type) return count_up(elements<f32>(memory), start, step);
  if (type == half_type) return count_up(elements<_Float16>(memory), start, step);
  visit_integers(memory, type.bytes, [&](auto out) { count_up(out, fill.start, fill.step); });
}

void fill_with(const PatternFill& fill, Scalar /*type*/, std::span<std::byte> memory) {
  fill_with_copies(memory, std::as_bytes(std::span(*fill.bytes)));
}

void fill_with(const FileFill& fill, Scalar type, std::span<std::byte> memory) {
  fill.file->read(fill.offset, memory.size(), memory.data());
  if (!fill.big_endian) return;
  for (; memory.size() >= type.bytes; memory = memory.subspan(type.bytes))
    std::ranges::reverse(memory.first(type.bytes));
}

void fill_with(ZeroFill /*fill*/, Scalar /*type*/, std::span<std::byte> /*memory*/) {}

}  // namespace

void fill_buffer(const BufferRecipe& recipe, std::span<std::byte> memory) {
  memory = memory.first(std::min(memory.size(), recipe.max_filled_bytes));
  if (!memory.empty())
    std::visit([&](const auto& fill) { fill_with(fill, recipe.type, memory); }, recipe.fill);
}

}  // namespace wavegrind::api
