#include "api/sampling/reuse.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "profile/rates.h"
#include "support/bits.h"

namespace wavegrind::api::sampling {
namespace {

using profile::Counter;
using enum profile::Counter;

/// Of reading, and of writing.
template <class T>
using BothWays = std::array<T, 2>;

/// A buffer, or all private memory.
struct Pool {
  u64 bytes = 0;
  profile::Counters counters;
};

u64 resident_waves(const profile::Launch& launch) {
  const profile::DeviceFacts& facts = launch.device_facts;
  const double slots = launch.occupancy.possible * facts.compute_units * facts.simds * facts.wave_slots;
  return std::min<u64>(launch.waves, std::llround(slots));
}

size_t pool_of(const profile::Launch& launch, const profile::Access& access) {
  return access.buffer.value_or(launch.buffers.size());
}

std::vector<Pool> pools_of(const profile::Launch& launch) {
  std::vector<Pool> pools;
  pools.reserve(launch.buffers.size() + 1);
  for (const profile::Buffer& buffer : launch.buffers) pools.push_back({buffer.bytes});
  // A wave takes over the private memory of the one before it in its slot.
  pools.push_back({resident_waves(launch) * launch.device_facts.wave_size * launch.resources.scratch_bytes});
  for (const profile::Instruction& instruction : launch.instructions) {
    for (const profile::Access& access : instruction.accesses)
      pools[pool_of(launch, access)].counters += access.counters;
  }
  return pools;
}

/// L2, or the cache behind it.
struct Level {
  const device::Device& device;
  const device::Cache& cache;
  BothWays<Counter> ways;
  Counter misses;
  double parts = 1;   ///< Each has its own copy of what its compute units use.
  double copies = 1;  ///< Within a part.

  static Level l2(const device::Device& device) {
    return {device,          device.l2, {fetch_bytes, write_bytes}, l2_misses, 1.0 * device.chip.partitions,
            device.l2_copies};
  }

  /// Lanes that stride over the channels reach only some slices of the cache.
  double capacity_for(const profile::Counters& own) const {
    const bool crowds = device.channels.map != device::ChannelMap::hashed && is_scattered(own);
    const double slices = profile::ratio(own[channel_requests], own[busiest_channel_requests]).value_or(1);
    return static_cast<double>(cache.bytes) / copies *
           (crowds ? std::min(slices / device.channels.count, 1.0) : 1);
  }

  /// Whether the cache holds all that the launch touches between two sweeps of a pool.
  bool keeps(std::span<const Pool> pools, const Pool& pool, double sweeps) const {
    double touched = 0;
    for (const Pool& other : pools)
      touched +=
          std::min<double>(other.bytes, other.counters[misses] * cache.line_bytes / std::max(sweeps, parts));
    return touched <= capacity_for(pool.counters);
  }

  /// From the scaled traffic of the sample, and how much more that of the smaller one is.
  double extrapolate(const Pool& pool, double scaled, double fall, const Trend& trend) const {
    if (!trend.groups.is_seen()) return scaled;
    // The bytes of a run are a fixed part, and a part that grows with its groups.
    const Growth& groups = trend.groups;
    const double traffic = scaled - fall * groups.smaller / (groups.sample - groups.smaller) *
                                        (1 - groups.sample / groups.whole);
    if (!trend.resident_groups.is_seen() || !is_scattered(pool.counters)) return traffic;
    // The hit rate of random accesses grows with the cache, up to the share of the buffer that it holds.
    const auto [fewer, some, all] = trend.resident_groups;
    const double held = capacity_for(pool.counters) / static_cast<double>(pool.bytes);
    if (held >= 1) return traffic;
    const double at_best = scaled * (1 - held) / (1 - held * some / all);
    return std::min(traffic, std::max(scaled - fall * (all - some) / (some - fewer), at_best));
  }

  double whole_traffic(std::span<const Pool> pools, size_t index, Counter way, const Pool& smaller,
                       const Pool& surveyed, const Trend& trend) const {
    const Pool& pool = pools[index];
    const auto scaled = static_cast<double>(pool.counters[way]);
    const auto once = static_cast<double>(divide_up(pool.bytes, cache.fill_bytes) * cache.fill_bytes);
    const double traffic =
        extrapolate(pool, scaled, static_cast<double>(smaller.counters[way]) - scaled, trend);
    // All groups use the same part of the buffer if the three runs move about the same bytes.
    const double moved = scaled * trend.groups.sample / trend.groups.whole;
    const auto moves_as_much = [&](const Pool& other, double groups) {
      return std::abs(other.counters[way] * groups / trend.groups.whole - moved) <= 0.05 * moved;
    };
    const bool is_common = trend.groups.is_seen() && moves_as_much(smaller, trend.groups.smaller) &&
                           moves_as_much(surveyed, trend.survey.sample->groups);
    const double most = keeps(pools, pool, scaled / once) ? std::min(scaled, once * parts) : scaled;
    return std::min(std::max(traffic, is_common ? moved : once), most);
  }

  /// The share of each pool's scaled traffic that the whole launch has.
  std::vector<BothWays<double>> shares(const profile::Launch& sample, const Trend& trend) const {
    const std::vector<Pool> pools = pools_of(sample), smaller = pools_of(trend.smaller),
                            surveyed = pools_of(trend.survey);
    std::vector<BothWays<double>> result(pools.size(), {1, 1});
    for (size_t i = 0; i < pools.size(); ++i) {
      for (const size_t way : {0, 1}) {
        if (const u64 scaled = pools[i].counters[ways[way]])
          result[i][way] = whole_traffic(pools, i, ways[way], smaller[i], surveyed[i], trend) /
                           static_cast<double>(scaled);
      }
    }
    return result;
  }
};

void keep_shares(profile::Access& access, BothWays<double> l2, BothWays<double> dram, double first_round) {
  profile::Counters& counters = access.counters;
  const auto shrink = [&](Counter counter, double share) {
    const u64 before = counters[counter];
    counters[counter] = std::llround(static_cast<double>(before) * share);
    return before - counters[counter];
  };
  const size_t way = access.direction == profile::Direction::write;
  shrink(fetch_bytes, l2[0]);
  shrink(write_bytes, l2[1]);
  shrink(dram_read_bytes, dram[0]);
  shrink(dram_write_bytes, dram[1]);
  shrink(dram_activations, dram[way]);
  const u64 shared = shrink(l2_misses, l2[way]);
  counters[l2_hits] += shared;
  // Groups that start together read in step, so they wait for the same fetch.
  if (way == 0 && !is_scattered(counters)) counters[l2_pending_hits] += std::llround(shared * first_round);
  const u64 lookups =
      std::llround(static_cast<double>(counters[last_level_hits] + counters[last_level_misses]) * l2[way]);
  shrink(last_level_misses, dram[way]);
  counters[last_level_hits] = lookups - std::min(lookups, counters[last_level_misses]);
}

}  // namespace

bool is_scattered(const profile::Counters& counters) {
  return counters[cache_lines] > 2 * counters[cache_lines_needed];
}

void credit_reuse(const device::Device& device, profile::Launch& sample, const Trend& trend) {
  const std::vector<BothWays<double>> l2 = Level::l2(device).shares(sample, trend);
  std::vector<BothWays<double>> dram = l2;
  if (device.last_level) {
    const Level last{device, *device.last_level, {dram_read_bytes, dram_write_bytes}, last_level_misses};
    dram = last.shares(sample, trend);
  }
  const double first_round = profile::ratio(resident_waves(sample), sample.waves).value_or(1);
  for (profile::Instruction& instruction : sample.instructions) {
    for (profile::Access& access : instruction.accesses) {
      const profile::Counters before = access.counters;
      keep_shares(access, l2[pool_of(sample, access)], dram[pool_of(sample, access)], first_round);
      for (size_t i = 0; i < profile::counter_count; ++i)
        instruction.counters.values[i] += access.counters.values[i] - before.values[i];
    }
  }
}

}  // namespace wavegrind::api::sampling
