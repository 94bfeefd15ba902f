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
    const api::BufferRecipe *a = buffer_at(first, position), *b = buffer_at(other, position);
    if (a == nullptr || (ranking.compared && !has(*ranking.compared, position))) continue;
    const api::ArgumentRecipe& argument = first.recipe.arguments[position];
    const bool is_output = ranking.compared || has(first.written, position) || has(other.written, position);
    if (b == nullptr || a->bytes != b->bytes) {
      if (is_output) obstacle = fmt::format("`{}` has another size than in the first", argument.name);
      continue;
    }
    // Variants may take their input in different layouts. A sample may have missed a write to the others.
    if (!is_output && !api::start_alike(argument, other.recipe.arguments[position])) continue;
    const api::OutputComparison found = api::compare_buffer(argument, first.data.buffer(position),
                                                            other.data.buffer(position), ranking.tolerance);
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
