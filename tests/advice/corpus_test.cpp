// Runs the kernels of kernels/ on an AMD and an NVIDIA device. Their comments say what to expect:
//   `// launch GLOBAL LOCAL ARG=VALUE... [on VENDOR]` before a kernel;
//   `// RULE [ARRAY]` at the end of the line with a planted flaw, which must rank first.
// A kernel with no such line must get no finding.
#include <gtest/gtest.h>

#include <algorithm>

#include "advice/advice.h"
#include "api/profiler.h"
#include "report/terminal.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind {
namespace {

struct Case {
  std::string kernel;
  api::LaunchOptions launch;
  std::string rule;
  std::string subject;
  u32 line = 0;
};

std::vector<Case> read_cases(const std::string& path, std::string_view vendor) {
  const std::string text = read_file(path, 1 << 20);
  std::vector<Case> cases;
  bool is_wanted = false;
  u32 number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    std::vector<std::string_view> parts = words(line, " (");
    if (line.starts_with("// launch ")) {
      if (parts[parts.size() - 2] == "on" && parts.back() != vendor) continue;
      api::LaunchOptions launch{.global = api::parse_sizes("", parts[2]),
                                .local = api::parse_sizes("", parts[3])};
      for (const std::string_view part : parts) {
        if (part.contains('=')) launch.arguments.push_back(api::parse_setting("", part));
      }
      cases.push_back({.launch = launch});
    } else if (line.starts_with("kernel void ")) {
      is_wanted = !cases.empty() && cases.back().kernel.empty();
      if (is_wanted) cases.back().kernel = parts[2];
    }
    if (const size_t comment = line.find("  // "); is_wanted && comment != std::string_view::npos) {
      parts = words(line.substr(comment + 5), " ");
      cases.back().rule = parts[0];
      cases.back().subject = parts.size() > 1 ? parts[1] : "";
      cases.back().line = number;
    }
  }
  return cases;
}

void check(const api::Target& target, const Case& expected) {
  profile::Launch launch = api::run_launch(target, expected.launch, {}, {}).profile;
  launch.advice = advice::advise(target.device, launch);
  const std::vector<profile::Finding>& findings = launch.advice.findings;
  SCOPED_TRACE(report::render_report({{launch}}, {.columns = 120}));
  ASSERT_FALSE(launch.fault);
  ASSERT_EQ(findings.empty(), expected.rule.empty());
  if (findings.empty()) {
    EXPECT_FALSE(launch.advice.fine.empty());
    return;
  }
  EXPECT_EQ(name_of(findings[0].rule), expected.rule);
  EXPECT_EQ(findings[0].subject, expected.subject);
  EXPECT_EQ(findings[0].line, expected.line);
}

size_t check_file(const std::string& name, const std::string& device) {
  const std::string path = SOURCE_DIR "/tests/advice/kernels/" + name;
  const std::vector<api::Target> targets = api::build_targets({.file = path, .devices = {device}});
  const std::vector<Case> cases = read_cases(path, targets.front().device.vendor);
  for (const Case& each : cases) {
    check(*std::ranges::find(targets, each.kernel,
                             [](const api::Target& target) { return target.kernel->name; }),
          each);
  }
  return cases.size();
}

class Corpus : public testing::TestWithParam<std::string> {};

TEST_P(Corpus, CleanKernelsRaiseNoAlarm) { EXPECT_GE(check_file("clean.cl", GetParam()), 30); }
TEST_P(Corpus, APlantedFlawRanksFirst) { EXPECT_GE(check_file("flawed.cl", GetParam()), 30); }

INSTANTIATE_TEST_SUITE_P(On, Corpus, testing::Values("r9-fury-x", "h100"));

}  // namespace
}  // namespace wavegrind
