// How long a wave stands at one wait, from the latencies that a profile holds for its loads.
//
// Assumptions: a wait lasts until the slowest load since the last such wait is back, less the cycles of the
// instructions between them. The wave has its SIMD to itself, and code runs in the order of the listing.
#pragma once

#include <optional>

#include "profile/profile.h"

namespace wavegrind::profile {

/// Each time that one of the launch's instructions finds a load in flight. Nothing if it never does, or if
/// its loads cannot be told.
std::optional<double> wait_cycles(const Launch& launch, const Instruction& wait);

}  // namespace wavegrind::profile
