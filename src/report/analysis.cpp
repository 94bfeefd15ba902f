#include "report/analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "profile/rates.h"
#include "report/reuse.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

using profile::Place;
using enum profile::Counter;

constexpr size_t most_entries = 6;
constexpr std::array<std::pair<profile::Counter, std::string_view>, 3> causes{
    {{lanes_lost_to_branches, "branches"},
     {lanes_lost_to_loops, "uneven loops"},
     {lanes_lost_to_partial_waves, "part-filled waves"}}};

std::string line_name(const Subject& subject, const Place& at) {
  if (at.line == 0) return "code with no line";
  return subject.is_one_file() ? fmt::format("line {}", at.line) : place(subject.launch, at.file, at.line);
}

/// One sentence to a row, under one label.
void add_list(Page& page, std::span<const Text> sentences, std::string_view label) {
  for (const Text& sentence : sentences.first(std::min(sentences.size(), most_entries)))
    page.paragraph(sentence, std::exchange(label, " "));
  if (sentences.size() > most_entries)
    page.paragraph(
        {fmt::format("and {} more, which --json has", sentences.size() - most_entries), Tone::faint}, " ");
}

void add_registers(Page& page, const Subject& subject) {
  const profile::Launch& launch = subject.launch;
  const auto peak = std::ranges::max_element(launch.instructions, {}, [&](const profile::Instruction& each) {
    return std::pair(each.live_registers, profile::frame_of(launch, each).line != 0);
  });
  std::vector<std::string> phrases;
  if (peak != launch.instructions.end() && peak->live_registers != 0) {
    const profile::Frame& frame = profile::frame_of(launch, *peak);
    phrases.push_back(fmt::format("at most {} live, on {}", peak->live_registers,
                                  line_name(subject, {frame.file, frame.line})));
  }
  if (const auto& step = launch.analysis.register_step) {
    phrases.push_back(fmt::format("{} fewer ({}) would allow {} waves per SIMD",
                                  launch.resources.vgprs - step->registers, step->registers,
                                  amount(step->occupancy * launch.device_facts.wave_slots)));
    phrases.push_back(step->pays ? fmt::format("that pays ~{:.2f}x, if nothing spills", step->gain.likely)
                                 : "that would not pay");
  } else if (!phrases.empty()) {
    phrases.emplace_back("fewer would allow no more waves");
  }
  page.phrases(phrases, "Registers");
}

Text describe(const Subject& subject, const profile::PrivateArray& array) {
  constexpr std::array homes{"registers", "LDS", "scratch"};
  const std::string name = array.name.empty() ? "Private data" : "`" + array.name + "`";
  std::string text = fmt::format("{} ({}) is in {}", name, line_name(subject, array.declared),
                                 homes[static_cast<size_t>(array.home)]);
  const bool in_memory = array.home != profile::Home::registers;
  if (array.indexed) {
    text += fmt::format(", {} {} indexes it at run time", in_memory ? "because" : "though",
                        line_name(subject, *array.indexed));
  }
  if (in_memory) text += fmt::format(": {} accesses a wave", amount(array.accesses));
  return {text + ".", array.home == profile::Home::scratch ? Tone::warning : Tone::plain};
}

void add_private_memory(Page& page, const Subject& subject) {
  const profile::Analysis& analysis = subject.launch.analysis;
  std::vector<Text> arrays;
  arrays.reserve(analysis.private_arrays.size());
  for (const profile::PrivateArray& array : analysis.private_arrays)
    arrays.push_back(describe(subject, array));
  add_list(page, arrays, "Private");
  if (const u32 spilled = subject.launch.resources.spilled_vgprs) {
    page.paragraph({fmt::format("{}, with {} scratch accesses a wave", counted(spilled, "VGPR"),
                                amount(analysis.spill_accesses)),
                    Tone::warning},
                   "Spills");
  }
}

void add_barriers(Page& page, const Subject& subject) {
  const profile::Launch& launch = subject.launch;
  std::vector<std::string> phrases;
  for (const bool kept : {true, false}) {
    std::vector<std::string> places;
    for (const profile::Barrier& barrier : launch.analysis.barriers) {
      if (barrier.kept == kept) places.push_back(line_name(subject, barrier.place));
    }
    if (places.empty()) continue;
    if (places.size() > most_entries) {
      places[most_entries - 1] = fmt::format("{} more", places.size() - most_entries + 1);
      places.resize(most_entries);
    }
    phrases.push_back(fmt::format("{} on {}", kept ? "kept" : "removed", fmt::join(places, ", ")));
    const u32 wave_size = launch.device_facts.wave_size;
    if (kept && launch.device_facts.vendor == "amd" && volume(launch.grid.local) <= wave_size &&
        launch.resources.max_group_size > wave_size && !launch.compiler.empty())
      phrases.emplace_back("a group is one wave, so declaring its size (reqd_work_group_size) removes them");
  }
  page.phrases(phrases, "Barriers");
}

Text describe(const Subject& subject, const profile::Merge& merge) {
  const std::string start = fmt::format("`{}` ({}): ", merge.array, line_name(subject, merge.place));
  const char* kind = merge.writes ? "write" : "read";
  if (merge.obstacle == profile::Obstacle::none) {
    return {start + fmt::format("{}s of {} B became {} of {} B.", kind, merge.element_bytes,
                                merge.instructions, merge.bytes)};
  }
  const std::string cause =
      merge.obstacle == profile::Obstacle::stride
          ? fmt::format("a lane's elements are {} B apart", grouped(merge.stride))
      : merge.obstacle == profile::Obstacle::aliasing
          ? "they are neighbours, but an access between them may overlap (try restrict)"
          : "they are neighbours, but the compiler may not know their alignment (try a vector type)";
  return {start +
          fmt::format("{} of {} B stay apart: {}.", counted(merge.instructions, kind), merge.bytes, cause)};
}

void add_merges(Page& page, const Subject& subject) {
  std::vector<Text> merges;
  merges.reserve(subject.launch.analysis.merges.size());
  for (const profile::Merge& merge : subject.launch.analysis.merges)
    merges.push_back(describe(subject, merge));
  add_list(page, merges, "Merging");
}

/// The lines with the most of something.
std::vector<const profile::LineTotal*> top_lines(const Subject& subject, const auto& measure) {
  std::vector<const profile::LineTotal*> lines;
  for (const profile::LineTotal& line : subject.lines) {
    if (measure(line.counters) != 0 && measure(line.counters) >= measure(subject.total) / 20)
      lines.push_back(&line);
  }
  std::ranges::stable_sort(lines, std::greater{},
                           [&](const profile::LineTotal* line) { return measure(line->counters); });
  lines.resize(std::min(lines.size(), most_entries));
  std::ranges::sort(lines);
  return lines;
}

void add_waits(Page& page, const Subject& subject) {
  std::vector<std::string> phrases;
  for (const profile::LineTotal* line :
       top_lines(subject, [](const profile::Counters& each) { return each[stalls]; })) {
    phrases.push_back(
        fmt::format("{} at {} on {}", loads_at_a_wait(line->counters),
                    line->counters[stalls] > subject.launch.waves
                        ? "each of " + per_wave(line->counters[stalls], subject.launch) + " waits"
                        : "the wait",
                    line_name(subject, {line->file, line->line})));
  }
  page.phrases(phrases, "In flight");
}

void add_lost_lane_table(Page& page, const Subject& subject) {
  const auto idle = [](const profile::Counters& each) {
    u64 lost = 0;
    for (const auto& [counter, name] : causes) lost += each[counter];
    return lost;
  };
  if (profile::lane_utilization(subject.total).value_or(1) > 0.9) return;
  Table table{{{"lanes lost on", Align::left}, {"source", Align::left, 12}}};
  for (const auto& [counter, name] : causes) table.columns.push_back({std::string(name)});
  for (const profile::LineTotal* line : top_lines(subject, idle)) {
    std::vector<Text> row{{line_name(subject, {line->file, line->line})},
                          {subject.sources.line(line->file, line->line)}};
    for (const auto& [counter, name] : causes) {
      const double share = profile::ratio(line->counters[counter], line->counters[valu_lanes]).value_or(0);
      row.push_back({share < 0.005 ? "" : percent(share)});
    }
    table.add(std::move(row));
  }
  page.gap();
  page.table(table);
}

}  // namespace

std::string loads_at_a_wait(const profile::Counters& counters) {
  const std::string loads = amount(profile::ratio(counters[loads_in_flight], counters[stalls]).value_or(0));
  return loads + (loads == "1" ? " load" : " loads");
}

void add_lost_lanes(Page& page, const profile::Counters& counters) {
  std::vector<std::string> phrases;
  for (const auto& [counter, name] : causes) {
    const double share = profile::ratio(counters[counter], counters[valu_lanes]).value_or(0);
    if (share >= 0.005) phrases.push_back(fmt::format("{} to {}", percent(share), name));
  }
  page.phrases(phrases, "Lost lanes");
}

void add_analysis(Page& page, const Subject& subject) {
  page.gap();
  add_registers(page, subject);
  add_private_memory(page, subject);
  add_barriers(page, subject);
  add_merges(page, subject);
  add_tables(page, subject.launch);
  add_waits(page, subject);
  add_lost_lanes(page, subject.total);
  add_lost_lane_table(page, subject);
}

}  // namespace wavegrind::report
