#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "advice/rules/rules.h"
#include "advice/what_if.h"
#include "profile/rates.h"
#include "support/numbers.h"

namespace wavegrind::advice {
namespace {

using enum profile::Counter;

double active_share(const profile::Counters& counters) {
  return profile::lane_utilization(counters).value_or(1);
}

profile::Finding part_filled_waves(const Evidence& evidence, double filled) {
  const u32 wave_size = evidence.launch.device_facts.wave_size;
  const u32 size = std::max<u32>(round_up(evidence.group_size(), wave_size), 64);
  WhatIf what_if(evidence);
  what_if.regroup(size);
  for (profile::Instruction& instruction : what_if.launch.instructions) {
    scale(instruction.counters,
          {instructions, salu_instructions, smem_instructions, scalar_requests, valu_cycles, issue_slots,
           integer_pipe_cycles, double_pipe_cycles, special_pipe_cycles, dependent_cycles, address_cycles,
           lds_port_cycles, awaited_loads, scalar_stalls, lds_stalls, barriers},
          filled);
  }
  profile::Finding finding = evidence.finding(profile::Rule::divergence, what_if.gain());
  finding.headline = fmt::format("The group size leaves waves only {} full.", percent(filled));
  finding.message =
      fmt::format("A group of {} does not fill waves of {} lanes, and idle lanes take the same time.",
                  counted(evidence.group_size(), "item"), wave_size);
  finding.fix = fmt::format("Launch groups of {}, or of another multiple of {}.", size, wave_size);
  finding.guessed = evidence.is_guessed("--local");
  return finding;
}

/// A branch or a loop of the source.
struct Control {
  u32 file = 0;
  u32 line = 0;
  bool loops = false;
};

std::vector<Control> controls_around(const Evidence& evidence, u32 instruction) {
  std::vector<Control> controls;
  for (const profile::Frame& frame : evidence.stack(instruction)) {
    for (const Token* keyword : evidence.outline(frame.file).controls_around(frame.line))
      controls.push_back({frame.file, keyword->line, !keyword->is_any_of({"if", "switch"})});
  }
  return controls;
}

/// PTX does not say who called inlined code, so an instruction with a control in sight is preferred.
u32 idlest_instruction(const Evidence& evidence) {
  constexpr size_t most_tried = 500;
  std::vector<u32> order(evidence.launch.instructions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](u32 i) {
    const profile::Counters& counters = evidence.launch.instructions[i].counters;
    return std::pair(static_cast<i64>(counters[valu_active_lanes] - counters[valu_lanes]), i);
  });
  if (order.size() > most_tried) order.erase(order.begin() + most_tried, order.end());
  const auto found =
      std::ranges::find_if(order, [&](u32 i) { return !controls_around(evidence, i).empty(); });
  return found != order.end() && active_share(evidence.launch.instructions[*found].counters) < 1
             ? *found
             : order.front();
}

/// Every second, third or fourth lane, as a test of `id % n` leaves them.
bool is_comb(LaneMask lanes) {
  if (std::popcount(lanes) < 8) return false;
  lanes >>= std::countr_zero(lanes);
  const int gap = std::countr_zero(lanes - 1);
  return gap >= 2 && gap <= 4 && lanes >> gap == (lanes ^ std::bit_floor(lanes));
}

/// An access that leaves lanes out in that way, if such accesses are a good part of all.
std::optional<u32> combed_access(const Evidence& evidence) {
  for (const profile::Space space : {profile::Space::local, profile::Space::global}) {
    const Sites combed =
        evidence.sites(space, [](const Site& site) { return is_comb(site.access->example->active); });
    if (!combed.empty() && 3 * profile::requests(sum(combed)) >= profile::requests(evidence.total))
      return combed.front()->uses.front().instruction;
  }
  return {};
}

/// The most lanes with which any arithmetic of the control's line ran.
double lanes_at(const Evidence& evidence, const Control& control) {
  double most = 0;
  for (u32 i = 0; i < evidence.launch.instructions.size(); ++i) {
    const profile::Frame& frame = evidence.stack(i).front();
    if (frame.file == control.file && frame.line == control.line)
      most = std::max(most, profile::lane_utilization(evidence.launch.instructions[i].counters).value_or(0));
  }
  return most;
}

/// The innermost control around an instruction that is of the kind that lost its lanes, and still had them.
Control blame(const Evidence& evidence, u32 instruction) {
  const profile::Counters& counters = evidence.launch.instructions[instruction].counters;
  const bool loops = counters[lanes_lost_to_loops] > counters[lanes_lost_to_branches];
  const std::vector<Control> controls = controls_around(evidence, instruction);
  const profile::Frame& own = evidence.stack(instruction).front();
  if (controls.empty()) return {own.file, own.line, loops};
  return std::ranges::max(controls, {}, [&](const Control& control) {
    return std::pair(control.loops == loops,
                     lanes_at(evidence, control) > 1.3 * profile::lane_utilization(counters).value_or(0));
  });
}

profile::Gain gain_when_converged(const Evidence& evidence, double filled) {
  WhatIf what_if(evidence);
  for (profile::Instruction& instruction : what_if.launch.instructions) {
    scale(instruction.counters,
          {valu_cycles, issue_slots, integer_pipe_cycles, double_pipe_cycles, special_pipe_cycles,
           dependent_cycles},
          std::min(active_share(instruction.counters) / filled, 1.0));
  }
  return what_if.gain();
}

profile::Finding branching(const Evidence& evidence, u32 instruction, const profile::Gain& gain) {
  const auto [file, line, loops] = blame(evidence, instruction);
  const std::string active = percent(active_share(evidence.total));
  profile::Finding finding = evidence.finding(profile::Rule::divergence, instruction, gain);
  finding.file = evidence.launch.files[file].path;
  finding.line = line;
  finding.headline = fmt::format("makes lanes diverge: {} of them are active.", active);
  finding.message =
      fmt::format("{}, so {} of the lanes do arithmetic on average.",
                  loops ? "Lanes of one wave leave this loop at different times, and wait for the last"
                        : "Lanes of one wave take different paths here, and the wave runs each in turn",
                  active);
  finding.fix = loops ? "Sort the items by their amount of work, or share a long item among a wave's lanes."
                      : fmt::format("Order the work so that each run of {} items takes the same path.",
                                    evidence.launch.device_facts.wave_size);
  finding.futile = "More waves would not help: idle lanes take the same time.";
  return finding;
}

}  // namespace

void check_divergence(const Evidence& evidence, profile::Advice& advice) {
  // Bounds tests and the last steps of a reduction idle lanes in any kernel, but not for long.
  constexpr double mostly_active = 0.7, half_active = 0.55, long_stretch = 300;
  const size_t earlier = advice.findings.size();
  const double filled =
      share(evidence.group_size(), round_up(evidence.group_size(), evidence.launch.device_facts.wave_size));
  if (filled < mostly_active && !advice.idle) advice.findings.push_back(part_filled_waves(evidence, filled));
  const double active = active_share(evidence.total);
  const std::optional<u32> combed = combed_access(evidence);
  if ((active < mostly_active * filled || combed) && !advice.idle) {
    const profile::Gain gain = gain_when_converged(evidence, filled);
    const bool is_plain =
        active < half_active * filled && evidence.per_wave(evidence.total[valu_instructions]) >= long_stretch;
    if (gain.likely >= worth_an_edit || is_plain || combed)
      advice.findings.push_back(branching(evidence, combed.value_or(idlest_instruction(evidence)), gain));
  }
  if (advice.findings.size() == earlier)
    advice.fine.push_back(active >= 0.995 ? "all lanes active" : percent(active) + " of lanes active");
}

}  // namespace wavegrind::advice
