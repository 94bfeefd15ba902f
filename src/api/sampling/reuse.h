// Scaling a sample up also multiplies its cold misses, as if no other group had fetched the same data. This
// takes them out again, for each buffer and each shared cache.
//
// Assumptions: a buffer's traffic goes on growing as it does from a smaller sample to a larger one. It passes
// at most once if all that the launch touches between two sweeps of it fits in the cache, and at least once
// unless the groups clearly use only a part of it.
#pragma once

#include "api/sampling/trend.h"
#include "device/device.h"

namespace wavegrind::api::sampling {

/// The lanes lie apart, by a stride or at random.
bool is_scattered(const profile::Counters& counters);

void credit_reuse(const device::Device& device, profile::Launch& sample, const Trend& trend);

}  // namespace wavegrind::api::sampling
