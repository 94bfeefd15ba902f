// Banks and lane groups of local memory, from the rule of model/lds_banks.h: each group of lanes takes as
// many cycles as its busiest bank has distinct words.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "hardware/probe/inference/topics.h"

namespace wavegrind::hardware::probe {
namespace {

// Fixed costs make half of the work take somewhat more than half of the time.
bool is_half(double share) { return share > 0.4 && share < 0.68; }
bool is_whole(double share) { return share > 0.88 && share < 1.14; }

/// With all lanes in one bank, an access takes a cycle for each. A mask that keeps every group in one bank
/// leaves that so, and one that splits every group evenly halves it. Lanes are in one group if no mask of the
/// first kind parts them. Groups for which some mask does neither are not found; no known GPU has such.
device::LaneGroups find_groups(const std::vector<double>& times) {
  if (times.size() > max_lanes || !std::has_single_bit(times.size())) return {};
  std::vector<u32> keeping;
  for (u32 mask = 0; mask < times.size(); ++mask) {
    if (is_whole(times[mask] / times[0])) {
      keeping.push_back(mask);
    } else if (!is_half(times[mask] / times[0])) {
      return {};
    }
  }
  device::LaneGroups groups;
  for (u32 lane = 0; lane < times.size(); ++lane) {
    auto group = std::ranges::find_if(groups, [&](LaneMask each) {
      const u32 distance = lane ^ std::countr_zero(each);
      return std::ranges::all_of(keeping, [&](u32 mask) { return std::popcount(distance & mask) % 2 == 0; });
    });
    if (group == groups.end()) group = groups.insert(group, 0);
    *group |= LaneMask{1} << lane;
  }
  // True groups are kept whole by as many masks as there are groups. A group for each lane is no conflict
  // seen.
  if (groups.size() != keeping.size() || groups.size() == times.size()) return {};
  return groups;
}

std::string spell(LaneMask group) {
  std::vector<std::string> runs;
  while (group != 0) {
    const u32 first = std::countr_zero(group), end = first + std::countr_one(group >> first);
    runs.push_back(end == first + 1 ? fmt::to_string(first) : fmt::format("{}-{}", first, end - 1));
    group &= ~low_bits(end);
  }
  return fmt::to_string(fmt::join(runs, ","));
}

/// As `parse_lane_groups` takes them: only the first period of a pattern that repeats.
std::string spell(const device::LaneGroups& groups) {
  const u32 lanes = std::popcount(groups[0]);
  if (groups[0] == low_bits(lanes)) return fmt::to_string(lanes);
  const LaneMask period = low_bits(std::bit_ceil<u32>(std::bit_width(groups[0])));
  std::vector<std::string> lists;
  for (const LaneMask group : groups) {
    if ((group & period) != 0) lists.push_back(spell(group));
  }
  return fmt::to_string(fmt::join(lists, " "));
}

/// Empty also if a group holds more than the banks can serve at once: the compiler then split the access.
device::LaneGroups groups_of(const BankSplits& splits, const device::Device& known) {
  if (splits.microseconds.size() * (splits.paired ? 2 : 1) != known.chip.wave_size) return {};
  const device::LaneGroups groups = find_groups(splits.microseconds);
  const bool fits = !groups.empty() && u64{splits.bytes} * std::popcount(groups[0]) <= 4 * known.lds.banks;
  return fits ? groups : device::LaneGroups();
}

Conclusion infer_pairing(const Readings& readings, const device::Device& known) {
  const char* key = "lds.paired_reads";
  u32 widths = 0, joined = 0, apart = 0;
  for (const BankSplits& paired : readings.bank_splits) {
    if (!paired.paired) continue;
    ++widths;
    const auto plain = std::ranges::find_if(readings.bank_splits, [&](const BankSplits& each) {
      return !each.paired && !each.write && each.bytes == paired.bytes;
    });
    const size_t before = plain == readings.bank_splits.end() ? 0 : groups_of(*plain, known).size();
    const size_t after = groups_of(paired, known).size();
    joined += after != 0 && 2 * after == before;
    apart += after != 0 && after == before;
  }
  if (widths != 0 && joined == widths) return {key, "true", "lanes that read in pairs join two groups"};
  if (widths != 0 && apart == widths) return {key, "false", "lanes that read in pairs keep their groups"};
  return unclear(key, "lanes that read in pairs follow no one rule");
}

}  // namespace

/// Each doubling of a stride halves the banks in use, until all lanes are in one.
Conclusions infer_banks(const Readings& readings, const device::Device& /*known*/) {
  const std::vector<double>& times = readings.bank_stride_microseconds;
  if (times.empty()) return {};
  const auto share = [&](size_t power) { return times[power] / times.back(); };
  size_t power = times.size() - 1;
  while (power > 0 && is_whole(share(power - 1))) --power;
  if (power == 0 || power + 1 == times.size() || power >= 32 || !is_half(share(power - 1)))
    return {unclear("lds.banks", "the time does not double with the stride and then stay level")};
  const u32 banks = 1U << power;
  return {
      {"lds.banks", fmt::to_string(banks), fmt::format("conflicts grow up to a stride of {} words", banks)}};
}

Conclusions infer_lane_groups(const Readings& readings, const device::Device& known) {
  if (readings.bank_splits.empty()) return {};
  Conclusions conclusions;
  for (const BankSplits& splits : readings.bank_splits) {
    if (splits.paired) continue;
    const std::string key =
        fmt::format("lds.{}_groups.b{}", splits.write ? "write" : "read", 8 * splits.bytes);
    const device::LaneGroups groups = groups_of(splits, known);
    conclusions.push_back(
        groups.empty() ? unclear(key, "no groups fit the times, or the compiler split the access")
                       : Conclusion{key, spell(groups),
                                    fmt::format("{} lane patterns agree", splits.microseconds.size())});
  }
  conclusions.push_back(infer_pairing(readings, known));
  return conclusions;
}

}  // namespace wavegrind::hardware::probe
