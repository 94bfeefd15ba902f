// How far a launch's estimates depend on what a driver and a dispatcher are free to choose.
#pragma once

#include "api/profiler.h"
#include "profile/variation.h"

namespace wavegrind::api {

/// Repeats a run that did not fault, with the seeds 1 to `count` of Simulator::shuffle.
profile::Variation vary(const Request& request, const Target& target, const Run& run, u32 count,
                        const ProgressListener& listener = {});

}  // namespace wavegrind::api
