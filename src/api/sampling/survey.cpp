#include "api/sampling/survey.h"

#include <algorithm>
#include <span>

#include "profile/rates.h"
#include "profile/totals.h"

namespace wavegrind::api::sampling {
namespace {

using enum profile::Counter;

/// The counters of the cache model come last.
constexpr auto first_estimated = static_cast<size_t>(scalar_cache_hits);

u64 lookups(const profile::Counters& counters) { return counters[cache_lines] + counters[scalar_requests]; }

void take_caches(profile::Instruction& instruction, std::span<const profile::Access> in_windows) {
  for (const profile::Access& alike : in_windows) {
    profile::Access* access = profile::find_alike(instruction.accesses, alike);
    if (access == nullptr) continue;
    profile::Counters wanted = alike.counters;
    profile::scale(wanted, profile::ratio(lookups(access->counters), lookups(wanted)).value_or(0));
    for (size_t i = first_estimated; i < profile::counter_count; ++i) {
      instruction.counters.values[i] += wanted.values[i] - access->counters.values[i];
      access->counters.values[i] = wanted.values[i];
    }
  }
}

}  // namespace

bool counts_agree(const profile::Launch& survey, const profile::Launch& windows) {
  const profile::Counters first = profile::launch_total(survey), second = profile::launch_total(windows);
  return std::equal(first.values.begin(), first.values.begin() + first_estimated, second.values.begin(),
                    [](u64 a, u64 b) { return std::max(a, b) - std::min(a, b) <= a / 200; });
}

profile::Launch with_caches_of(profile::Launch survey, const profile::Launch& windows) {
  for (size_t i = 0; i < survey.instructions.size(); ++i)
    take_caches(survey.instructions[i], windows.instructions[i].accesses);
  survey.sample->compute_units = windows.sample->compute_units;
  if (const auto factor = profile::ratio(profile::launch_total(survey)[channel_requests],
                                         profile::launch_total(windows)[channel_requests])) {
    survey.channels = windows.channels;
    profile::scale(survey.channels, *factor);
  }
  return survey;
}

}  // namespace wavegrind::api::sampling
