#include "report/pattern.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/picture.h"

namespace wavegrind::report {
namespace {

using profile::PatternResult;
using enum profile::Counter;

void add_bank_details(Page& page, const PatternResult& result) {
  const profile::Picture& picture = result.picture;
  const u64 cycles = result.counters[lds_cycles];
  page.paragraph({bank_rate(picture, result.pieces, cycles)}, "Rate");
  if (result.pieces > 1) {
    page.paragraph(
        {fmt::format("{} of {} B each. The picture shows the first.", result.pieces, picture.bytes)},
        "Pieces");
  }
  const u64 later = cycles - result.pieces * picture.groups.size();
  if (std::ranges::any_of(picture.groups, [](const profile::BankGroup& group) { return group.needed > 1; })) {
    page.paragraph(
        {fmt::format("The vendor's profiler takes every cycle after a group's first for a conflict, so "
                     "it would count {} here.",
                     later)},
        "Counter");
  }
}

void add_result(Page& page, std::string_view expression, const PatternResult& result) {
  const bool is_local = result.space == profile::Space::local;
  const bool uncached =
      std::ranges::count(result.rules, "pattern_only.segment_lanes", &profile::RuleUsed::key) != 0;
  page.gap();
  page.paragraph({fmt::format("{} {} of element [{}] on {}", is_local ? "Local" : "Global",
                              result.picture.direction == profile::Direction::read ? "read" : "write",
                              shortened(expression, page.columns()), result.title),
                  Tone::strong});
  add_request_cost(page, result.space, result.counters, uncached ? "transaction" : "cache line");
  if (is_local) add_bank_details(page, result);
  add_picture(page, result.picture, {}, uncached ? "transaction" : "line");
  Table rules{{{"rule", Align::left}, {"value", Align::left, 10}, {"known as", Align::left}}};
  for (const profile::RuleUsed& rule : result.rules)
    rules.add({{rule.key},
               {rule.value},
               {rule.confidence, rule.confidence == "assumed" ? Tone::warning : Tone::plain}});
  page.gap();
  page.table(rules);
  for (const profile::RuleUsed& rule : result.rules) {
    if (rule.confidence == "assumed") page.paragraph({rule.key + ": " + rule.source, Tone::faint}, "Assumed");
  }
}

}  // namespace

std::string render_pattern(std::string_view expression, std::span<const PatternResult> results,
                           const Style& style) {
  Page page(style);
  for (const PatternResult& result : results) add_result(page, expression, result);
  const bool banks = !results.empty() && results.front().space == profile::Space::local;
  add_picture_key(page, banks, !banks);
  page.paragraph({"`wavegrind devices NAME` gives each rule's source.", Tone::faint});
  return page.take();
}

}  // namespace wavegrind::report
