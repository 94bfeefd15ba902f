#include "report/sarif.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "profile/totals.h"
#include "report/findings.h"
#include "support/files.h"

namespace wavegrind::report {
namespace {

using nlohmann::json;

constexpr std::array<std::string_view, profile::rule_names.size()> summaries{
    "Lanes use different words of one bank of local memory",
    "Neighbouring lanes use global addresses that lie far apart",
    "Waves that run together use few memory channels",
    "Data leaves a cache before it is used again",
    "Lanes load less than a word each",
    "A vector load reads one address for all lanes",
    "A private array lies in device memory",
    "Registers are spilled to device memory",
    "A compute unit holds too few waves to cover their waits",
    "The launch has too few waves to fill the GPU",
    "Many lanes are idle",
    "Atomics queue for few addresses",
    "A work-group reads the same data many times through the first-level cache"};

/// Relative to the working folder where it can be, since a code host knows the checkout's paths only.
std::string uri_of(const std::string& path) {
  const std::optional<std::string> relative = inside_working_folder(path);
  std::string uri = !relative && path.starts_with('/') ? "file://" : "";
  for (const unsigned char letter : relative.value_or(path)) {
    const bool is_plain = std::isalnum(letter) != 0 || std::string_view("-._~/").contains(letter);
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", letter);
  }
  return uri;
}

/// In a message, square brackets would start a link (section 3.11.6).
std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (letter == '[' || letter == ']' || letter == '\\') result += '\\';
    result += letter;
  }
  return result;
}

json result(const profile::Launch& launch, std::string_view rule, std::string_view level,
            std::string_view text, const std::string& path, u32 line) {
  json location{
      {"physicalLocation",
       {{"artifactLocation", {{"uri", uri_of(path)}}}, {"region", {{"startLine", std::max(line, 1U)}}}}}};
  return {{"ruleId", rule},
          {"level", level},
          {"message", {{"text", escaped(fmt::format("{} on {}: {}", launch.kernel, launch.device, text))}}},
          {"locations", json::array({std::move(location)})}};
}

json rule(std::string_view name, std::string_view summary) {
  return {{"id", name}, {"shortDescription", {{"text", summary}}}};
}

}  // namespace

std::string render_sarif(const profile::Profile& profile, std::span<const profile::Rule> failing,
                         std::string_view version) {
  json rules = json::array(), results = json::array();
  for (size_t i = 0; i < summaries.size(); ++i) rules.push_back(rule(profile::rule_names[i], summaries[i]));
  for (const profile::Launch& launch : profile.launches) {
    for (const profile::Finding& finding : launch.advice.findings) {
      const bool fails = std::ranges::count(failing, finding.rule) != 0;
      const std::string text =
          fmt::format("{} {}", finding.message, fmt::join(advice_paragraphs(launch, finding), " "));
      results.push_back(result(launch, name_of(finding.rule),
                               fails            ? "error"
                               : finding.hidden ? "note"
                                                : "warning",
                               text, finding.file, finding.line));
    }
    if (!launch.fault) continue;
    const profile::Frame& frame = profile::frame_of(launch, launch.instructions[launch.fault->instruction]);
    results.push_back(result(launch, launch.fault->rule, "error", launch.fault->message,
                             launch.files[frame.file].path, frame.line));
    if (const json fault = rule(launch.fault->rule, "The kernel faulted");
        std::ranges::count(rules, fault) == 0)
      rules.push_back(fault);
  }
  const json run{{"tool", {{"driver", {{"name", "wavegrind"}, {"version", version}, {"rules", rules}}}}},
                 {"results", results}};
  const json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", json::array({run})}};
  return log.dump(1, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace wavegrind::report
