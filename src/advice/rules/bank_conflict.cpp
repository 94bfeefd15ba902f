#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "advice/replay.h"
#include "advice/rules/rules.h"
#include "advice/what_if.h"
#include "profile/access_cost.h"
#include "support/bits.h"
#include "support/numbers.h"
#include "support/text.h"

namespace wavegrind::advice {
namespace {

using enum profile::Counter;
using profile::Direction;
using profile::Space;

/// Random words of a table give 3.5 words in the busiest of 32 banks.
constexpr double beyond_chance = 4.5;

/// The lanes that are served together and fare worst.
struct Crowd {
  LaneMask lanes = 0;
  size_t words = 0;
  size_t banks = 1;
};

Crowd worst_crowd(const Site& site, u32 bank_count) {
  const profile::Example& example = *site.access->example;
  Crowd worst;
  for (const LaneMask group : example.lane_groups) {
    std::set<u32> words, banks;
    for (const u32 lane : SetBits(group & example.active)) {
      for (u32 k = 0; k < divide_up(site.access->bytes, 4); ++k) {
        words.insert(example.offsets[lane] / 4 + k);
        banks.insert((example.offsets[lane] / 4 + k) % bank_count);
      }
    }
    if (words.size() * worst.banks > worst.words * banks.size())
      worst = {group & example.active, words.size(), banks.size()};
  }
  return worst;
}

/// Cycles for each that is needed. Queues for one address are another rule's matter.
double factor(const Site& site) {
  const profile::Counters& counters = site.counters;
  const u64 spent = counters[lds_cycles] - counters[lds_address_conflict_cycles];
  return share(spent, spent - counters[lds_conflict_cycles]);
}

bool is_by_chance(const Site& site) { return !site.pattern.regular && factor(site) < beyond_chance; }

/// A padded tile in square groups has one bank with two words, which doubles the cycles but is no flaw.
bool is_crowded(const Evidence& evidence, const Site& site) {
  if (site.counters[lds_conflict_cycles] == 0) return false;
  if (is_by_chance(site) && site.direction == Direction::atomic) return false;
  const Crowd crowd = worst_crowd(site, evidence.device.lds.banks);
  return factor(site) >= 1.4 && 2 * crowd.words >= 3 * crowd.banks;
}

u64 conflicts_in(const Evidence& evidence, const Sites& array, const BankLayout& layout) {
  u64 cycles = 0;
  for (const Site* site : array) {
    for (const Use use : site->uses) cycles += replay_conflicts(evidence, evidence.access(use), layout);
  }
  return cycles;
}

/// The padding that leaves the array's accesses the fewest conflicts; of equals, the smallest.
BankLayout best_padding(const Evidence& evidence, const Sites& array, const Site& worst) {
  const u32 all_banks = 4 * evidence.device.lds.banks;
  const u32 element = std::bit_ceil(std::max(worst.access->bytes, 4U));
  const u32 row = worst.pattern.stride * 2 >= all_banks ? worst.pattern.stride : all_banks;
  std::vector<BankLayout> layouts;
  for (const u32 row_bytes : {row, all_banks}) {
    for (u32 padding = element; padding <= 16; padding *= 2) layouts.push_back({row_bytes, padding});
  }
  return std::ranges::min(layouts, {},
                          [&](const BankLayout& layout) { return conflicts_in(evidence, array, layout); });
}

struct Remedy {
  std::string fix;
  profile::Gain gain;
  std::optional<profile::Proof> proof;
};

Remedy find_remedy(const Evidence& evidence, const Sites& crowded) {
  const Site& worst = *crowded.front();
  const Sites array = evidence.sites(Space::local, [&](const Site& site) { return site.name == worst.name; });
  const profile::Counters now = sum(array);
  const BankLayout padded = best_padding(evidence, array, worst);
  const u64 left = conflicts_in(evidence, array, padded);
  const bool pads = worst.pattern.regular && 2 * left <= now[lds_conflict_cycles];
  WhatIf what_if(evidence);
  for (const Site* site : pads ? array : crowded) {
    for (const Use use : site->uses) {
      const u64 conflicts = pads ? replay_conflicts(evidence, evidence.access(use), padded) : 0;
      what_if.change(use, [&](profile::Counters& counters) {
        counters[lds_cycles] += conflicts - std::exchange(counters[lds_conflict_cycles], conflicts);
      });
    }
  }
  if (!pads) {
    return {worst.pattern.regular
                ? fmt::format("Index {} so that neighbouring lanes take neighbouring words.", worst.label())
                : fmt::format("Keep a copy of {} for each bank, as `table[index][lane % {}]`, if it fits.",
                              worst.label(), evidence.device.lds.banks),
            what_if.gain()};
  }
  const bool swizzles = std::has_single_bit(padded.row_bytes) &&
                        conflicts_in(evidence, array, {padded.row_bytes, 0, padded.padding}) <= left;
  return {fmt::format("Pad {} with {} B after every {}{}.", worst.label(), padded.padding,
                      format_bytes(padded.row_bytes), swizzles ? ", or xor its column with its row" : ""),
          what_if.gain(),
          profile::Proof{.before = evidence.per_wave(now[lds_cycles]),
                         .after = evidence.per_wave(now[lds_cycles] - now[lds_conflict_cycles] + left),
                         .unit = "cycles per wave"}};
}

std::string headline(const Site& site) {
  const std::string ways = amount(factor(site));
  if (ways.contains('.'))
    return fmt::format("{} local memory with bank conflicts: {}x the cycles needed.", site.verb(), ways);
  const bool vowel = ways.starts_with('8') || ways == "11" || ways == "18";
  return fmt::format("{} local memory with {} {}-way bank conflict.", site.verb(), vowel ? "an" : "a", ways);
}

std::string cause(const Evidence& evidence, const Site& site) {
  const Crowd crowd = worst_crowd(site, evidence.device.lds.banks);
  const std::string banks =
      crowd.banks == 1 ? "all in one bank"
                       : fmt::format("in {} of the {} banks", crowd.banks, evidence.device.lds.banks);
  const std::string spacing =
      site.pattern.regular ? format_bytes(site.pattern.stride) + " apart" : "scattered";
  return fmt::format("{} of {} are {}, {}.", lane_names(crowd.lanes), site.label(), spacing, banks);
}

std::string verdict(const Evidence& evidence) {
  const u64 conflicts = evidence.total[lds_conflict_cycles];
  if (conflicts == 0) return "0 LDS bank conflicts";
  return fmt::format("LDS bank conflicts slight or by chance ({} cycles per wave)",
                     amount(evidence.per_wave(conflicts)));
}

}  // namespace

void check_banks(const Evidence& evidence, profile::Advice& advice) {
  const size_t earlier = advice.findings.size();
  const Sites crowded =
      evidence.sites(Space::local, [&](const Site& site) { return is_crowded(evidence, site); });
  for (const Sites& array : by_array(crowded)) {
    const Remedy remedy = find_remedy(evidence, array);
    // A tile's set-up may waste much of very little.
    const bool is_plain =
        !is_by_chance(*array.front()) && sum(array)[lds_conflict_cycles] >= evidence.total[lds_cycles] / 5;
    if (remedy.gain.likely < (is_by_chance(*array.front()) ? worth_a_rewrite : worth_an_edit) && !is_plain)
      continue;
    for (const Site* site : array) {
      profile::Finding finding = evidence.finding(profile::Rule::bank_conflict, *site, remedy.gain);
      finding.headline = headline(*site);
      finding.message = cause(evidence, *site);
      finding.fix = remedy.fix;
      if (!site->pattern.regular) finding.futile = "Padding would not help: the indices follow no stride.";
      finding.proof = remedy.proof;
      const std::string groups =
          fmt::format("lds.{}_groups.b{}", site->direction == Direction::read ? "read" : "write",
                      32 * divide_up(site->access->bytes, 4));
      finding.assumed = evidence.assumed({"lds.banks", groups});
      advice.findings.push_back(std::move(finding));
    }
  }
  if (advice.findings.size() == earlier) advice.fine.push_back(verdict(evidence));
}

}  // namespace wavegrind::advice
