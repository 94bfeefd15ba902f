#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "advice/rules/rules.h"
#include "advice/what_if.h"
#include "profile/rates.h"
#include "support/numbers.h"
#include "support/text.h"

namespace wavegrind::advice {
namespace {

using enum profile::Counter;
using profile::Space;

bool is_uniform(const Evidence& evidence, const Site& site) {
  if (site.direction != profile::Direction::read || !site.buffer || site.access->bytes < 4) return false;
  // The example is the request with the most lines, so one that stays in a sector may hide a wider one.
  return !evidence.is_written(*site.buffer) && site.pattern.addresses == 1 &&
         2 * site.pattern.lanes > evidence.launch.device_facts.wave_size &&
         site.each(global_load_sectors) < 1.5;
}

profile::Gain gain_when_scalar(const Evidence& evidence, const Sites& sites) {
  WhatIf what_if(evidence);
  for (const Site* site : sites) {
    for (const Use use : site->uses) {
      profile::Counters& counters = what_if.launch.instructions[use.instruction].counters;
      counters[scalar_requests] = counters[smem_instructions] =
          std::exchange(counters[global_load_requests], 0);
      counters[scalar_stalls] += std::exchange(counters[awaited_loads], 0);
      scale(counters, {address_cycles, l1_hits, l1_misses, l1_late_requests}, 0);
    }
  }
  return what_if.gain();
}

}  // namespace

void check_uniform_loads(const Evidence& evidence, profile::Advice& advice) {
  // Without a scalar unit, a vector load is how one address is read.
  if (evidence.device.unit.single_issue) return;
  const Sites uniform =
      evidence.sites(Space::global, [&](const Site& site) { return is_uniform(evidence, site); });
  for (const Sites& array : by_array(uniform)) {
    const Site& site = *array.front();
    const u64 loads = sum(array)[global_load_requests];
    const profile::Gain gain = gain_when_scalar(evidence, array);
    // In a group of several rows, one address for a wave is more often a row's own than a table's.
    const bool is_plain = evidence.launch.grid.local[0] == evidence.group_size() &&
                          evidence.per_wave(loads) >= 8 && loads >= evidence.total[vmem_instructions] / 4;
    if (gain.likely < worth_an_edit && !is_plain) continue;
    profile::Finding finding = evidence.finding(profile::Rule::uniform_load, site, gain);
    finding.headline = fmt::format("reads one address of {} with a vector load.", site.label());
    finding.message = fmt::format(
        "All lanes read the same address of {}, {} times a wave, through the vector path. The buffer has {}, "
        "and the scalar cache {}.",
        site.label(), amount(evidence.per_wave(loads)),
        format_bytes(evidence.launch.buffers[*site.buffer].bytes),
        format_bytes(evidence.device.scalar_cache.bytes));
    finding.fix = fmt::format(
        "Mark {} `constant` or `restrict`, and index it with values that do not come from a work-item's id.",
        site.label());
    advice.findings.push_back(std::move(finding));
  }
}

}  // namespace wavegrind::advice
