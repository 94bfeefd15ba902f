#include "report/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "profile/rates.h"
#include "report/occupancy.h"
#include "report/reuse.h"
#include "report/sections.h"
#include "report/time.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

using profile::Agreement;
using profile::Comparison;
using profile::Launch;
using profile::Limit;
using enum profile::Counter;

struct Measure {
  std::string_view name;
  std::vector<profile::Counter> parts;
  std::optional<Limit> loads;  ///< The unit that it keeps busy.
  bool is_estimate = false;
};

std::vector<Measure> measures() {
  return {{"instructions", {instructions}},
          {"VALU instructions", {valu_instructions}},
          {"VALU cycles", {valu_cycles}, Limit::valu},
          {"matrix cycles", {matrix_cycles}, Limit::matrix},
          {"scalar instructions", {salu_instructions, smem_instructions}, Limit::salu},
          {"LDS accesses", {lds_requests}},
          {"LDS cycles", {lds_cycles}, Limit::lds},
          {"bank-conflict cycles", {lds_conflict_cycles}, Limit::lds},
          {"barriers", {barriers}, Limit::barriers},
          {"global loads", {global_load_requests}},
          {"global stores", {global_store_requests}},
          {"global atomics", {global_atomic_requests}, Limit::atomics},
          {"colliding lanes", {atomic_collisions}, Limit::atomics},
          {"scratch accesses", {scratch_requests}, Limit::address_unit},
          {"bytes loaded", {global_load_bytes}},
          {"bytes stored", {global_store_bytes}},
          {"cache lines", {cache_lines}, Limit::address_unit},
          {"address cycles", {address_cycles}, Limit::address_unit},
          {"waits for memory", {stalls}, Limit::latency},
          {"L2 bytes", {l2_read_bytes, l2_write_bytes}, Limit::l2, true},
          {"busiest-channel load", {busiest_channel_requests}, Limit::l2, true},
          {"DRAM bytes", {dram_read_bytes, dram_write_bytes}, Limit::dram, true},
          {"DRAM rows opened", {dram_activations}, Limit::dram, true}};
}

/// Of one launch, where several are summed.
double total(const Subject& side, const Measure& measure) {
  u64 sum = 0;
  for (const profile::Counter part : measure.parts) sum += side.total[part];
  return profile::ratio(sum, side.launch.repeats).value_or(0);
}

double waves_in(const Launch& launch) {
  return std::max(profile::ratio(launch.waves, launch.repeats).value_or(1), 1.0);
}

Text change(double a, double b) {
  if (std::abs(a - b) <= 0.005 * a) return {a == b ? "same" : "1.00x", Tone::faint};
  if (a == 0 || b == 0) return {a == 0 ? "new" : "gone", a == 0 ? Tone::warning : Tone::good};
  return {times(b / a), b > a ? Tone::warning : Tone::good};
}

void add_side(Page& page, const Launch& launch, std::string_view label) {
  const Grid& grid = launch.grid;
  const auto extent = [&](const Dim3& size) {
    return fmt::join(size.begin(), size.begin() + grid.dimensions, "x");
  };
  std::vector<std::string> phrases{fmt::format("{} on {}", launch.kernel, launch.device_facts.title)};
  if (!launch.instructions.empty())
    phrases.push_back(place(launch, launch.stacks[launch.instructions.front().stack].back().file, 0));
  phrases.push_back(fmt::format("{} items in groups of {}", extent(grid.global), extent(grid.local)));
  if (launch.sample) phrases.emplace_back("sampled");
  phrases.insert(phrases.end(), launch.what_ifs.begin(), launch.what_ifs.end());
  page.phrases(phrases, label);
  if (!launch.guessed.empty())
    page.paragraph({"guessed: " + shell_words(launch.guessed), Tone::warning}, " ");
}

void add_outputs(Page& page, const profile::OutputVerdict& outputs) {
  switch (outputs.agreement) {
    case Agreement::same: return page.paragraph({"Same outputs, bit for bit.", Tone::good});
    case Agreement::within_tolerance:
      return page.paragraph({"Same outputs, within the tolerance.", Tone::good});
    case Agreement::different: return page.paragraph({"Outputs differ: " + outputs.detail + ".", Tone::bad});
    case Agreement::not_compared: return page.paragraph({"Outputs not compared: " + outputs.detail + "."});
  }
}

double busy_microseconds(const profile::Time& time, Limit limit) {
  return time.busy[limit] * time.microseconds;
}

void add_verdict(Page& page, const Comparison& comparison, const Subject& a, const Subject& b) {
  const double factor = comparison.slowdown().value_or(1);
  const double gap = std::abs(a.launch.time->microseconds - b.launch.time->microseconds);
  if (gap < 0.005) return page.paragraph({"Both take the same estimated time.", Tone::strong});
  if (!comparison.is_resolved()) {
    return page.paragraph(
        {fmt::format("B takes ~{} the time of A. A gap of {} is below what the model can resolve.",
                     times(factor), duration(gap)),
         Tone::strong});
  }
  const bool slower = factor > 1;
  page.paragraph(
      {fmt::format("B is ~{} {} than A.", times(slower ? factor : 1 / factor), slower ? "slower" : "faster"),
       slower ? Tone::bad : Tone::strong});
  page.gap();
  add_cause(page, slower ? b : a, slower ? a : b, slower ? "B" : "A", slower ? "A" : "B");
}

void add_summary(Page& page, const Subject& a, const Subject& b) {
  Table table{{{"", Align::left}, {"A"}, {"B"}}};
  const auto add = [&](const std::string& name, const auto& text) {
    if (!(text(a) + text(b)).empty()) table.add({{name}, {text(a)}, {text(b)}});
  };
  add("time", [](const Subject& side) { return estimated(time_range(*side.launch.time)); });
  for (const auto& [name, part] : {std::pair{"  launch", &profile::Time::launch_microseconds},
                                   {"  work and transfer", &profile::Time::transfer_microseconds},
                                   {"  exposed latency", &profile::Time::latency_microseconds}})
    add(name, [&](const Subject& side) { return estimated(duration((*side.launch.time).*part)); });
  add("limiter", [](const Subject& side) { return std::string(limit_title(side.launch.time->limiter)); });
  add("runner-up", [](const Subject& side) { return std::string(limit_title(side.launch.time->runner_up)); });
  add("VGPRs", [](const Subject& side) { return grouped(side.launch.resources.vgprs); });
  add("local memory", [](const Subject& side) { return format_bytes(side.launch.resources.lds_bytes); });
  add("scratch per item",
      [](const Subject& side) { return format_bytes(side.launch.resources.scratch_bytes); });
  add("waves per SIMD", [](const Subject& side) {
    const u32 slots = side.launch.device_facts.wave_slots;
    return fmt::format("~{} of {}", amount(side.launch.occupancy.reached * slots),
                       amount(side.launch.occupancy.possible * slots));
  });
  add("rounds",
      [](const Subject& side) { return rounds(side.launch) == 0 ? "" : grouped(rounds(side.launch)); });
  add("active lanes", [](const Subject& side) { return percent(profile::lane_utilization(side.total)); });
  const auto per = [](const Subject& side, profile::Counter part, profile::Counter whole) {
    return side.total[whole] == 0 ? ""
                                  : amount(profile::ratio(side.total[part], side.total[whole]).value_or(0));
  };
  add("bytes a wave's load",
      [&](const Subject& side) { return per(side, global_load_bytes, global_load_requests); });
  add("loads in flight", [&](const Subject& side) { return per(side, loads_in_flight, stalls); });
  add("bytes in flight", [](const Subject& side) {
    const auto loads = profile::ratio(side.total[loads_in_flight], side.total[stalls]);
    const auto bytes = profile::ratio(side.total[global_load_bytes], side.total[global_load_requests]);
    return loads && bytes ? estimated(amount(*loads * *bytes)) : "";
  });
  add("VALU per access",
      [&](const Subject& side) { return per(side, valu_instructions, vmem_instructions); });
  add("lines over the fewest",
      [&](const Subject& side) { return per(side, cache_lines, cache_lines_needed); });
  add("uses of a DRAM byte", [](const Subject& side) {
    const std::optional<double> uses = reuse_of(side.launch).from_dram;
    return uses ? estimated(amount(*uses)) : "";
  });
  add("L1 hits", [](const Subject& side) { return estimated(percent(profile::l1_hit_rate(side.total))); });
  add("L2 hits", [](const Subject& side) { return estimated(percent(profile::l2_hit_rate(side.total))); });
  page.gap();
  page.table(table);
}

void add_counts(Page& page, const Subject& a, const Subject& b) {
  Table table{{{"per launch", Align::left, 12},
               {"A"},
               {"B"},
               {"B/A"},
               {"wave A"},
               {"wave B"},
               {"item A"},
               {"item B"}}};
  table.add({{"waves"},
             {compact(waves_in(a.launch))},
             {compact(waves_in(b.launch))},
             change(waves_in(a.launch), waves_in(b.launch))});
  const auto items = [](const Subject& side) { return static_cast<double>(volume(side.launch.grid.global)); };
  for (const Measure& measure : measures()) {
    const double first = total(a, measure), second = total(b, measure);
    if (first == 0 && second == 0) continue;
    // An item takes part in every instruction of its wave, so only bytes divide among the items.
    const auto per_item = [&](double sum, const Subject& side) {
      return Text{!measure.name.contains("bytes") ? "" : compact(sum / items(side))};
    };
    table.add({{(measure.is_estimate ? "~" : "") + std::string(measure.name)},
               {compact(first)},
               {compact(second)},
               change(first, second),
               {compact(first / waves_in(a.launch))},
               {compact(second / waves_in(b.launch))},
               per_item(first, a),
               per_item(second, b)});
  }
  page.gap();
  page.table(table);
}

void add_devices(Page& page, std::span<const Launch* const> launches) {
  Table table{{{launches.front()->kernel + " on", Align::left, 12},
               {"time"},
               {"relative"},
               {"limiter", Align::left},
               {"then", Align::left},
               {"occupancy"}}};
  const auto microseconds = [](const Launch* launch) { return launch->time->microseconds; };
  const double best = microseconds(std::ranges::min(launches, {}, microseconds));
  for (const Launch* launch : launches) {
    const profile::Time& time = *launch->time;
    const auto busy = [&](Limit limit) {
      return Text{fmt::format("{} {}", limit_title(limit), percent(time.busy[limit]))};
    };
    table.add({{launch->device_facts.title},
               {estimated(time_range(time))},
               {best > 0 ? estimated(times(time.microseconds / best)) : ""},
               busy(time.limiter),
               busy(time.runner_up),
               {estimated(percent(launch->occupancy.reached))}});
  }
  page.gap();
  page.table(table);
  page.paragraph({"The model cannot explain a measured ratio that these ranges do not allow.", Tone::faint});
}

}  // namespace

std::string compact(double value) {
  if (value < 1e4) return amount(value);
  constexpr std::string_view prefixes = "kMGTP";
  size_t prefix = 0;
  for (value /= 1000; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  return fmt::format("{:.3g}{}", value, prefixes[prefix]);
}

std::string times(double factor) {
  return (factor >= 0.1 && factor < 10 ? fmt::format("{:.2f}", factor) : amount(factor)) + "x";
}

void add_cause(Page& page, const Subject& slow, const Subject& fast, std::string_view slow_name,
               std::string_view fast_name) {
  const profile::Time &time = *slow.launch.time, &other = *fast.launch.time;
  const auto growth = [&](Limit limit) {
    return busy_microseconds(time, limit) - busy_microseconds(other, limit);
  };
  Limit unit = Limit::valu;
  for (size_t i = 0; i < profile::limit_count; ++i) {
    if (static_cast<Limit>(i) != Limit::latency)
      unit = std::ranges::max(unit, static_cast<Limit>(i), {}, growth);
  }
  const double half_gap = (time.microseconds - other.microseconds) / 2;
  const Limit limit =
      growth(time.limiter) >= half_gap ? time.limiter : std::ranges::max(unit, Limit::latency, {}, growth);
  std::vector<std::string> phrases{fmt::format("{} takes ~{} in {} and ~{} in {}", limit_title(limit),
                                               duration(busy_microseconds(time, limit)), slow_name,
                                               duration(busy_microseconds(other, limit)), fast_name)};
  const auto add_loads = [&](Limit loaded) {
    for (const Measure& measure : measures()) {
      const double more = total(slow, measure), less = total(fast, measure);
      if (measure.loads == loaded && more >= less * profile::time_resolution && more > 0)
        phrases.push_back(fmt::format("{} {} against {}", compact(more), measure.name, compact(less)));
    }
  };
  add_loads(limit);
  const auto resident = [](const Launch& launch) {
    return launch.occupancy.reached * launch.device_facts.wave_slots;
  };
  if (limit == Limit::latency && resident(slow.launch) * profile::time_resolution < resident(fast.launch)) {
    phrases.push_back(fmt::format("{} waves per SIMD against {}", amount(resident(slow.launch)),
                                  amount(resident(fast.launch))));
  }
  // Waves that wait no more often, and are no fewer, wait longer for a busier unit.
  if (limit == Limit::latency && phrases.size() == 1 && growth(unit) >= half_gap) add_loads(unit);
  page.phrases(phrases, "Why");
  const auto line = std::ranges::max_element(slow.lines, {},
                                             [](const profile::LineTotal& each) { return each.share.time; });
  if (line == slow.lines.end() || line->line == 0) return;
  page.paragraph({fmt::format("{} takes {} of {}'s time: {}", place(slow.launch, line->file, line->line),
                              estimated(percent(line->share.time)), slow_name,
                              slow.sources.line(line->file, line->line))},
                 "Where");
}

void add_comparison(Page& page, const Comparison& comparison) {
  page.gap();
  add_side(page, comparison.a, "A");
  add_side(page, comparison.b, "B");
  page.gap();
  if (comparison.same_code)
    page.paragraph({comparison.a.device_facts.vendor == "nvidia" ? "Same PTX, and so the same machine code."
                                                                 : "Same machine code."});
  add_outputs(page, comparison.outputs);
  for (const Launch* launch : {&comparison.a, &comparison.b}) {
    if (launch->fault) add_fault(page, *launch);
  }
  if (!comparison.slowdown()) return;
  const Subject a(comparison.a), b(comparison.b);
  add_verdict(page, comparison, a, b);
  add_summary(page, a, b);
  add_counts(page, a, b);
}

void add_diff(Page& page, std::span<const Comparison> comparisons) {
  for (const Comparison& comparison : comparisons) add_comparison(page, comparison);
  page.gap();
  page.paragraph(
      {"Counts are for the launch, and then for an average wave and work-item. Each item runs its wave's "
       "instructions. ~ marks an estimate.",
       Tone::faint});
}

std::string render_diff(std::span<const Comparison> comparisons, const Style& style) {
  Page page(style);
  add_diff(page, comparisons);
  return page.take();
}

void add_device_comparison(Page& page, const profile::Profile& profile) {
  std::map<std::string_view, std::vector<const Launch*>> kernels;
  for (const Launch& launch : profile.launches) {
    if (launch.time) kernels[launch.kernel].push_back(&launch);
  }
  for (const auto& [name, launches] : kernels) {
    const auto is_elsewhere = [&](const Launch* each) { return each->device != launches.front()->device; };
    if (std::ranges::any_of(launches, is_elsewhere)) add_devices(page, launches);
  }
}

}  // namespace wavegrind::report
