// The programs that the benchmark starts, which are itself with `--host`.
#pragma once

#include "bench/inputs.h"

namespace wavegrind::bench {

/// `opencl FILE ITEMS TRIPS LAUNCHES` and `library FILE ITEMS TRIPS DEVICE` run an Input. `empty PLATFORM`
/// prints the microseconds of an empty launch.
void act_as_host(const Words& words, const Settings& settings);

}  // namespace wavegrind::bench
