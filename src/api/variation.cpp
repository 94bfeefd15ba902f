#include "api/variation.h"

#include <ranges>

#include "profile/totals.h"

namespace wavegrind::api {

profile::Variation vary(const Request& request, const Target& target, const Run& run, u32 count,
                        const ProgressListener& listener) {
  const profile::Launch& first = run.profile;
  profile::Variation variation{.kernel = first.kernel, .device_title = first.device_facts.title};
  const auto add = [&](const profile::Launch& launch) {
    variation.runs.push_back({profile::total_microseconds(launch), profile::launch_total(launch)});
  };
  add(first);
  Simulator simulator(target.build.module, *target.kernel, target.device, request.host);
  for (u32 seed = 1; seed <= count; ++seed) {
    simulator.shuffle(seed);
    profile::Launch launch =
        execute(simulator, target.device, run.recipe, request.limits, listener).result.profile;
    if (launch.fault) {
      variation.faulted = std::move(launch);
      break;
    }
    add(launch);
    for (const auto& [was, is] : std::views::zip(first.buffers, launch.buffers)) {
      if (was.digest && is.digest && was.digest != is.digest) variation.differing_output = is.name;
    }
  }
  return variation;
}

}  // namespace wavegrind::api
