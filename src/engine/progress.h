#pragma once

#include "support/types.h"

namespace wavegrind::engine {

/// Consecutive work-groups, by linear index with x fastest.
struct GroupRange {
  u64 first = 0;
  u64 count = 0;
};

struct Progress {
  u64 finished_groups = 0;
  u64 groups = 0;  ///< That this run is to execute.
  /// Wave instructions, with memory accesses weighted by the time that they take to simulate. It is the same
  /// for every host and thread count. One core does roughly 3e8 a second.
  u64 work = 0;
  u64 instructions = 0;  ///< Roughly: that part of the work.
};

}  // namespace wavegrind::engine
