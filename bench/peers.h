// The other OpenCL implementations that run kernels on the CPU.
#pragma once

#include "hardware/program.h"

namespace wavegrind::bench {

/// The benchmark's kernels, built by each.
struct Peers {
  hardware::Program pocl;
  hardware::Program oclgrind;
};

/// The first call must come before any other use of OpenCL in the process, and sets the threads.
const Peers& open_peers(u32 threads);

}  // namespace wavegrind::bench
