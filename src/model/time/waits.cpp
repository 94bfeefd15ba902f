#include "model/time/waits.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/time/service.h"
#include "profile/rates.h"

namespace wavegrind::model {
namespace {

using enum profile::Counter;

// Loads that are further apart than this, in instructions, are not taken to be in flight together.
constexpr size_t longest_batch = 1024;
// Misses come in runs, so the n lines of one request are only as risky as n to this power would be.
constexpr double independence = 0.25;

/// The chances that the slowest of some loads comes from at least as far as each level.
struct Depth {
  double beyond_first = 0;
  double l2 = 0;
  double beyond_l2 = 0;
  double dram = 0;
  double dram_lines = 0;  ///< The mean number.

  /// `share` is the chance that the other load is made at all.
  void add(const Depth& other, double share) {
    beyond_first += (1 - beyond_first) * other.beyond_first * share;
    l2 += (1 - l2) * other.l2 * share;
    beyond_l2 += (1 - beyond_l2) * other.beyond_l2 * share;
    dram += (1 - dram) * other.dram * share;
    dram_lines += other.dram_lines * share;
  }

  double cycles(const device::Device& device, double hit) const {
    const device::Latency& latency = device.latency;
    const double next = device.last_level ? latency.last_level : latency.dram;
    const double spread = dram > 0 ? latency.dram_spread * std::log(std::max(dram_lines / dram, 1.0)) : 0;
    return hit * (1 - beyond_first) + latency.array_cache * (beyond_first - l2) +
           latency.l2 * (l2 - beyond_l2) + next * (beyond_l2 - dram) + (latency.dram + spread) * dram;
  }
};

bool is_vector_load(const profile::Counters& counters) {
  return counters[l1_hits] + counters[l1_misses] + counters[global_atomic_requests] != 0;
}

bool reads_lds(const profile::Instruction& instruction) {
  return instruction.counters[lds_instructions] != 0 &&
         !std::ranges::contains(instruction.accesses, profile::Direction::write, &profile::Access::direction);
}

class WaitFinder {
 public:
  WaitFinder(const device::Device& device, const profile::Launch& launch)
      : device_(device), code_(launch.instructions), depths_(code_.size()) {
    waits_.cycles.resize(code_.size());
    waits_.latency.resize(code_.size());
    waits_.short_latency.resize(code_.size());
    for (const profile::Instruction& instruction : code_) {
      if (is_vector_load(instruction.counters)) all_loads_ += instruction.counters;
    }
    for (size_t i = 0; i < code_.size(); ++i) {
      if (!is_vector_load(code_[i].counters)) continue;
      const Counts counts{code_[i].counters};
      depths_[i] = depth_of(counts.counters, counts[l1_late_requests] + counts[global_atomic_requests]);
      waits_.latency[i] = depths_[i].cycles(device, device.latency.l1);
    }
  }

  Waits run() && {
    for (size_t i = 0; i < code_.size(); ++i) {
      if (code_[i].counters[awaited_loads] != 0) add_batch(i);
    }
    add_short_waits();
    count_meetings();
    return std::move(waits_);
  }

 private:
  /// `late` of the instruction's requests waited for L2 at least.
  Depth depth_of(const profile::Counters& own, double late) const {
    if (late == 0) return {};
    const auto lookups = [](const profile::Counters& of) {
      return of[array_cache_hits] + of[l2_hits] + of[l2_misses];
    };
    // A load that only ever follows others to their lines shares their fate.
    const profile::Counters& like = lookups(own) != 0 ? own : all_loads_;
    const u64 near =
        like[array_cache_hits] - std::min(like[array_cache_pending_hits], like[array_cache_hits]);
    const double l2 = 1 - profile::ratio(near, lookups(like)).value_or(0);
    const double beyond =
        l2 *
        profile::ratio(like[l2_misses] + like[l2_pending_hits], like[l2_hits] + like[l2_misses]).value_or(0);
    const double dram = beyond * (1 - profile::last_level_hit_rate(like).value_or(0));
    const double lines = static_cast<double>(lookups(own)) / late;
    const double chance = std::min(late / static_cast<double>(std::max<u64>(profile::requests(own), 1)), 1.0);
    const auto any = [&](double each) {
      return chance * (1 - std::pow(1 - std::min(each, 1.0), std::pow(std::max(lines, 1.0), independence)));
    };
    return {chance, any(l2), any(beyond), any(dram), chance * lines * dram};
  }

  /// The waits in which this load was the oldest, with the loads that followed it.
  void add_batch(size_t first) {
    const double count = Counts{code_[first].counters}[awaited_loads];
    const auto share = [&](size_t i) {
      return std::min(static_cast<double>(profile::requests(code_[i].counters)) / count, 1.0);
    };
    size_t end = first + 1;
    while (end < std::min(code_.size(), first + longest_batch) && code_[end].counters[stalls] == 0) ++end;
    Depth depth;
    double weights = 0;
    for (size_t i = first; i < end; ++i) {
      depth.add(depths_[i], share(i));
      weights += waits_.latency[i] * share(i);
    }
    if (weights == 0) return;
    const double cycles = count * depth.cycles(device_, device_.latency.l1);
    for (size_t i = first; i < end; ++i) waits_.cycles[i] += cycles * waits_.latency[i] * share(i) / weights;
    waits_.vector_waits += count;
    waits_.vector_cycles += cycles;
    waits_.dram_waits += count * depth.dram;
  }

  void count_meetings() {
    double since_barrier = 0;
    for (const profile::Instruction& instruction : code_) {
      const Counts counts{instruction.counters};
      since_barrier += counts[stalls];
      if (counts[barriers] > 0)
        waits_.meetings += std::min(counts[barriers], std::exchange(since_barrier, 0));
    }
  }

  /// Waits for LDS and for the scalar cache go to the last such load before them.
  void add_short_waits() {
    size_t last_lds = 0, last_scalar = 0;
    Depth scalar;
    for (size_t i = 0; i < code_.size(); ++i) {
      const Counts counts{code_[i].counters};
      waits_.cycles[last_lds] += counts[lds_stalls] * device_.latency.lds;
      if (counts[scalar_stalls] > 0) {
        waits_.cycles[last_scalar] +=
            counts[scalar_stalls] * scalar.cycles(device_, device_.latency.scalar_cache);
        scalar = {};
      }
      if (counts[lds_instructions] > 0) last_lds = i;
      if (reads_lds(code_[i]))
        waits_.short_latency[i] = device_.latency.lds + counts[lds_cycles] / counts[lds_instructions];
      if (counts[scalar_requests] == 0) continue;
      last_scalar = i;
      const Depth own = depth_of(counts.counters, counts[scalar_cache_misses]);
      waits_.short_latency[i] = own.cycles(device_, device_.latency.scalar_cache);
      scalar.add(own, 1);
    }
  }

  const device::Device& device_;
  const std::vector<profile::Instruction>& code_;
  std::vector<Depth> depths_;
  profile::Counters all_loads_;
  Waits waits_;
};

}  // namespace

Waits find_waits(const device::Device& device, const profile::Launch& launch) {
  return WaitFinder(device, launch).run();
}

}  // namespace wavegrind::model
