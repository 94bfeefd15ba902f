#include "bench/workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "api/arguments/image.h"

namespace wavegrind::bench {
namespace {

using api::float_type;
using api::int_type;
using api::Recipe;
using api::uint_type;

constexpr u32 side = 512;
constexpr u32 example_taps = 8000;

Grid rows(u32 items) { return {.global = {side, items / side, 1}, .local = {16, 16, 1}, .dimensions = 2}; }

Recipe stream(u32 items) {
  return {
      line(items),
      {zeros(float_type, items), random(float_type, items, 1), random(float_type, items, 2), value(3.0f)}};
}

/// The table walks a square around the pixel, row by row.
template <u32 Width>
Recipe window(u32 items) {
  constexpr u32 taps = Width * Width;
  std::vector<u32> offsets;
  for (u32 tap = 0; tap < taps; ++tap) offsets.insert(offsets.end(), {tap % Width, tap / Width});
  const auto table =
      std::make_shared<const std::string>(reinterpret_cast<const char*>(offsets.data()), taps * 8);
  return {rows(items),
          {zeros(int_type, items),
           random(int_type, side * side, 1, 256),
           {"", api::BufferRecipe{int_type, table->size(), api::PatternFill{table}}},
           value(taps),
           value(Width / 2),
           value(side)}};
}

Recipe image_window(u32 items) {
  api::BufferRecipe pixels = api::parse_image(fmt::format("{0}x{0}", side), "r32ui", {});
  pixels.fill = api::RandomFill{1};
  return {rows(items), {{"", pixels}, random(int_type, 2 * example_taps, 2, 90), zeros(uint_type, items)}};
}

Recipe hash(u32 items) { return {line(items), {zeros(uint_type, items), value(hash_rounds)}}; }

Recipe matmul(u32 items) {
  return {rows(items),
          {zeros(float_type, items), random(float_type, items, 1), random(float_type, side * side, 2),
           value(side)}};
}

/// Sequences that start below 100,000 stay within 32 bits.
Recipe diverge(u32 items) {
  return {line(items), {zeros(uint_type, items), random(uint_type, items, 1, 100'000)}};
}

Recipe gather(u32 items) {
  constexpr u32 entries = 16 << 20;
  constexpr u32 count = 16;
  return {line(items),
          {zeros(uint_type, items), random(uint_type, entries, 1),
           random(uint_type, u64{items} * count, 2, entries), value(count)}};
}

Recipe forces(u32 items) {
  return {line(items), {zeros(float_type, items), random(float_type, 4 * u64{items}, 1), value(256)}};
}

Recipe histogram(u32 items) {
  return {line(items), {zeros(uint_type, items), random(api::uchar_type, 16 * u64{items}, 1), value(16)}};
}

Recipe scan(u32 items) { return {line(items), {zeros(uint_type, items), random(uint_type, items, 1)}}; }

Recipe median(u32 items) {
  return {line(items), {zeros(uint_type, items), random(uint_type, items + 25, 1), value(25)}};
}

Recipe power(u32 items) {
  return {line(items), {zeros(uint_type, items), random(uint_type, items, 1), value(4'294'967'291U)}};
}

Recipe depth(u32 items) {
  return {line(items),
          {zeros(uint_type, 1 << 16), random(uint_type, items, 1, 1 << 16), random(uint_type, items, 2)}};
}

}  // namespace

std::vector<Workload> main_workloads() {
  return {
      {"stream", {"stream"}, 1 << 24, 1 << 20, stream},
      {"window", {"window"}, side * side, side * 16, window<17>},
      {"hash", {"hash"}, 1 << 19, 1 << 10, hash},
      {"matmul", {"matmul"}, side * side * 2, side * 16, matmul},
      {"diverge", {"diverge"}, 1 << 21, 1 << 15, diverge},
      {"gather", {"gather"}, 1 << 20, 1 << 16, gather},
  };
}

std::vector<Workload> untuned_workloads() {
  return {
      {"forces", {"forces"}, 1 << 18, 1 << 12, forces},
      {"histogram", {"histogram"}, 1 << 21, 1 << 15, histogram},
      {"scan", {"scan"}, 1 << 22, 1 << 15, scan},
      {"median", {"median"}, 1 << 17, 1 << 12, median},
      {"power", {"power"}, 1 << 19, 1 << 14, power},
      {"depth", {"depth"}, 1 << 22, 1 << 18, depth},
  };
}

std::vector<Workload> long_workloads() {
  const Kernel example{
      "gather", SOURCE_DIR "/examples/3-gather/constant.cl", {fmt::format("TAPS={}", example_taps)}};
  return {{"wide-window", {"window"}, side * side, 0, window<90>},
          {"image-window", example, side * side, 0, image_window}};
}

void check_same_output(const Recipe& recipe, const api::LaunchData& ours, const api::LaunchData& theirs,
                       std::string_view peer) {
  const size_t position =
      std::ranges::find_if(recipe.arguments,
                           [](const api::ArgumentRecipe& each) {
                             return each.buffer() != nullptr &&
                                    std::holds_alternative<api::ZeroFill>(each.buffer()->fill);
                           }) -
      recipe.arguments.begin();
  const api::BufferRecipe& output = *recipe.arguments.at(position).buffer();
  const auto* mine = reinterpret_cast<const u32*>(ours.buffer(position).data());
  const auto* other = reinterpret_cast<const u32*>(theirs.buffer(position).data());
  for (u64 index = 0; index < output.count(); ++index) {
    if (mine[index] == other[index]) continue;
    if (output.type.is_real() &&
        std::abs(std::bit_cast<f32>(mine[index]) / std::bit_cast<f32>(other[index]) - 1) < 1e-5)
      continue;
    throw std::runtime_error(fmt::format("output {} is {}, but {} gives {}", index,
                                         api::format_scalar(mine[index], output.type), peer,
                                         api::format_scalar(other[index], output.type)));
  }
}

}  // namespace wavegrind::bench
