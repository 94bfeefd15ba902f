// A subcommand as plain data. Only command_line.cpp sees the parsing library, which is slow to compile.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavegrind::cli {

enum class Status {
  done = 0,
  failed = 1,  ///< The kernel faulted.
  bad_input = 2,
};

struct Option {
  enum class Count {
    once,      ///< If it is repeated, the last value holds.
    required,  ///< The same, and it may not be left out.
    repeated,
    list,  ///< Repeated, and each time followed by any number of values.
  };
  std::string names;  ///< Such as `-k,--kernel`. Without a dash it is positional.
  /// What the help calls the value. Empty for a switch or a positional. Shell completion goes by it, or by a
  /// positional's name: `FILE`, `DIR`, `D` for a device, `RULE`, `PROGRAM`, or choices such as `cold|warm`.
  std::string value;
  std::string help;
  /// Gets each value, after those of the options that are listed before it. May throw InputError.
  std::function<void(const std::string&)> take;
  Count count = Count::once;
  std::string variable;  ///< In the environment: it gives the value if the option is left out.

  bool is_named() const { return names.starts_with('-'); }
  bool repeats() const { return count == Count::repeated || count == Count::list; }
};

/// Options that the help lists together.
struct Section {
  std::string title;
  std::vector<Option> options;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Section> sections;
  std::function<Status()> run;
  std::string example;
};

constexpr std::string_view help_summary = "Print this help";
constexpr std::string_view version_summary = "Print the version";

inline auto store(std::string& target) {
  return [&target](const std::string& value) { target = value; };
}
inline auto append_to(std::vector<std::string>& target) {
  return [&target](const std::string& value) { target.push_back(value); };
}
inline auto turn_on(bool& target) {
  return [&target](const std::string& /*value*/) { target = true; };
}

/// Runs the command that the arguments name, or prints help. Throws InputError for bad usage.
/// `--complete WORD...` serves the shells, and `--man-sections` the build.
Status dispatch(std::span<const Command> commands, int argc, const char* const* argv);

}  // namespace wavegrind::cli
