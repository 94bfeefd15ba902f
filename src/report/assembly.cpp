#include "report/assembly.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "profile/rates.h"
#include "profile/waits.h"
#include "report/access_cost.h"
#include "report/analysis.h"
#include "report/line_view.h"
#include "report/sections.h"
#include "support/error.h"

namespace wavegrind::report {
namespace {

using enum profile::Counter;

/// Its lines are the instructions themselves, so they need no heading.
bool is_assembly(const profile::SourceFile& file) {
  return std::ranges::any_of(std::array{".s", ".S", ".asm", ".ptx"},
                             [&](const char* end) { return file.path.ends_with(end); });
}

/// Empty unless waves wait at the instruction.
std::string wait_comment(const profile::Launch& launch, const profile::Instruction& instruction) {
  std::vector<std::string> parts;
  if (instruction.counters[stalls] != 0)
    parts.push_back(loads_at_a_wait(instruction.counters) + " in flight");
  if (const auto cycles = profile::wait_cycles(launch, instruction))
    parts.push_back(estimated(amount(std::round(*cycles))) + " cycles");
  return parts.empty() ? "" : fmt::format("  ; {}", fmt::join(parts, ", "));
}

void add_instruction(Table& table, const profile::Launch& launch, const profile::Instruction& instruction) {
  const u64 runs = instruction.counters[instructions];
  const bool faulted = launch.fault && &instruction == &launch.instructions[launch.fault->instruction];
  const double lanes = profile::lane_utilization(instruction.counters).value_or(1);
  const Tone tone = faulted ? Tone::bad : runs == 0 && !launch.fault ? Tone::faint : Tone::plain;
  const profile::Frame& frame = profile::frame_of(launch, instruction);
  std::vector<Text> row{
      {is_assembly(launch.files[frame.file]) && frame.line != 0 ? std::to_string(frame.line) : ""},
      {fmt::format("{}{:x}", faulted ? "fault> " : "", instruction.address), Tone::faint},
      {launch.fault ? "" : per_wave(runs, launch), tone},
      {lanes < 1 ? percent(lanes) : ""},
      {instruction.live_registers != 0 ? std::to_string(instruction.live_registers) : "", Tone::faint},
      {instruction.text + wait_comment(launch, instruction), tone}};
  // An instruction that reached several buffers or spaces gets a row for each.
  const bool several = instruction.accesses.size() > 1;
  if (instruction.accesses.size() != 1) table.add(row);
  for (const profile::Access& access : instruction.accesses) {
    if (several)
      row = {{}, {}, {}, {}, {}, {"  " + access_name(launch, access.space, access.direction, access.buffer)}};
    if (access.space != profile::Space::scalar) add_cost_cells(row, launch, access.space, access.counters);
    table.add(row);
  }
}

Table listing(const profile::Launch& launch, std::optional<u32> only_line) {
  Table table{{{"line"},
               {"addr"},
               {"runs"},
               {"lanes"},
               {"live"},
               {"instruction", Align::left, 30},
               {"per wave"},
               {"needed"},
               {""}}};
  const Sources sources(launch);
  std::optional<std::pair<u32, u32>> heading;
  for (const profile::Instruction& instruction : launch.instructions) {
    const std::vector<profile::Frame>& stack = launch.stacks[instruction.stack];
    if (only_line && std::ranges::count(stack, *only_line, &profile::Frame::line) == 0) continue;
    const profile::Frame& frame = stack.front();
    if (!is_assembly(launch.files[frame.file]) && heading != std::pair(frame.file, frame.line)) {
      heading = {frame.file, frame.line};
      const std::string source = frame.line == 0 ? "(no source line)" : sources.line(frame.file, frame.line);
      table.add_heading({fmt::format("{}  {}", place(launch, frame.file, frame.line), source), Tone::strong});
    }
    add_instruction(table, launch, instruction);
  }
  return table;
}

}  // namespace

std::string render_assembly(const profile::Profile& profile, const Style& style, std::optional<u32> line) {
  Page page(style);
  bool listed = false;
  for (const profile::Launch& launch : profile.launches) {
    const Table table = listing(launch, line);
    if (table.rows.empty()) continue;
    listed = true;
    add_title(page, launch);
    page.gap();
    page.table(table);
    if (line) add_line_details(page, launch, *line);
    if (launch.fault) add_fault(page, launch);
  }
  if (!listed && line) throw InputError(fmt::format("no instruction belongs to line {}", *line));
  page.gap();
  page.paragraph({listed ? "Runs and costs are averages for one wave. Lanes are shown where some are idle. "
                           "`live` counts the vector registers that hold a value."
                         : "No kernel was launched.",
                  Tone::faint});
  return page.take();
}

}  // namespace wavegrind::report
