// The group shapes of `local=auto`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/types.h"

namespace wavegrind::tuning {

/// Such as `32x8`, for groups of 32 to 1,024 work-items. Their sides are powers of two, and in one dimension
/// also three times those. If none of these divides `global`, the sides are its divisors.
std::vector<std::string> automatic_shapes(u32 dimensions, const std::optional<Dim3>& global);

bool divides(std::span<const u32> local, std::span<const u32> global);

}  // namespace wavegrind::tuning
