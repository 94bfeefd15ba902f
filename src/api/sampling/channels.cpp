#include "api/sampling/channels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/sampling/reuse.h"
#include "profile/rates.h"
#include "profile/totals.h"

namespace wavegrind::api::sampling {
namespace {

using enum profile::Counter;

struct Load {
  u64 busiest = 0;
  u64 requests = 0;
  u64 channels = 1;

  double unevenness() const {
    return std::max(profile::ratio(busiest * channels, requests).value_or(1), 1.0);
  }

  /// Moves one channel's requests towards the mean, as far as gives the busiest this unevenness.
  u64 evened(u64 own, double wanted) const {
    const double kept = unevenness() > wanted ? (wanted - 1) / (unevenness() - 1) : 1;
    return std::llround(std::lerp(1.0 * requests / channels, 1.0 * own, kept));
  }
};

/// The unevenness that more groups would not mend: that of a survey, if it is far beyond chance. Few groups
/// cannot load all channels, unless their lanes lie apart.
double lasting(const Load& load, const profile::Launch& survey, const profile::Counters& counters) {
  const double lines = profile::ratio(counters[cache_lines], profile::requests(counters)).value_or(1);
  const double places = static_cast<double>(survey.sample->groups) * (is_scattered(counters) ? lines : 1);
  const double by_chance = 4 * std::max(static_cast<double>(load.channels) / places, 1.0);
  return load.unevenness() > by_chance ? load.unevenness() : 1;
}

Load over_launch(const profile::ChannelLoad& load) {
  if (load.requests.empty()) return {};
  return {std::ranges::max(load.requests), std::reduce(load.requests.begin(), load.requests.end()),
          load.requests.size()};
}

Load in_steps(const profile::ChannelLoad& load) {
  Load result = over_launch(load);
  result.busiest = load.busiest;
  return result;
}

}  // namespace

void even_out_channels(profile::Launch& sample, const profile::Launch& survey, double share) {
  const auto load_of = [&](const profile::Counters& counters) {
    return Load{counters[busiest_channel_requests], counters[channel_requests], sample.device_facts.channels};
  };
  const auto whole = [&](const Load& load, const Load& wide, const profile::Counters& counters) {
    return std::max(load.unevenness() * share, lasting(wide, survey, counters));
  };
  for (size_t i = 0; i < sample.instructions.size(); ++i) {
    profile::Instruction& instruction = sample.instructions[i];
    const profile::Counters& wide = survey.instructions[i].counters;
    instruction.counters[busiest_channel_requests] = 0;
    for (profile::Access& access : instruction.accesses) {
      const Load load = load_of(access.counters);
      u64& busiest = access.counters[busiest_channel_requests];
      busiest = load.evened(busiest, whole(load, load_of(wide), wide));
      instruction.counters[busiest_channel_requests] += busiest;
    }
  }

  profile::ChannelLoad& channels = sample.channels;
  const profile::Counters total = profile::launch_total(survey);
  const Load steps = in_steps(channels), all = over_launch(channels), wide = over_launch(survey.channels);
  channels.busiest = steps.evened(channels.busiest, whole(steps, in_steps(survey.channels), total));
  const double overall = std::min(whole(all, wide, total), wide.unevenness());
  for (u64& requests : channels.requests) requests = all.evened(requests, overall);
}

}  // namespace wavegrind::api::sampling
