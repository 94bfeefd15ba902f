#include "tuning/output_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/buffer_comparison.h"

namespace wavegrind::tuning {
namespace {

using profile::Agreement;

const api::BufferRecipe* buffer_at(const Outputs& outputs, u32 position) {
  return position < outputs.recipe.arguments.size() ? outputs.recipe.arguments[position].buffer() : nullptr;
}

/// Where the other variant has the first's argument. Variants may have their arguments in another order, or
/// under other names. Past the end if it has none.
u32 counterpart(const api::Recipe& first, u32 position, const api::Recipe& other) {
  const auto find = [](const api::Recipe& recipe, const std::string& name) -> u32 {
    return std::ranges::find(recipe.arguments, name, &api::ArgumentRecipe::name) - recipe.arguments.begin();
  };
  const std::string& name = first.arguments[position].name;
  const u32 named = find(other, name), count = other.arguments.size();
  if (position >= count) return named;
  const std::string& in_its_place = other.arguments[position].name;
  const bool is_renamed = named == count && find(first, in_its_place) == first.arguments.size();
  return in_its_place == name || is_renamed ? position : named;
}

bool has(const std::vector<u32>& positions, u32 position) {
  return std::ranges::count(positions, position) != 0;
}

}  // namespace

profile::OutputVerdict check_outputs(const profile::Ranking& ranking, const Outputs& first,
                                     const Outputs& other) {
  if (ranking.compared && ranking.compared->empty()) return {Agreement::not_compared, "--compare none"};
  bool identical = true, saw_output = false;
  std::string obstacle;
  for (u32 position = 0; position < first.recipe.arguments.size(); ++position) {
    const u32 twin = counterpart(first.recipe, position, other.recipe);
    const api::BufferRecipe *a = buffer_at(first, position), *b = buffer_at(other, twin);
    if (a == nullptr || (ranking.compared && !has(*ranking.compared, position))) continue;
    const api::ArgumentRecipe& argument = first.recipe.arguments[position];
    const bool is_output = ranking.compared || has(first.written, position) || has(other.written, twin);
    if (b == nullptr || a->bytes != b->bytes) {
      if (is_output)
        obstacle = fmt::format("`{}` {}", argument.name,
                               b == nullptr ? "is only in the first" : "has another size than in the first");
      continue;
    }
    // Variants may take their input in different layouts. A sample may have missed a write to the others.
    if (!is_output && !api::start_alike(argument, other.recipe.arguments[twin])) continue;
    const api::OutputComparison found = api::compare_buffer(argument, first.data.buffer(position),
                                                            other.data.buffer(twin), ranking.tolerance);
    if (found.difference) {
      const auto& [buffer, element, expected, value] = *found.difference;
      return {Agreement::different,
              fmt::format("{}[{}] is {}, and {} in the first", buffer, element, value, expected)};
    }
    identical &= found.identical;
    saw_output |= is_output;
  }
  if (!obstacle.empty()) return {Agreement::not_compared, obstacle};
  if (!saw_output) return {Agreement::not_compared, "no buffer is written"};
  return {identical ? Agreement::same : Agreement::within_tolerance};
}

bool is_blank(const Outputs& outputs) {
  return !outputs.written.empty() && std::ranges::all_of(outputs.written, [&](u32 position) {
    return buffer_at(outputs, position) == nullptr ||
           std::ranges::all_of(outputs.data.buffer(position),
                               [](std::byte each) { return each == std::byte{}; });
  });
}

}  // namespace wavegrind::tuning
