#pragma once

#include <span>
#include <string_view>

#include "bench/settings.h"
#include "bench/workloads.h"

namespace wavegrind::bench {

/// Prints a row for each workload, simulated in full with the whole model on, and the geometric means.
void report_throughput(std::string_view title, std::span<const Workload> workloads, const Settings& settings);

/// The same beside PoCL alone.
void report_long_runs(std::span<const Workload> workloads, const Settings& settings);

}  // namespace wavegrind::bench
