// A group reads the same few bytes many times. They hit in the first cache, but each read takes the address
// unit's time, and local memory would serve it sooner.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "advice/rules/rules.h"
#include "advice/what_if.h"
#include "profile/rates.h"
#include "support/numbers.h"
#include "support/text.h"

namespace wavegrind::advice {
namespace {

using enum profile::Counter;
using profile::Space;

/// Less reuse than this does not pay for the barrier and the halo.
constexpr double many_times = 8;

/// Neighbouring lanes read neighbouring elements, so that they would not conflict in the banks.
bool would_suit_banks(const Evidence& evidence, const Site& site) {
  if (site.direction != profile::Direction::read || !site.buffer || evidence.is_written(*site.buffer))
    return false;
  // An image's texels are stored in tiles, so its stride says nothing of the coordinates.
  return site.pattern.regular && site.pattern.addresses > 1 &&
         (site.space == Space::image || site.pattern.stride <= site.access->bytes);
}

/// A filtered read loads several texels for each lane, and local memory would not blend them.
bool is_filtered(const Evidence& evidence, const Site& site) {
  return site.each(global_load_bytes) > site.access->bytes * evidence.launch.device_facts.wave_size;
}

profile::Gain gain_when_tiled(const Evidence& evidence, const Sites& array, u32 tile_bytes, double times) {
  WhatIf what_if(evidence);
  what_if.add_local_memory(tile_bytes);
  for (const Site* site : array) {
    const u64 cycles = evidence.device.lds.read_groups.at(divide_up(site->access->bytes, 4) - 1).size();
    for (const Use use : site->uses) {
      profile::Counters& counters = what_if.launch.instructions[use.instruction].counters;
      counters[lds_instructions] = counters[lds_requests] = counters[global_load_requests];
      counters[lds_cycles] = counters[lds_port_cycles] = cycles * counters[lds_requests];
      counters[lds_stalls] += counters[awaited_loads];
      // The loads that fill the tile remain, with all the misses, and a plain loop waits for each.
      scale(counters, {global_load_requests, address_cycles}, 1 / times);
      counters[awaited_loads] = counters[global_load_requests];
      counters[l1_late_requests] = profile::requests(counters);
    }
  }
  return what_if.gain();
}

std::optional<profile::Finding> find(const Evidence& evidence, const Sites& array) {
  const Site& site = *array.front();
  const profile::Counters counters = sum(array);
  const u64 groups = volume(evidence.launch.grid.groups()) * evidence.launch.repeats;
  const u64 room = evidence.device.lds.max_group_bytes -
                   std::min(evidence.device.lds.max_group_bytes, evidence.launch.resources.lds_bytes);
  // Groups that share a cache fetch for each other, so a group's misses are the least that it uses. Of a
  // small table it may well use all.
  const u64 buffer_bytes = evidence.launch.buffers[*site.buffer].bytes;
  const u64 fetched = counters[l2_read_bytes] + counters[array_cache_hits] * evidence.device.l1.line_bytes;
  const u64 tile_bytes = buffer_bytes <= room ? buffer_bytes : fetched / groups;
  const double times = share(counters[global_load_bytes], tile_bytes * groups);
  if (times < many_times || tile_bytes > room) return {};
  const profile::Gain gain = gain_when_tiled(evidence, array, tile_bytes, times);
  if (gain.likely < worth_a_rewrite) return {};

  profile::Finding finding = evidence.finding(profile::Rule::untiled, site, gain);
  finding.headline = fmt::format("reads the same part of {} again and again.", site.label());
  finding.message = fmt::format(
      "Each group reads {} of {}, and an estimated {} of that hits in the first cache. A hit still takes "
      "the address unit {}.",
      format_bytes(counters[global_load_bytes] / groups), site.label(),
      percent(profile::l1_hit_rate(counters)), counted(std::llround(site.each(address_cycles)), "cycle"));
  finding.fix =
      fmt::format("Copy the part of {} that a group uses to local memory, and read it there.", site.label());
  finding.futile = "A larger cache or more bandwidth would not help.";
  return finding;
}

}  // namespace

void check_tiling(const Evidence& evidence, profile::Advice& advice) {
  if (evidence.time.limiter != profile::Limit::address_unit) return;
  for (const Space space : {Space::global, Space::image}) {
    const Sites reads = evidence.sites(space, [&](const Site& site) {
      return would_suit_banks(evidence, site) && !is_filtered(evidence, site);
    });
    for (const Sites& array : by_array(reads)) {
      if (std::optional<profile::Finding> finding = find(evidence, array))
        advice.findings.push_back(std::move(*finding));
    }
  }
}

}  // namespace wavegrind::advice
