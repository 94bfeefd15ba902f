#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <limits>

#include "support/types.h"

namespace wavegrind::bench {

struct Seconds {
  double wall = std::numeric_limits<double>::infinity();
  double processor = std::numeric_limits<double>::infinity();  ///< Summed over this process's threads.
};

/// Other programs only ever add time, so the shortest of several runs is the steadiest figure. No run starts
/// after a third of a second for each of `runs`.
Seconds fastest_of(u32 runs, const auto& work) {
  Seconds best;
  const auto deadline = std::chrono::steady_clock::now() + runs * std::chrono::milliseconds(333);
  for (u32 run = 0; run < runs && (run == 0 || std::chrono::steady_clock::now() < deadline); ++run) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t ticks = std::clock();
    work();
    best.processor = std::min(best.processor, static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC);
    best.wall =
        std::min(best.wall, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace wavegrind::bench
