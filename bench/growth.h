// How memory and time grow with the input. Both return whether every figure is within its bound.
#pragma once

#include "bench/settings.h"

namespace wavegrind::bench {

/// Prints each command's peak memory beyond the kernel's buffers and resident registers, LDS and scratch.
bool report_memory(const Settings& settings);

/// Prints the time of ten times the work over that of the work.
bool report_scaling(const Settings& settings);

}  // namespace wavegrind::bench
