#pragma once

#include <string>

#include "api/arguments/launch_data.h"
#include "api/simulator.h"
#include "bench/stopwatch.h"
#include "bench/workloads.h"

namespace wavegrind::bench {

struct Simulated {
  api::LaunchData data;
  Seconds seconds;
  u64 instructions = 0;
};

/// Times the simulator alone: every work-group with the whole model on, but no compiling, filling or report.
Simulated simulate(const Kernel& kernel, const api::Recipe& recipe, const std::string& device,
                   const api::HostOptions& host, u32 runs);

}  // namespace wavegrind::bench
