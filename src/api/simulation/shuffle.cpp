#include "api/simulation/shuffle.h"

#include <algorithm>
#include <random>

namespace wavegrind::api {

std::vector<u64> gap_pages(size_t regions, u64 seed) {
  // 16 MiB, so that a region may start in any set of the largest cache.
  constexpr u64 most = 4096;
  std::vector<u64> gaps(regions);
  std::mt19937_64 random(seed);
  if (seed != 0) std::ranges::generate(gaps, [&] { return random() % most; });
  return gaps;
}

std::vector<engine::GroupRange> rotate_deals(std::vector<engine::GroupRange> groups,
                                             const engine::ChipShape& chip, u64 seed) {
  if (seed == 0) return groups;
  std::mt19937_64 random(~seed);
  std::vector<engine::GroupRange> rotated;
  for (auto [first, left] : groups) {
    while (left >= chip.partitions) {
      const u64 rows = std::min<u64>(left, chip.units) / chip.partitions;
      const u64 size = rows * chip.partitions, start = random() % rows * chip.partitions;
      rotated.push_back({first + start, size - start});
      if (start != 0) rotated.push_back({first, start});
      first += size;
      left -= size;
    }
    if (left != 0) rotated.push_back({first, left});
  }
  return rotated;
}

}  // namespace wavegrind::api
