#include "api/sampling/plans.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "api/sampling.h"
#include "support/bits.h"

namespace wavegrind::api::sampling {
namespace {

u64 filled_slots(const Layout& layout) {
  return std::min<u64>(layout.groups_per_unit, divide_up(volume(layout.grid), layout.units));
}

/// As many as `count` groups fill, and the same number in each partition.
u32 units_for(const Layout& layout, u64 count) {
  const auto units = static_cast<u32>(std::clamp<u64>(count / filled_slots(layout), 1, layout.units));
  return units > layout.partitions ? units - units % layout.partitions : units;
}

}  // namespace

Plan Layout::windows(u64 count) const {
  const u64 slots = filled_slots(*this), groups = volume(grid), resident = std::min(slots * units, groups);
  if (3 * count >= 2 * resident && resident < groups) {
    // Each window starts with cold caches, so a few long ones are truer than many short ones.
    const u64 rounds = std::max<u64>(count / resident, 1), windows = std::clamp<u64>(rounds / 8, 1, 4);
    const u64 window = rounds / windows * resident;
    return {spread_windows(groups, window, window * windows), units};
  }
  const u32 some = units_for(*this, count);
  // Groups are dealt in rotation, so those that share a unit's cache are a chip's width apart.
  const GroupRange all = spread_windows(groups, std::min(slots, count) * units, 1).front();
  Plan plan{{}, some};
  for (u64 first = (std::min<u64>(units, groups) - some) / 2; first < all.count; first += units)
    plan.groups.push_back({all.first + first, std::min<u64>(some, all.count - first)});
  return plan;
}

Plan Layout::survey(u64 count) const {
  // Multiples of these fill the range from 0 to 1 evenly, and fall in step with no period of the grid.
  constexpr std::array steps{std::numbers::phi, std::numbers::sqrt2, std::numbers::sqrt3};
  std::vector<u32> sizes(grid.begin(), grid.end());
  std::erase(sizes, 1);
  std::set<u64> chosen;
  for (u64 i = 0; i < count; ++i) {
    u64 index = 0;
    for (size_t axis = sizes.size(); axis-- > 0;) {
      double place = std::fmod(0.5 + static_cast<double>(i) * steps[axis], 1);
      if (axis + 1 == sizes.size()) place = (static_cast<double>(i) + place) / static_cast<double>(count);
      index = index * sizes[axis] + std::min<u64>(place * sizes[axis], sizes[axis] - 1);
    }
    chosen.insert(index);
  }
  Plan plan{{}, units_for(*this, chosen.size())};
  for (const u64 index : chosen) plan.groups.push_back({index, 1});
  return plan;
}

}  // namespace wavegrind::api::sampling
