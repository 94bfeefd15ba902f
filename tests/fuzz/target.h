// A parser under libFuzzer. docs/development.md says how to run one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/build.h"
#include "device/device.h"
#include "profile/profile.h"

namespace wavegrind::fuzz {

using Texts = std::vector<std::string>;

enum class Format { text, code_object };

struct Target {
  std::string_view name;
  /// May throw InputError. Anything else that goes wrong is a finding.
  void (*feed)(std::string_view input);
  Texts (*seeds)();
  /// Files and folders of the repository whose string literals hold the format's words.
  Texts word_sources;
  size_t max_bytes;
  Format format = Format::text;
};

const std::vector<Target>& targets();

/// Runs a module's first kernels on small launches, and shows the results in the views.
profile::Profile run_module(const api::Build& build, const device::Device& device);
const device::Device& device_for(const std::string& target);

/// The paths of the files with this ending in or below a place in the repository, in order.
Texts repository_files(const std::string& place, std::string_view ending = "");
/// Those between double quotes in the files of these places, as they are written.
Texts string_literals(const Texts& places);

Texts assembly_seeds();
Texts ptx_seeds();
Texts sim_seeds();
Texts argument_seeds();
Texts pattern_seeds();
Texts profile_seeds();
Texts device_seeds();
Texts code_object_seeds();

/// In an input of the `arguments` target, the bytes after this are those of the file `data.npy`.
constexpr std::string_view data_marker = "\n--data\n";

}  // namespace wavegrind::fuzz
