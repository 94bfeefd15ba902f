// How long waves would wait for memory on an idle chip.
//
// Assumptions: a wait lasts until the slowest load in flight is back. Loads hit or miss independently, at
// their instructions' rates. A hit on a line that is still on its way takes as long as the miss did.
#pragma once

#include <vector>

#include "device/device.h"
#include "profile/profile.h"

namespace wavegrind::model {

/// Summed over the waves.
struct Waits {
  std::vector<double> cycles;         ///< By instruction: what is spent waiting for it.
  std::vector<double> latency;        ///< By instruction: of one vector load.
  std::vector<double> short_latency;  ///< By instruction: of one scalar load or LDS read.
  double vector_waits = 0;
  double vector_cycles = 0;
  double meetings = 0;    ///< Barriers that follow a vector wait.
  double dram_waits = 0;  ///< Those of the vector waits that reach DRAM.
};

Waits find_waits(const device::Device& device, const profile::Launch& launch);

}  // namespace wavegrind::model
