// Kernels for timing whole commands. Each is `k(global uint* out, global const uint* in, uint trips)`.
#pragma once

#include <string>
#include <vector>

#include "api/arguments/recipe.h"
#include "bench/settings.h"

namespace wavegrind::bench {

constexpr const char* wavegrind_program = BUILD_DIR "/wavegrind";
constexpr const char* this_program = BUILD_DIR "/wavegrind_bench";

using Words = std::vector<std::string>;
Words operator+(Words first, const Words& second);

struct Input {
  std::string file;
  u32 items = 0;  ///< And elements of each buffer.
  u32 trips = 1;

  api::Recipe recipe() const;
  /// `wavegrind COMMAND FILE`, with the options of a full run of this launch but for `--local`.
  Words command(const std::string& name, const std::string& device, const Settings& settings) const;
  /// A program that launches it this many times, through OpenCL under `wavegrind run` or through the library.
  Words under_run(const std::string& device, const Settings& settings, u32 launches = 1) const;
  Words with_library(const std::string& device, const Settings& settings) const;
};

/// These return the path of a source that lasts as long as the process.
std::string stream_file();
std::string gather_file();
std::string scratch_file();
/// Arithmetic, branches, bank conflicts and strided reads.
std::string long_file(u32 lines);
std::string temporary_path(std::string_view name);

/// Returns the command's output, and throws if it fails.
std::string run_command(const Words& command);

}  // namespace wavegrind::bench
