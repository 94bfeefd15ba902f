// One argument of two launches, set side by side.
#pragma once

#include "api/outputs.h"

namespace wavegrind::api {

/// Whether both give a kernel the same bytes.
bool start_alike(const ArgumentRecipe& a, const ArgumentRecipe& b);

/// As compare_outputs, for two states of one buffer.
OutputComparison compare_buffer(const ArgumentRecipe& argument, std::span<const std::byte> a,
                                std::span<const std::byte> b, double tolerance);

}  // namespace wavegrind::api
