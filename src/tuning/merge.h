// Joins the shards of a sweep.
#pragma once

#include "profile/ranking.h"

namespace wavegrind::tuning {

struct SavedRanking {
  std::string path;
  profile::Ranking ranking;
};

/// Throws InputError, naming the shards that are missing, repeated or of another sweep.
profile::Ranking merge(std::vector<SavedRanking> shards);

/// Keeps one profile each of the first variant, the fastest and the slowest. So every shard brings those that
/// a merge may need.
void trim_exhibits(profile::Ranking& ranking);

}  // namespace wavegrind::tuning
