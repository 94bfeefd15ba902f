#include "cli/output_paths.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "support/error.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  return fs::weakly_canonical(fs::absolute(a, error), error) ==
         fs::weakly_canonical(fs::absolute(b, error), error);
}

/// A header of macros leaves no trace in the compiled code, so only its name tells that it is an input.
bool is_existing_source(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  std::error_code error;
  return std::ranges::contains(words(".cl .clh .h .hpp .inc .hip .cu .cuh .s .ptx .sim", " "), extension) &&
         fs::is_regular_file(path, error);
}

void check_writable(const fs::path& path) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("cannot write '{}': {}", path.string(), cause));
  };
  std::error_code error;
  if (!path.has_filename() || fs::is_directory(path, error)) throw refusal("it is not the name of a file");
  const fs::file_status status = fs::symlink_status(path, error);
  if (fs::exists(path, error) && access(path.c_str(), W_OK) != 0)
    throw refusal(std::generic_category().message(errno));
  if (fs::exists(status) && !fs::is_regular_file(status)) return;
  // A plain file is replaced by another from the same folder.
  if (access((path.parent_path() / ".").c_str(), W_OK) != 0)
    throw refusal(std::generic_category().message(errno));
}

}  // namespace

void check_output_paths(std::span<const std::string> outputs, std::span<const std::string> inputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    check_writable(outputs[i]);
    const auto is_this = [&](const std::string& other) { return is_same_file(outputs[i], other); };
    if (std::ranges::any_of(inputs, is_this)) {
      throw InputError(fmt::format("{} is an input, so it cannot be an output too", outputs[i]));
    }
    if (is_existing_source(outputs[i])) {
      throw InputError(fmt::format("{} looks like an input, so it is not overwritten", outputs[i]));
    }
    if (std::ranges::any_of(outputs.first(i), is_this)) {
      throw InputError(fmt::format("{} is named for two outputs", outputs[i]));
    }
  }
}

void check_request_paths(const api::Request& request, std::vector<std::string> outputs,
                         std::vector<std::string> inputs) {
  for (const api::Setting& save : request.saves) outputs.push_back(save.value);
  inputs.push_back(request.file);
  for (const std::string& device : request.devices) {
    if (device.contains('.')) inputs.push_back(device);
  }
  for (const api::Setting& argument : request.launch.arguments) {
    if (const size_t at = argument.value.find('@'); at != std::string::npos)
      inputs.push_back(argument.value.substr(at + 1));
  }
  check_output_paths(outputs, inputs);
}

}  // namespace wavegrind::cli
