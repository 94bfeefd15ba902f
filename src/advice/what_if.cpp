#include "advice/what_if.h"

#include <algorithm>

#include "advice/gain.h"
#include "model/occupancy.h"
#include "model/time/estimate.h"
#include "profile/rates.h"
#include "profile/totals.h"

namespace wavegrind::advice {
namespace {

using profile::Counters;
using profile::Direction;
using enum profile::Counter;

u64 times(u64 count, double factor) { return std::llround(static_cast<double>(count) * factor); }

/// Of accesses that use whole lines, of which `to_l2` pass the first level and `to_memory` L2.
void set_traffic(Counters& counters, const device::Device& device, Direction direction, double to_l2,
                 double to_memory) {
  const bool reads = direction == Direction::read;
  const u64 bytes = counters[cache_lines] * device.l1.line_bytes;
  const u64 asked = times(bytes, to_l2), fetched = times(bytes, to_memory);
  const u64 lookups = asked / device.l2.line_bytes;
  const double past_last_level = 1 - profile::last_level_hit_rate(counters).value_or(0);
  scale(counters, {l2_pending_hits, l2_partial_sectors, fetch_bytes, dram_read_bytes}, 0);
  counters[reads ? l2_read_bytes : l2_write_bytes] = asked;
  counters[reads ? fetch_bytes : write_bytes] = fetched;
  counters[reads ? dram_read_bytes : dram_write_bytes] = times(fetched, past_last_level);
  counters[dram_activations] = fetched / device.channels.interleave_bytes;
  counters[l2_misses] = std::min(fetched / device.l2.line_bytes, lookups);
  counters[l2_hits] = lookups - counters[l2_misses];
  counters[channel_requests] =
      asked / (reads ? device.channels.read_request_bytes : device.channels.write_request_bytes);
  counters[busiest_channel_requests] =
      counters[channel_requests] / (device.channels.count * device.chip.partitions);
  if (reads) counters[l1_late_requests] = times(profile::requests(counters), to_l2);
}

}  // namespace

WhatIf::WhatIf(const Evidence& evidence) : launch(evidence.launch), evidence_(evidence) {}

void WhatIf::coalesce(const Sites& sites) {
  const device::Device& device = evidence_.device;
  for (const Direction direction : {Direction::read, Direction::write}) {
    Sites alike = sites;
    std::erase_if(alike, [&](const Site* site) { return site->direction != direction; });
    // An unrolled loop's first access takes the misses of the others, so traffic is shared out afresh.
    const Counters now = sum(alike);
    const u64 used = now[cache_lines_needed] * device.l1.line_bytes;
    const double to_l2 = std::min(share(now[l2_read_bytes] + now[l2_write_bytes], used), 1.0);
    const double to_memory = std::min(share(std::max(now[fetch_bytes], now[write_bytes]), used), to_l2);
    for (const Site* site : alike) {
      const bool fast = direction == Direction::read && site->access->bytes <= 4;
      const u64 cycles =
          divide_up(launch.device_facts.wave_size,
                    fast ? device.address_unit.fast_lanes_per_cycle : device.address_unit.lanes_per_cycle);
      change({site}, [&](Counters& counters) {
        counters[cache_lines] = counters[cache_lines_needed];
        counters[address_cycles] = std::min(
            counters[address_cycles], std::max(cycles * profile::requests(counters), counters[cache_lines]));
        set_traffic(counters, device, direction, to_l2, to_memory);
      });
    }
  }
}

void WhatIf::thin_second_level(const Sites& sites, double kept) {
  change(sites, [&](Counters& counters) {
    const u64 lookups = times(counters[l2_hits] + counters[l2_misses], kept);
    counters[l2_hits] = lookups - std::min(lookups, counters[l2_misses]);
    scale(counters,
          {l1_late_requests, l2_pending_hits, l2_read_bytes, channel_requests, busiest_channel_requests},
          kept);
  });
}

void WhatIf::thin_memory(const Sites& sites, double kept) {
  change(sites, [&](Counters& counters) {
    counters[l2_hits] += times(counters[l2_misses], 1 - kept);
    scale(counters, {l2_misses, l2_pending_hits, fetch_bytes, dram_read_bytes, dram_activations}, kept);
  });
}

void WhatIf::scale_grid(double factor) {
  const u64 waves_per_group = divide_up(evidence_.group_size(), launch.device_facts.wave_size);
  const u64 groups = std::max<u64>(times(volume(launch.grid.groups()), factor), 1);
  // The time model asks only for the numbers of groups and of waves in each.
  launch.grid = {.global = {evidence_.group_size(), static_cast<u32>(groups), 1},
                 .local = {evidence_.group_size(), 1, 1}};
  launch.waves = groups * waves_per_group * launch.repeats;
}

void WhatIf::regroup(u32 size) {
  const profile::Resources& resources = launch.resources;
  const u32 waves = divide_up(size, launch.device_facts.wave_size);
  const u32 groups = divide_up(volume(launch.grid.global), size);
  const u32 lds_bytes = std::min<u64>(times(resources.lds_bytes, share(size, evidence_.group_size())),
                                      evidence_.device.lds.max_group_bytes);
  launch.grid = {.global = {size, groups, 1}, .local = {size, 1, 1}};
  launch.waves = u64{groups} * waves * launch.repeats;
  launch.occupancy =
      model::occupancy(evidence_.device, {waves, resources.vgprs, resources.sgprs, lds_bytes}, groups);
}

void WhatIf::add_local_memory(u32 bytes) {
  profile::Resources& resources = launch.resources;
  resources.lds_bytes += bytes;
  const u32 waves = divide_up(evidence_.group_size(), launch.device_facts.wave_size);
  launch.occupancy =
      model::occupancy(evidence_.device, {waves, resources.vgprs, resources.sgprs, resources.lds_bytes},
                       volume(launch.grid.groups()));
}

profile::Gain WhatIf::gain() {
  const double peaks = share(profile::launch_total(launch)[busiest_channel_requests],
                             evidence_.total[busiest_channel_requests]);
  launch.channels = evidence_.launch.channels;
  profile::scale(launch.channels, peaks);
  return gain_between(evidence_.time, model::estimate_time(evidence_.device, launch), Basis::what_if);
}

void scale(Counters& counters, std::initializer_list<profile::Counter> names, double factor) {
  for (const profile::Counter name : names) counters[name] = times(counters[name], factor);
}

}  // namespace wavegrind::advice
