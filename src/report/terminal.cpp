#include "report/terminal.h"

#include <algorithm>

#include "report/analysis.h"
#include "report/diff.h"
#include "report/findings.h"
#include "report/reuse.h"
#include "report/sections.h"

namespace wavegrind::report {
namespace {

void add_counts(Page& page, const profile::Launch& launch) {
  const Subject subject(launch);
  add_headline(page, subject);
  add_time(page, launch);
  add_line_table(page, subject);
  add_findings(page, launch);
  add_wait_table(page, subject);
  add_static_facts(page, launch);
  add_instruction_mix(page, subject);
  add_memory_traffic(page, subject);
  add_analysis(page, subject);
  add_buffer_table(page, subject);
  add_reuse_table(page, launch);
  add_function_table(page, subject);
  add_vendor_counters(page, subject);
  if (!launch.device_libraries.empty()) page.paragraph({launch.device_libraries, Tone::faint}, "Libraries");
}

}  // namespace

void add_overview(Page& page, const profile::Profile& profile) {
  if (profile.launches.empty()) page.line({"No kernel was launched."});
  if (!profile.launches.empty() && !profile.program.empty()) add_ranking(page, profile);
}

void add_closing_notes(Page& page, const profile::Profile& profile) {
  if (launches_worth_details(profile).size() < profile.launches.size()) {
    page.gap();
    page.paragraph(
        {"Not every launch is shown in detail: --kernel chooses one kernel, and --json saves them all.",
         Tone::faint});
  }
  if (std::ranges::any_of(profile.launches, [](const profile::Launch& launch) { return !launch.fault; })) {
    page.gap();
    page.paragraph(
        {"Instructions and addresses are counted. Bank cycles and occupancy are modelled by known rules. "
         "Time, hit rates, traffic and channels are estimated (~).",
         Tone::faint});
  }
}

std::string render_report(const profile::Profile& profile, const Style& style) {
  Page page(style);
  add_overview(page, profile);
  const std::vector<const profile::Launch*> shown = launches_worth_details(profile);
  for (const profile::Launch* each : shown) {
    const profile::Launch& launch = *each;
    add_title(page, launch);
    if (launch.fault) {
      add_static_facts(page, launch);
      add_fault(page, launch);
    } else {
      add_counts(page, launch);
    }
  }
  add_device_comparison(page, profile);
  add_closing_notes(page, profile);
  return page.take();
}

std::string render_fault(const profile::Launch& launch, const Style& style) {
  Page page(style);
  add_fault(page, launch);
  return page.take();
}

}  // namespace wavegrind::report
