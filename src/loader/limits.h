#pragma once

#include "support/types.h"

namespace wavegrind::loader {

/// A longer kernel cannot be run. It is loaded only in part, so that its module's other kernels still can.
constexpr u32 max_kernel_instructions = (1 << 20) - 1;

}  // namespace wavegrind::loader
