#pragma once

#include <string>
#include <vector>

#include "api/simulator.h"

namespace wavegrind::bench {

struct Settings {
  std::vector<std::string> devices;  ///< The first is timed in more ways.
  api::HostOptions host;             ///< The peers get as many threads.
  u32 runs = 3;
  bool alone = false;  ///< Nothing runs but the simulator, as a profiler wants it.
};

}  // namespace wavegrind::bench
