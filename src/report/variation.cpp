#include "report/variation.h"

#include <fmt/format.h>

#include <algorithm>

#include "profile/rates.h"
#include "report/diff.h"
#include "report/sections.h"
#include "report/time.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

using Run = profile::Variation::Run;
using enum profile::Counter;

void add_ranges(Page& page, std::span<const Run> runs) {
  Table table{{{"", Align::left}, {"as profiled"}, {"least"}, {"most"}}};
  const auto add = [&](const char* name, const auto& measure, const auto& spell) {
    const auto [least, most] = std::ranges::minmax_element(runs, {}, measure);
    const auto cell = [&](const Run& run) { return Text{estimated(spell(measure(run)))}; };
    if (!cell(*most).text.empty()) table.add({{name}, cell(runs.front()), cell(*least), cell(*most)});
  };
  add("time", [](const Run& run) { return run.microseconds; }, duration);
  add("L1 hits", [](const Run& run) { return profile::l1_hit_rate(run.total); }, percent);
  add("L2 hits", [](const Run& run) { return profile::l2_hit_rate(run.total); }, percent);
  add(
      "DRAM bytes", [](const Run& run) { return run.total[dram_read_bytes] + run.total[dram_write_bytes]; },
      format_bytes);
  add("busiest-channel load", [](const Run& run) { return run.total[busiest_channel_requests]; }, compact);
  page.table(table);
}

}  // namespace

std::string render_variation(const profile::Variation& variation, const Style& style) {
  Page page(style);
  page.paragraph(
      {fmt::format("{} on {}, in {} with other buffer addresses and orders of groups", variation.kernel,
                   variation.device_title, counted(variation.runs.size() - 1, "more run")),
       Tone::strong});
  page.gap();
  add_ranges(page, variation.runs);
  page.gap();
  const auto [least, most] = std::ranges::minmax_element(variation.runs, {}, &Run::microseconds);
  page.paragraph({fmt::format(
      "The slowest takes ~{} the time of the fastest. Other causes of variation are not modelled: "
      "clocks, DRAM banks and refresh, address translation and the driver.",
      times(most->microseconds / least->microseconds))});
  if (!variation.differing_output.empty()) {
    page.paragraph({fmt::format("`{}` differs between the runs: it depends on the order of groups.",
                                variation.differing_output),
                    Tone::warning});
  }
  if (variation.faulted) {
    page.paragraph({"In another order, the kernel faults.", Tone::bad});
    add_fault(page, *variation.faulted);
  }
  return "\n" + page.take();
}

}  // namespace wavegrind::report
