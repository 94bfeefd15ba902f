#pragma once

#include <string>

#include "profile/variation.h"
#include "report/style.h"

namespace wavegrind::report {

/// The least and the most of each estimate over the runs, to follow the launch's report.
std::string render_variation(const profile::Variation& variation, const Style& style);

}  // namespace wavegrind::report
