// The saved form of a ranking. docs/tuning.md describes it.
#pragma once

#include <string>

#include "profile/ranking.h"

namespace wavegrind::tuning {

/// The same bytes for the same ranking, ending in a newline.
std::string to_json(const profile::Ranking& ranking);

/// Throws InputError, naming the path, unless the file is a whole ranking.
profile::Ranking read_ranking(const std::string& path);

/// What the simulation of a variant gave, on one line.
std::string to_record(const profile::Variant& variant);
profile::Variant from_record(const std::string& record);

}  // namespace wavegrind::tuning
