// Seeded stand-ins for two things that differ between real runs. Seed 0 changes nothing.
#pragma once

#include <vector>

#include "engine/run.h"

namespace wavegrind::api {

/// The pages to leave free before each region of memory, as a driver's other allocations would.
std::vector<u64> gap_pages(size_t regions, u64 seed);

/// Starts each deal, of one group for every compute unit, at another unit. So other groups share a unit, but
/// each keeps its partition, and none starts so early that it could hold out one that it waits for.
std::vector<engine::GroupRange> rotate_deals(std::vector<engine::GroupRange> groups,
                                             const engine::ChipShape& chip, u64 seed);

}  // namespace wavegrind::api
