#pragma once

#include <string>

#include "profile/ranking.h"
#include "report/style.h"

namespace wavegrind::report {

/// Which variant wins and why, the best of the others, and those that are wrong or failed.
std::string render_tuning(const profile::Ranking& ranking, bool all_rows, const Style& style);

}  // namespace wavegrind::report
