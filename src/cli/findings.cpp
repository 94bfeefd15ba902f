#include "cli/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "cli/terminal.h"
#include "profile/patch.h"
#include "report/findings.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind::cli {

Option tolerance_option(double& tolerance) {
  const auto take = [&tolerance](const std::string& text) {
    const char* end = text.data() + text.size();
    const bool is_number = std::from_chars(text.data(), end, tolerance) == std::from_chars_result{end, {}};
    if (!is_number || !(tolerance >= 0 && tolerance < 1))
      throw InputError(
          fmt::format("--tolerance takes a number from 0 to below 1, such as 1e-5, not '{}'", text));
  };
  return {"--tolerance", "SHARE",
          fmt::format("Floats this close count as the same output ({})", api::default_tolerance), take};
}

Section fixes_section(api::Request& request) {
  request.prove_fixes = true;
  return {"Fixes",
          {{"--no-fixes", "", "Do not try edits on a copy of the source",
            [&request](const std::string& /*value*/) { request.prove_fixes = false; }},
           tolerance_option(request.tolerance)}};
}

void add_rules(std::vector<profile::Rule>& rules, std::string_view text) {
  const std::vector<std::string> names(profile::rule_names.begin(), profile::rule_names.end());
  const std::vector<std::string_view> given = words(text, ", ");
  if (given.empty()) throw InputError(fmt::format("--fail-on needs a rule: all, {}", fmt::join(names, ", ")));
  for (const std::string_view word : given) {
    std::string name = lower_case(word);
    std::ranges::replace(name, '_', '-');
    const size_t earlier = rules.size();
    for (size_t i = 0; i < names.size(); ++i) {
      if (name == "all" || name == names[i]) rules.push_back(static_cast<profile::Rule>(i));
    }
    if (rules.size() != earlier) continue;
    throw InputError(
        fmt::format("--fail-on has no rule '{}'{}\nThe rules are: all, {}. A fault always fails.", word,
                    did_you_mean(name, names), fmt::join(names, ", ")));
  }
}

Status report_matches(const profile::Profile& profile, std::span<const profile::Rule> rules) {
  Status status = Status::done;
  for (const profile::Launch& launch : profile.launches) {
    for (const profile::Finding& finding : launch.advice.findings) {
      if (!std::ranges::contains(rules, finding.rule)) continue;
      print_message("wavegrind: ",
                    fmt::format("--fail-on matched {} at {}, in {} on {}", name_of(finding.rule),
                                report::place(finding), launch.kernel, launch.device));
      status = Status::failed;
    }
  }
  return status;
}

void save_patch(const profile::Profile& profile, const std::string& path) {
  const std::string patch = profile::combined_patch(profile);
  write_file(path, patch);
  if (patch.empty()) print_message("wavegrind: ", fmt::format("no fix was proven, so {} is empty", path));
}

}  // namespace wavegrind::cli
