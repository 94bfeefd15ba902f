#pragma once

#include <span>
#include <string>

#include "profile/comparison.h"
#include "report/page.h"

namespace wavegrind::report {

/// Which of each pair is slower and why, whether their outputs agree, and what changed.
void add_diff(Page& page, std::span<const profile::Comparison> comparisons);
std::string render_diff(std::span<const profile::Comparison> comparisons, const Style& style);

void add_comparison(Page& page, const profile::Comparison& comparison);

struct Subject;
/// Names the unit that limits the slower launch, what it has more of to do, and where. Both have a time.
void add_cause(Page& page, const Subject& slow, const Subject& fast, std::string_view slow_name,
               std::string_view fast_name);

/// `512`, `65.5k`, `1.05M`
std::string compact(double value);
/// `1.25x`, `32x`
std::string times(double factor);

/// A row for each device, for every kernel that ran on several.
void add_device_comparison(Page& page, const profile::Profile& profile);

}  // namespace wavegrind::report
