#include "advice/advice.h"

#include <algorithm>

#include "advice/rules/rules.h"

namespace wavegrind::advice {
namespace {

using enum profile::Counter;

/// Waves that only test a bound and leave make no access and run a few dozen instructions at most.
bool did_next_to_nothing(const Evidence& evidence) {
  constexpr double few_accesses = 0.05;
  constexpr double few_instructions = 100;
  const profile::Counters& total = evidence.total;
  const u64 accesses =
      total[global_load_requests] + total[global_store_requests] + total[global_atomic_requests];
  const bool idle = evidence.per_wave(accesses) < few_accesses || volume(evidence.launch.grid.global) == 1;
  return idle && evidence.per_wave(total[instructions]) < few_instructions;
}

/// A line that both reads and writes an array gets one finding.
void join_twins(std::vector<profile::Finding>& findings) {
  std::map<std::tuple<profile::Rule, std::string, u32, std::string, std::string>, size_t> places;
  std::vector<profile::Finding> joined;
  for (profile::Finding& finding : findings) {
    const auto [place, is_new] = places.try_emplace(
        {finding.rule, finding.file, finding.line, finding.subject, finding.fix}, joined.size());
    if (is_new) {
      joined.push_back(std::move(finding));
    } else {
      std::ranges::copy(finding.instructions, std::back_inserter(joined[place->second].instructions));
    }
  }
  findings = std::move(joined);
}

}  // namespace

profile::Advice advise(const device::Device& device, const profile::Launch& launch) {
  // A sum of launches of many sizes has no grid to reason about.
  if (launch.fault || launch.varied) return {};
  const Evidence evidence(device, launch);
  profile::Advice advice{.idle = did_next_to_nothing(evidence)};
  for (const auto check : {check_divergence, check_banks, check_coalescing, check_channels, check_thrashing,
                           check_tiling, check_narrow_loads, check_uniform_loads, check_atomics,
                           check_scratch, check_spills, check_occupancy, check_grid}) {
    check(evidence, advice);
  }
  if (advice.idle) advice.fine.clear();
  join_twins(advice.findings);
  rank(advice.findings);
  return advice;
}

void rank(std::vector<profile::Finding>& findings) {
  std::ranges::stable_sort(findings, std::greater{},
                           [](const profile::Finding& finding) { return finding.gain.likely; });
}

}  // namespace wavegrind::advice
