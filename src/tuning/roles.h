// Tells macros from arguments. The source must say, since it may not compile until its macros are defined.
#pragma once

#include <set>

#include "tuning/attachments.h"

namespace wavegrind::tuning {

using Names = std::set<std::string, std::less<>>;

/// Gives each parameter its role, and returns the names of all kernels' arguments, in any branch of an `#if`.
/// Throws InputError for a parameter that nothing uses.
Names assign_roles(Sweep& sweep, const Sources& sources);

}  // namespace wavegrind::tuning
