// Which work-groups a sample runs, and on how many compute units.
#pragma once

#include "api/launch.h"

namespace wavegrind::api::sampling {

/// With no groups it is the whole launch.
struct Plan {
  std::vector<GroupRange> groups;
  u32 compute_units = 0;
};

/// A launch on a chip.
struct Layout {
  Dim3 grid{};  ///< In groups.
  u32 units = 1;
  u32 partitions = 1;
  u32 groups_per_unit = 1;  ///< Resident at one time.

  /// About `count` groups that share the caches as they would in the whole launch.
  Plan windows(u64 count) const;
  /// At most `count` single groups, spread evenly along every axis of the grid.
  Plan survey(u64 count) const;
};

}  // namespace wavegrind::api::sampling
