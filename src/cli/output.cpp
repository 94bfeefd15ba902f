#include "cli/output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "cli/findings.h"
#include "cli/launch_options.h"
#include "cli/terminal.h"
#include "profile/json.h"
#include "report/assembly.h"
#include "report/histogram.h"
#include "report/html/html.h"
#include "report/sarif.h"
#include "report/terminal.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

auto store_path(std::optional<std::string>& path) {
  return [&path](const std::string& text) { path = text; };
}

double parse_microseconds(const std::string& text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> units{
      {{"ns", 1e-3}, {"us", 1}, {"\u00b5s", 1}, {"\u03bcs", 1}, {"ms", 1e3}, {"s", 1e6}}};
  const std::string_view rest = trim(text);
  double number = 0;
  const char* end = std::from_chars(rest.begin(), rest.end(), number).ptr;
  const std::string unit = lower_case(trim({end, rest.end()}));
  for (const auto& [name, size] : units) {
    if (unit == name && number * size >= 1e-3 && number * size <= 1e12) return number * size;
  }
  throw InputError(
      fmt::format("--measured takes a time in ns, us, ms or s, such as 45us or 1.2ms, not '{}'", text));
}

/// Refuses without throwing, so that the profile of a long run is still saved.
bool add_measured(profile::Profile& profile, double microseconds) {
  if (profile.launches.size() > 1) {
    print_message(
        "wavegrind: ",
        fmt::format(
            "--measured is the time of one launch, but there are {}: choose one kernel and one device",
            profile.launches.size()));
    return false;
  }
  for (profile::Launch& launch : profile.launches) {
    if (launch.time) launch.time->measured_microseconds = microseconds;
  }
  return true;
}

Status status_of(const profile::Profile& profile) {
  Status status = Status::done;
  for (const profile::Launch& launch : profile.launches) {
    if (launch.fault) status = std::max(status, cli::status_of(*launch.fault));
  }
  return status;
}

}  // namespace

Status status_of(const profile::Fault& fault) {
  return fault.rule == "unknown-instruction" ? Status::bad_input : Status::failed;
}

Option json_option(std::optional<std::string>& path) {
  return {"--json", "FILE|-", "Save the result; with -, print it in the place of the report",
          store_path(path)};
}

std::vector<std::string> json_paths(const std::optional<std::string>& path) {
  if (path && *path != "-") return {*path};
  return {};
}

bool save_json(const std::optional<std::string>& path, const std::string& text) {
  if (path == "-") {
    print(stdout, text);
  } else if (path) {
    write_file(*path, text);
  }
  return path == "-";
}

std::vector<std::string> Output::paths() const {
  std::vector<std::string> paths = json_paths(json);
  for (const std::optional<std::string>& path : {html, sarif, patch}) {
    if (path) paths.push_back(*path);
  }
  return paths;
}

Option html_option(std::optional<std::string>& path) {
  return {"--html", "FILE", "Save the report as one interactive page", store_path(path)};
}

Section output_section(Output& output) {
  return {"Output",
          {{"--json", "FILE|-", "Save the profile; with -, print it in the place of the report",
            store_path(output.json)},
           html_option(output.html),
           {"--measured", "TIME", "A real time of the launch, such as 45us, to compare with the estimate",
            [&output](const std::string& text) { output.measured_microseconds = parse_microseconds(text); }},
           {"--sarif", "FILE", "Save the findings for a code host to show on their lines",
            store_path(output.sarif)},
           {"--patch", "FILE", "Save the proven fixes for `git apply`", store_path(output.patch)},
           {"--fail-on", "RULE,...", "Exit with status 1 on a finding of these rules, or of `all`",
            [&output](const std::string& text) { add_rules(output.fail_on, text); }, Option::Count::repeated},
           {"--asm", "", "List the instructions with their counts", turn_on(output.assembly)},
           {"--line", "N", "One source line: its instructions, and its lanes against banks or cache lines",
            [&output](const std::string& text) { output.line = parse_number("--line", text, 1, ~u32{0}); }},
           {"--inst-counts", "", "Print how often waves ran each machine instruction",
            turn_on(output.instruction_counts)}}};
}

std::optional<std::string> keep_kernel(profile::Profile& profile, const std::string& name) {
  if (name.empty()) return std::nullopt;
  std::set<std::string> kernels;
  for (const profile::Launch& launch : profile.launches) kernels.insert(launch.kernel);
  if (!kernels.contains(name)) {
    return fmt::format("no kernel '{}' was launched{}{}", name, kernels.empty() ? "" : ", only ",
                       fmt::join(kernels, ", "));
  }
  std::erase_if(profile.launches,
                [&](const profile::Launch& launch) { return launch.kernel != name && !launch.fault; });
  return std::nullopt;
}

Status present(profile::Profile profile, const Output& output, std::string_view dumps) {
  const bool ambiguous =
      output.measured_microseconds && !add_measured(profile, *output.measured_microseconds);
  const bool json_alone = output.json && save_json(output.json, profile::to_json(profile));
  if (output.html) write_file(*output.html, report::render_html(profile));
  if (output.sarif)
    write_file(*output.sarif, report::render_sarif(profile, output.fail_on, WAVEGRIND_VERSION));
  if (output.patch) save_patch(profile, *output.patch);
  std::FILE* stream = json_alone ? stderr : output.stream;
  const report::Style style = style_of(stream);
  if (output.instruction_counts) print(stream, report::render_histogram(profile));
  print(stream, dumps);
  const bool lists = output.assembly || output.line;
  if (lists) print(stream, report::render_assembly(profile, style, output.line));
  const bool reports = !lists && (!json_alone || output.stream == stderr);
  if (reports) print(stream, report::render_report(profile, style));
  // A script's log must show why it failed, wherever the report went.
  if (!reports || (stream != stderr && isatty(fileno(stream)) == 0)) {
    for (const profile::Launch& launch : profile.launches) {
      if (launch.fault) print(stderr, report::render_fault(launch, style_of(stderr)));
    }
  }
  const Status status = std::max(status_of(profile), report_matches(profile, output.fail_on));
  return ambiguous ? Status::bad_input : status;
}

}  // namespace wavegrind::cli
