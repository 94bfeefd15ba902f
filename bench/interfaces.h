#pragma once

#include "bench/settings.h"

namespace wavegrind::bench {

/// Prints how long each command and the library take from start to end, beside the compiler alone and the
/// simulator alone. Then an empty launch through the OpenCL driver, beside PoCL's.
void report_interfaces(const Settings& settings);

}  // namespace wavegrind::bench
