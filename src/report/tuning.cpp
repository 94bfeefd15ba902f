#include "report/tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "report/diff.h"
#include "report/sections.h"
#include "report/time.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

using profile::Ranking;
using profile::Variant;

constexpr size_t usual_rows = 12;
constexpr size_t usual_problems = 6;
constexpr size_t most_values_shown = 12;

std::string name_of(const Ranking& ranking, const Variant& variant) {
  return profile::describe_values(ranking.parameters, variant.values);
}

u64 count_of(const Ranking& ranking, const auto& holds) {
  return std::ranges::count_if(ranking.variants, holds);
}

/// A real time has three significant digits.
std::string real_time(double microseconds) {
  if (microseconds >= 999.5) return fmt::format("{:.3g} ms", microseconds / 1000);
  return fmt::format("{:.{}f} us", microseconds, microseconds < 10 ? 2 : microseconds < 100 ? 1 : 0);
}

std::string range_of(const profile::Estimate& estimate) {
  return estimated(
      time_range({.microseconds = estimate.microseconds, .low = estimate.low, .high = estimate.high}));
}

/// As a multiple of the winner's time.
std::string relative(const Ranking& ranking, double microseconds) {
  const double best = *ranking.microseconds(*ranking.winner());
  if (best <= 0) return {};
  return ranking.measured_on ? times(microseconds / best) : estimated(times(microseconds / best));
}

u64 count_ranked(const Ranking& ranking) {
  return count_of(ranking, [](const Variant& each) { return each.rank != 0; });
}

void add_heading(Page& page, const Ranking& ranking) {
  if (ranking.first) {
    const bool sweeps_kernels = std::ranges::count(ranking.parameters, "kernel") != 0;
    std::vector<std::string> title{
        fmt::format("{} on {}", sweeps_kernels ? ranking.files.front().name : ranking.first->launch.kernel,
                    ranking.device_title)};
    if (!ranking.compiler.empty()) title.push_back(ranking.compiler);
    title.emplace_back(ranking.default_device ? "simulated on the default device" : "simulated");
    page.phrases(title, {}, Tone::strong);
  }
  std::vector<std::string> counts{counted(ranking.variants.size(), "variant")};
  if (ranking.shard.count > 1)
    counts.push_back(fmt::format("shard {}/{}", ranking.shard.number, ranking.shard.count));
  const auto add = [&](u64 count, std::string_view what) {
    if (count != 0) counts.push_back(fmt::format("{} {}", grouped(count), what));
  };
  add(count_of(ranking, [](const Variant& each) { return each.is_correct() == false; }), "wrong");
  add(count_of(ranking, [](const Variant& each) { return each.failure.has_value(); }), "failed");
  add(ranking.excluded, "more ruled out by --where");
  add(ranking.unsuitable, "more in groups that the kernel does not take");
  page.phrases(counts);
  if (const auto& device = ranking.measured_on) {
    page.paragraph(
        {fmt::format("{} timed on {} ({}) from {} caches",
                     grouped(count_of(ranking, [](const Variant& each) { return each.trial.has_value(); })),
                     device->name, device->platform, device->cold_caches ? "cold" : "warm")});
  }
  if (!ranking.guessed.empty()) page.paragraph({shell_words(ranking.guessed), Tone::warning}, "Guessed");
}

/// As it stands in the ranking, with its real time.
const Variant* first_of(const Ranking& ranking) {
  const auto found = std::ranges::find(ranking.variants, ranking.first->index, &Variant::index);
  return found == ranking.variants.end() ? &*ranking.first : &*found;
}

void add_verdict(Page& page, const Ranking& ranking) {
  const Variant &winner = *ranking.winner(), &first = *first_of(ranking);
  const u64 tied = count_of(ranking, [](const Variant& each) { return each.rank == 1; });
  const double best = *ranking.microseconds(winner);
  const std::string time = ranking.measured_on ? real_time(best) : range_of(*winner.estimate);
  std::string text =
      tied == 1
          ? fmt::format("{} {}, at {}.", name_of(ranking, winner),
                        count_ranked(ranking) == 1 ? "has no rival" : "wins", time)
          : fmt::format("{} variants tie for the best time, within {}. The fastest of them is {}, at {}.",
                        grouped(tied),
                        ranking.measured_on ? "the spread of their runs" : "what the model can resolve",
                        name_of(ranking, winner), time);
  const std::optional<double> first_time = ranking.microseconds(first);
  if (first_time && first.rank != 1 && *first_time > best)
    text += fmt::format(" The first, {}, takes {} as long.", name_of(ranking, first),
                        relative(ranking, *first_time));
  page.gap();
  page.paragraph({text, Tone::strong});
  page.gap();
  if (!winner.options.empty()) page.paragraph({shell_words(winner.options)}, "Use");
}

/// It is as uncertain as the estimates, so that no variant's range lies below it.
void add_floor(Page& page, const Subject& best) {
  const u64 bytes =
      best.total[profile::Counter::dram_read_bytes] + best.total[profile::Counter::dram_write_bytes];
  const double rate = best.launch.device_facts.capacity.dram_bytes;
  if (bytes == 0 || rate <= 0) return;
  const profile::Time& time = *best.launch.time;
  const double transfer = static_cast<double>(bytes) / rate * 1e6,
               floor = time.launch_microseconds + transfer;
  const double share = floor / time.microseconds;
  page.paragraph({fmt::format("{}: ~{} for a launch, and ~{} for the best's {} at DRAM's peak rate",
                              range_of({floor, time.low * share, time.high * share}),
                              duration(time.launch_microseconds), duration(transfer), format_bytes(bytes))},
                 "Floor");
}

/// What the model makes of a real device's winner that was not its own best.
std::string second_opinion(const Ranking& ranking, const Variant& best) {
  const double expected = ranking.winner()->estimate->microseconds / best.estimate->microseconds;
  return fmt::format(
      "its best was {}{}. {}", name_of(ranking, best),
      best.trial ? ", which took " + real_time(best.trial->microseconds) : "",
      expected < profile::time_resolution
          ? "It cannot tell that from the winner."
          : fmt::format("It expected the winner to take {} as long, and cannot explain its lead.",
                        estimated(times(expected))));
}

/// Sets the model's best against the first variant, or against the slowest if the first is as good.
void add_explanation(Page& page, const Ranking& ranking) {
  const auto [best, slowest] = ranking.extremes();
  const auto is_slower = [&](const Variant& other) {
    return other.estimate->microseconds >= best->estimate->microseconds * profile::time_resolution;
  };
  const bool beats_first = is_slower(*ranking.first);
  const Variant& rival = beats_first ? *ranking.first : *slowest;
  const profile::Launch *fast = ranking.exhibit(*best), *slow = ranking.exhibit(rival);
  if (fast == nullptr || slow == nullptr) return;
  if (best != ranking.winner()) page.paragraph({second_opinion(ranking, *best)}, "Model");
  const Subject subject(*fast);
  if (is_slower(rival)) {
    if (!beats_first) page.paragraph({name_of(ranking, rival)}, "Slowest");
    add_cause(page, Subject(*slow), subject, beats_first ? "the first" : "the slowest",
              best == ranking.winner() ? "the best" : "the model's best");
  }
  if (!ranking.measured_on) add_floor(page, subject);
}

/// For each value of a parameter, the best time that it allows.
void add_effects(Page& page, const Ranking& ranking) {
  if (ranking.parameters.size() < 2 || count_ranked(ranking) < 2 || ranking.measured_on) return;
  page.gap();
  page.paragraph({"The best time that each value allows:", Tone::faint});
  for (size_t i = 0; i < ranking.parameters.size(); ++i) {
    std::vector<std::string_view> seen;
    std::vector<std::string> phrases;
    for (const Variant& variant : ranking.variants) {
      if (variant.rank == 0 || seen.size() > most_values_shown ||
          std::ranges::count(seen, variant.values[i]) != 0)
        continue;
      seen.emplace_back(variant.values[i]);
      const std::string time = variant.rank == 1 ? "best" : relative(ranking, *ranking.microseconds(variant));
      phrases.push_back(seen.size() > most_values_shown ? "..."
                                                        : fmt::format("{}: {}", variant.values[i], time));
    }
    if (seen.size() > 1) page.phrases(phrases, ranking.parameters[i]);
  }
}

void add_table(Page& page, const Ranking& ranking, bool all_rows) {
  Table table{{{"rank"}}};
  for (const std::string& name : ranking.parameters) table.columns.push_back({name, Align::right, 6});
  table.columns.insert(table.columns.end(), {{"measured"},
                                             {"estimate"},
                                             {"relative"},
                                             {"limiter", Align::left, 7},
                                             {"instr."},
                                             {"lines"},
                                             {"VGPRs"},
                                             {"occ."},
                                             {"", Align::left}});
  std::map<u32, u32> sharers;
  for (const Variant& variant : ranking.variants) ++sharers[variant.rank];
  size_t hidden = 0;
  for (const Variant& variant : ranking.variants) {
    if (variant.rank == 0) continue;
    const bool is_first = variant.index == ranking.first->index;
    if (!all_rows && table.rows.size() >= usual_rows && !is_first) {
      ++hidden;
      continue;
    }
    const profile::Estimate& estimate = *variant.estimate;
    std::vector<Text> cells{{fmt::format("{}{}", sharers[variant.rank] > 1 ? "=" : "", variant.rank),
                             variant.rank == 1 ? Tone::good : Tone::plain}};
    for (const std::string& value : variant.values) cells.push_back({value});
    const bool shows_counts = !ranking.measured_on;
    cells.insert(cells.end(), {{variant.trial ? real_time(variant.trial->microseconds) : ""},
                               {range_of(estimate)},
                               {relative(ranking, *ranking.microseconds(variant))},
                               {std::string(limit_title(estimate.limiter))},
                               {shows_counts ? compact(static_cast<double>(estimate.instructions)) : ""},
                               {shows_counts ? compact(static_cast<double>(estimate.cache_lines)) : ""},
                               {grouped(estimate.vgprs)},
                               {estimated(percent(estimate.occupancy))},
                               {is_first ? "first" : "", Tone::faint}});
    table.add(std::move(cells));
  }
  page.gap();
  page.table(table);
  if (hidden != 0) page.paragraph({fmt::format("{} more: --all lists them.", grouped(hidden)), Tone::faint});
}

/// Of a compiler's messages, the first error.
std::string gist(const std::string& message) {
  const std::vector<std::string_view> lines = split(message, '\n');
  const auto error =
      std::ranges::find_if(lines, [](std::string_view line) { return line.contains("error"); });
  return std::string(error != lines.end() ? *error : lines.front());
}

std::string cause_of(const Variant& variant) {
  if (variant.failure) return gist(variant.failure->message);
  return variant.trial ? "on the device, " + variant.trial->outputs.detail : variant.outputs.detail;
}

/// Variants with one cause share a line, unless all are to be listed.
void add_causes(Page& page, const Ranking& ranking, std::vector<const Variant*> variants,
                std::string_view label, bool all_rows) {
  std::ranges::sort(variants, {}, &Variant::index);
  std::map<std::string, size_t> sharers;
  for (const Variant* variant : variants) ++sharers[cause_of(*variant)];
  size_t lines = 0, left = variants.size();
  if (left != 0) page.gap();
  for (const Variant* variant : variants) {
    const std::string cause = cause_of(*variant);
    const size_t count = all_rows ? 1 : std::exchange(sharers[cause], 0);
    if (count == 0 || (!all_rows && lines == usual_problems)) continue;
    const std::string others = count > 1 ? " and " + counted(count - 1, "other") : "";
    page.paragraph({fmt::format("{}{}: {}", name_of(ranking, *variant), others, cause), Tone::bad},
                   lines++ == 0 ? label : " ");
    left -= count;
  }
  if (left != 0) page.paragraph({fmt::format("and {} more: --all lists them", grouped(left))}, " ");
}

void add_problems(Page& page, const Ranking& ranking, bool all_rows) {
  constexpr std::array labels{"Build", "Launch", "Fault", "Device", "Wrong"};
  std::array<std::vector<const Variant*>, labels.size()> kinds;
  for (const Variant& variant : ranking.variants) {
    if (!variant.may_win())
      kinds[variant.failure ? static_cast<size_t>(variant.failure->stage) : labels.size() - 1].push_back(
          &variant);
  }
  for (size_t kind = 0; kind < kinds.size(); ++kind)
    add_causes(page, ranking, kinds[kind], labels[kind], all_rows);
}

/// Whether the variants that differ only in this parameter all came out alike, in every figure.
bool is_idle(const Ranking& ranking, size_t parameter) {
  std::map<std::vector<std::string>, const Variant*> by_other_values;
  for (const Variant& variant : ranking.variants) {
    std::vector<std::string> values = variant.values;
    values[parameter].clear();
    const Variant& like = *by_other_values.emplace(std::move(values), &variant).first->second;
    if (like.estimate != variant.estimate || like.outputs.agreement != variant.outputs.agreement)
      return false;
  }
  return std::ranges::count_if(by_other_values,
                               [](const auto& each) { return each.second->estimate.has_value(); }) <
         std::ranges::count_if(
             ranking.variants, [](const Variant& each) { return each.estimate.has_value(); });
}

/// A tie between copies of one variant would pass for an answer.
void add_idle_parameters(Page& page, const Ranking& ranking) {
  std::vector<std::string_view> idle;
  for (size_t i = 0; i < ranking.parameters.size(); ++i) {
    if (is_idle(ranking, i)) idle.emplace_back(ranking.parameters[i]);
  }
  if (idle.empty()) return;
  page.paragraph(
      {fmt::format("No figure of the model changes with {}. A macro has no effect if the source sets it "
                   "again, or tests it with #ifdef, which holds for 0 too.",
                   fmt::join(idle, " or ")),
       Tone::warning});
}

void add_checks(Page& page, const Ranking& ranking) {
  const auto is_unchecked = [](const Variant& each) { return each.rank != 0 && !each.is_correct(); };
  const u64 ranked = count_ranked(ranking);
  const u64 unchecked = count_of(ranking, is_unchecked);
  page.gap();
  if (unchecked == 0) {
    const bool is_alone = ranked == 1 && ranking.winner()->index == ranking.first->index;
    page.paragraph(is_alone ? Text{"No other variant confirms its outputs."}
                            : Text{"Every ranked variant gives the first one's outputs.", Tone::good});
  } else {
    const Variant& example = *std::ranges::find_if(ranking.variants, is_unchecked);
    const bool is_sampled = !example.trial && (example.estimate->sampled || ranking.first->estimate->sampled);
    page.paragraph({fmt::format("The outputs of {} of {} were not compared{}: {}.{}", grouped(unchecked),
                                counted(ranked, "ranked variant"),
                                &example == ranking.winner() ? ", the best's among them" : "",
                                (example.trial ? example.trial->outputs : example.outputs).detail,
                                is_sampled ? " --full or --on compares them." : ""),
                    Tone::warning});
  }
  if (ranking.blank_outputs)
    page.paragraph(
        {"Those outputs are all zeros, which a wrong variant may give too. Fill the inputs with `random`.",
         Tone::warning});
  if (count_of(ranking, [](const Variant& each) { return each.is_correct() == false; }) > ranked) {
    page.paragraph(
        {"Most variants differ from the first. If that one is wrong, list right values first. If it is "
         "rounding, raise --tolerance. --compare names the buffers that must agree.",
         Tone::warning});
  }
}

}  // namespace

std::string render_tuning(const Ranking& ranking, bool all_rows, const Style& style) {
  Page page(style);
  add_heading(page, ranking);
  if (ranking.winner() != nullptr) {
    add_verdict(page, ranking);
    add_explanation(page, ranking);
    add_table(page, ranking, all_rows);
    add_effects(page, ranking);
  }
  add_problems(page, ranking, all_rows);
  if (ranking.winner() != nullptr) {
    add_checks(page, ranking);
    add_idle_parameters(page, ranking);
  }
  return page.take();
}

}  // namespace wavegrind::report
