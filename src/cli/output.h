// Where a profile goes, for every command that ends with one.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "profile/profile.h"

namespace wavegrind::cli {

struct Output {
  std::optional<std::string> json;  ///< A path, or `-`.
  std::optional<std::string> html;
  std::optional<std::string> sarif;
  std::optional<std::string> patch;
  std::vector<profile::Rule> fail_on;
  bool assembly = false;
  std::optional<u32> line;
  bool instruction_counts = false;
  std::optional<double> measured_microseconds;
  std::FILE* stream = stdout;  ///< For the views.

  /// The files that it will write.
  std::vector<std::string> paths() const;
};

Option html_option(std::optional<std::string>& path);

/// It fills `output`, which must outlive it.
Section output_section(Output& output);

/// `--json`, for a command whose result is not a profile.
Option json_option(std::optional<std::string>& path);

/// The file that `--json` names, if it names one.
std::vector<std::string> json_paths(const std::optional<std::string>& path);

/// Writes the text if a path is given. Returns whether it took the place of the report on standard output.
bool save_json(const std::optional<std::string>& path, const std::string& text);

Status status_of(const profile::Fault& fault);

/// Keeps one kernel's launches, and every fault. An empty name keeps all. Returns a message if it has none.
std::optional<std::string> keep_kernel(profile::Profile& profile, const std::string& name);

/// Writes the files, and prints the views with `dumps` before the report. Returns the status for the faults
/// and for `--fail-on`.
Status present(profile::Profile profile, const Output& output, std::string_view dumps = {});

}  // namespace wavegrind::cli
