#include "api/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "cli/commands/commands.h"
#include "cli/launch_options.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "cli/terminal.h"
#include "profile/json.h"
#include "report/diff.h"
#include "report/html/html.h"
#include "report/terminal.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

struct Arguments {
  api::Request a;  ///< With what both share.
  api::Request only_b;
  double tolerance = api::default_tolerance;
  std::optional<double> max_regression;
  std::optional<std::string> json;
  std::optional<std::string> html;
};

double parse_amount(std::string_view option, std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value) || value < 0)
    throw InputError(fmt::format("{} takes a number that is not negative, not '{}'", option, text));
  return value;
}

/// Adds B's own entries, each in the place of a shared one of the same name.
template <class Entry>
void overlay(std::vector<Entry>& shared, const std::vector<Entry>& own, const auto& name) {
  std::erase_if(
      shared, [&](const Entry& entry) { return std::ranges::contains(own, std::invoke(name, entry), name); });
  shared.insert(shared.end(), own.begin(), own.end());
}

api::Request request_of_b(const Arguments& arguments) {
  const api::Request& own = arguments.only_b;
  api::Request b = arguments.a;
  const auto replace = [](auto& shared, const auto& value) {
    if (!value.empty()) shared = value;
  };
  replace(b.file, own.file);
  replace(b.kernel, own.kernel);
  replace(b.devices, own.devices);
  replace(b.launch.local, own.launch.local);
  replace(b.build.compiler, own.build.compiler);
  if (!own.launch.global.empty() || !own.launch.groups.empty())
    std::tie(b.launch.global, b.launch.groups) = std::tie(own.launch.global, own.launch.groups);
  overlay(b.launch.arguments, own.launch.arguments, &api::Setting::name);
  overlay(b.overrides, own.overrides, &device::Override::key);
  overlay(b.build.defines, own.build.defines,
          [](const std::string& text) { return text.substr(0, text.find('=')); });
  b.build.build_options += own.build.build_options;
  return b;
}

/// Some of the options of a launch, renamed from `--kernel` to `--b-kernel`.
Section section_of_b(api::Request& own) {
  Section result{"For B alone, in the place of the above"};
  const std::vector<std::string_view> wanted =
      words("kernel device global grid local arg define build-options compiler set", " ");
  for (const Section& section : {launch_section(own), build_section(own), simulation_section(own)}) {
    for (Option option : section.options) {
      if (option.names == "-D") option.names = "--define";
      const size_t start = option.names.find("--");
      if (start == std::string::npos) continue;
      const std::string name = option.names.substr(start + 2, option.names.find(',', start) - start - 2);
      if (!std::ranges::contains(wanted, name)) continue;
      option.names = "--b-" + name;
      option.help = name == "define" ? "As -D" : "As --" + name;
      result.options.push_back(std::move(option));
    }
  }
  return result;
}

void refuse_idle_options(const api::Request& request) {
  const bool shapes_a_run = !request.launch.empty() || !request.devices.empty() ||
                            !request.overrides.empty() || !request.build.defines.empty() ||
                            !request.build.build_options.empty();
  if (shapes_a_run) {
    throw InputError(
        "a saved profile has already run, so of the options of a launch only --kernel applies to it");
  }
}

std::vector<profile::Comparison> compare(const Arguments& arguments) {
  const api::Request &a = arguments.a, b = request_of_b(arguments);
  if (api::is_saved_profile(b.file))
    refuse_idle_options(api::is_saved_profile(a.file) ? b : arguments.only_b);
  std::vector<std::string> outputs = json_paths(arguments.json);
  if (arguments.html) outputs.push_back(*arguments.html);
  for (const api::Request* request : {&a, &b}) check_request_paths(*request, outputs);
  ProgressBar bar;
  api::Observer observer;
  observer.on_progress = [&](const api::Target& target, const api::Progress& progress) {
    bar.update(target.kernel->name, progress.finished_groups, progress.groups);
  };
  return api::diff(a, b, arguments.tolerance, observer);
}

Status judge(const profile::Comparison& comparison, std::optional<double> max_regression) {
  Status status = Status::done;
  for (const profile::Launch* launch : {&comparison.a, &comparison.b}) {
    if (!launch->fault) continue;
    print(stderr, report::render_fault(*launch, style_of(stderr)));
    status = std::max(status, status_of(*launch->fault));
  }
  if (!max_regression || status != Status::done) return status;
  const std::optional<double> slowdown = comparison.slowdown();
  if (!slowdown) throw InputError("--max-regression needs the time of both launches, and a profile has none");
  const double percent = (*slowdown - 1) * 100;
  if (percent <= *max_regression) return status;
  print_message("wavegrind: ", fmt::format("{} takes {:.3g}% longer in B, and --max-regression allows {}%",
                                           comparison.b.kernel, percent, *max_regression));
  return Status::failed;
}

Status run(const Arguments& arguments) {
  const std::vector<profile::Comparison> comparisons = compare(arguments);
  if (arguments.html) write_file(*arguments.html, report::render_html(comparisons));
  if (!save_json(arguments.json, profile::to_json(comparisons)))
    print(stdout, report::render_diff(comparisons, style_of(stdout)));
  Status status = Status::done;
  for (const profile::Comparison& each : comparisons)
    status = std::max(status, judge(each, arguments.max_regression));
  return status;
}

}  // namespace

Command diff_command() {
  const auto arguments = std::make_shared<Arguments>();
  Arguments& all = *arguments;
  Section launch = launch_section(all.a);
  std::erase_if(launch.options, [](const Option& option) { return option.names == "--save"; });
  const auto take_regression = [&all](std::string_view text) {
    all.max_regression = parse_amount("--max-regression", text.substr(0, text.size() - text.ends_with('%')));
  };
  return {"diff",
          "Show what changed between two kernels or saved profiles, and why one is slower",
          {{"Input",
            {{"A", "", "A kernel's file, or a saved profile", store(all.a.file), Option::Count::required},
             {"B", "", "Another; by default the same file, with the options for B alone",
              store(all.only_b.file)}}},
           launch,
           build_section(all.a),
           simulation_section(all.a),
           section_of_b(all.only_b),
           {"Output",
            {json_option(all.json),
             html_option(all.html),
             {"--tolerance", "X", "The relative error within which floats agree; by default 1e-5",
              [&all](const std::string& text) { all.tolerance = parse_amount("--tolerance", text); }},
             {"--max-regression", "PERCENT", "Exit with status 1 if B's time is longer by more than this",
              take_regression}}}},
          [arguments] { return run(*arguments); },
          "wavegrind diff before.cl after.cl --global 65536 --local 256 --max-regression 10"};
}

}  // namespace wavegrind::cli
