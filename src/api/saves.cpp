#include "api/saves.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/arguments/npy.h"
#include "api/arguments/options.h"
#include "api/arguments/value.h"
#include "support/error.h"

namespace wavegrind::api {

void check_saves(std::span<const Setting> saves, const loader::Kernel& kernel, const LaunchOptions& options) {
  for (const Setting& save : saves) {
    const size_t position = find_argument(kernel, save.name);
    const auto is_given_buffer = [&](const Setting& setting) {
      return position_of(kernel, setting.name) == position &&
             parse_argument(kernel, position, setting.value).buffer();
    };
    const bool declared =
        kernel.declares_arguments && (is_buffer(kernel.arguments[position]) ||
                                      kernel.arguments[position].kind == loader::ArgumentKind::image);
    if (!declared && std::ranges::none_of(options.arguments, is_given_buffer)) {
      throw InputError(
          fmt::format("argument `{}` cannot be saved: it is not a global buffer or an image", save.name));
    }
  }
}

void save_outputs(std::span<const Setting> saves, const loader::Kernel& kernel, const Recipe& recipe,
                  const LaunchData& data) {
  for (const Setting& save : saves) {
    const size_t position = find_argument(kernel, save.name);
    write_npy(save.value, *recipe.arguments[position].buffer(), data.buffer(position));
  }
}

}  // namespace wavegrind::api
