// Builds and simulates the variants of a sweep, in parallel. The result does not depend on the threads, on
// what was resumed, or, once they are merged, on the shards.
#pragma once

#include <functional>

#include "tuning/journal.h"
#include "tuning/plan.h"

namespace wavegrind::tuning {

struct SweepProgress {
  u32 done = 0;
  u32 total = 0;
  u32 resumed = 0;  ///< Of those that are done.
};

/// It is called on any thread, but on one at a time.
using SweepListener = std::function<void(const SweepProgress&)>;

/// Throws InputError for a kernel or an argument that does not exist, or a file that changes meanwhile. Other
/// failures are in the ranking.
profile::Ranking rank(const Plan& plan, profile::Shard shard, Journal& journal,
                      const SweepListener& listener = {});

/// A name for the journal of this kernel and shard. Sweeps of one kernel share their results.
std::string journal_name(const Plan& plan, profile::Shard shard);

}  // namespace wavegrind::tuning
