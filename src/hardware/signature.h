#pragma once

#include <string>

#include "hardware/program.h"
#include "loader/module.h"

namespace wavegrind::hardware {

/// What the device's own compiler tells of a kernel: its arguments, with typedefs of numbers and vectors
/// resolved, its group sizes and its local and private bytes. It has no instructions. Of a binary, a driver
/// may tell nothing of the arguments: `declares_arguments` is then false.
loader::Kernel describe_kernel(const Program& program, const std::string& name);

}  // namespace wavegrind::hardware
