#include "api/outputs.h"

#include "api/buffer_comparison.h"

namespace wavegrind::api {

OutputComparison compare_outputs(const Recipe& recipe, const LaunchData& first, const LaunchData& second,
                                 double tolerance) {
  OutputComparison result;
  for (size_t position = 0; position < recipe.arguments.size() && !result.difference; ++position) {
    OutputComparison found = compare_buffer(recipe.arguments[position], first.buffer(position),
                                            second.buffer(position), tolerance);
    if (!found.identical) result = std::move(found);
  }
  return result;
}

}  // namespace wavegrind::api
