#include "api/request.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/arguments/options.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::api {

LaunchOptions merged(const loader::Kernel& kernel, LaunchOptions options, const LaunchOptions& others) {
  if (options.global.empty() && options.groups.empty()) {
    options.global = others.global;
    options.groups = others.groups;
  }
  if (options.local.empty()) options.local = others.local;
  if (options.offset.empty()) options.offset = others.offset;
  std::vector<size_t> given;
  given.reserve(options.arguments.size());
  for (const Setting& setting : options.arguments) given.push_back(find_argument(kernel, setting.name));
  for (const Setting& setting : others.arguments) {
    if (!std::ranges::contains(given, find_argument(kernel, setting.name)))
      options.arguments.push_back(setting);
  }
  return options;
}

std::vector<std::string> to_words(const LaunchOptions& options) {
  std::vector<std::string> result;
  const auto add_sizes = [&](const char* option, const auto& sizes) {
    if (!sizes.empty()) result.insert(result.end(), {option, fmt::to_string(fmt::join(sizes, ","))});
  };
  add_sizes("--global", options.global);
  add_sizes("--grid", options.groups);
  add_sizes("--local", options.local);
  add_sizes("--offset", options.offset);
  for (const auto& [name, value] : options.arguments) {
    result.insert(result.end(), {"--arg", fmt::format("{}={}", name, value)});
  }
  return result;
}

Setting parse_setting(std::string_view option, std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == text.size()) {
    throw InputError(fmt::format("{} takes NAME=VALUE, not '{}'", option, text));
  }
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

std::vector<u32> parse_sizes(std::string_view option, std::string_view text) {
  // Reports print sizes as 32x8, so that is accepted too.
  const bool crossed = !text.contains(',') && !text.starts_with("0x");
  std::vector<u32> sizes;
  for (const std::string_view word : split(text, crossed ? 'x' : ',')) {
    const u64 size = read_count(trim(word)).value_or(0);
    if (size == 0 || size > ~u32{0} || sizes.size() == 3) {
      throw InputError(fmt::format("{} takes X[,Y[,Z]], each from 1 to {}, not '{}'", option, ~u32{0}, text));
    }
    sizes.push_back(size);
  }
  return sizes;
}

std::vector<u64> parse_offset(std::string_view option, std::string_view text) {
  std::vector<u64> offset;
  for (const std::string_view word : split(text, ',')) {
    const std::optional<u64> start = read_count(trim(word));
    if (!start || offset.size() == 3)
      throw InputError(fmt::format("{} takes X[,Y[,Z]], not '{}'", option, text));
    offset.push_back(*start);
  }
  return offset;
}

}  // namespace wavegrind::api
