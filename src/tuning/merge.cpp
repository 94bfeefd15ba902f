#include "tuning/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/error.h"

namespace wavegrind::tuning {
namespace {

using profile::Ranking;

/// The first phrase that `a` has and `b` lacks.
std::optional<std::string> only_in(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  const auto found =
      std::ranges::find_if(a, [&](const std::string& each) { return std::ranges::count(b, each) == 0; });
  return found == a.end() ? std::nullopt : std::optional(*found);
}

std::optional<std::string> difference(const Ranking& own, const Ranking& other) {
  if (own.shard.count != other.shard.count)
    return fmt::format("it is one of {} shards, not of {}", own.shard.count, other.shard.count);
  for (size_t i = 0; i < std::min(own.files.size(), other.files.size()); ++i) {
    if (own.files[i].digest != other.files[i].digest) return fmt::format("{} differs", own.files[i].name);
  }
  if (const auto phrase = only_in(own.definition, other.definition)) return "it has " + *phrase;
  if (const auto phrase = only_in(other.definition, own.definition)) return "it lacks " + *phrase;
  if (own.files.size() != other.files.size()) return "it was made from other files";
  if (own.parameters != other.parameters || own.total != other.total)
    return "its variants are in another order";
  const auto first_time = [](const Ranking& each) {
    return each.first ? each.first->estimate->microseconds : 0;
  };
  if (first_time(own) != first_time(other))
    return "the model gave the first variant another time, so the tools differ";
  return std::nullopt;
}

void check_shards(const std::vector<SavedRanking>& shards) {
  const SavedRanking& first = shards.front();
  std::vector<std::string> problems;
  std::map<u32, std::string> paths;
  for (const auto& [path, ranking] : shards) {
    if (const std::optional<std::string> problem = difference(ranking, first.ranking)) {
      problems.push_back(fmt::format("{} is of another sweep than {}: {}", path, first.path, *problem));
    } else if (const auto [earlier, is_new] = paths.emplace(ranking.shard.number, path); !is_new) {
      problems.push_back(fmt::format("{} and {} are both shard {}", earlier->second, path, earlier->first));
    }
  }
  std::vector<std::string> missing;
  const u32 count = first.ranking.shard.count;
  for (u32 number = 1; number <= count; ++number) {
    if (!paths.contains(number)) missing.push_back(fmt::format("{}/{}", number, count));
  }
  if (!missing.empty()) problems.push_back(fmt::format("missing: shard {}", fmt::join(missing, ", ")));
  if (!problems.empty())
    throw InputError(fmt::format("the shards do not make one sweep\n  {}", fmt::join(problems, "\n  ")));
}

}  // namespace

Ranking merge(std::vector<SavedRanking> shards) {
  check_shards(shards);
  Ranking merged = std::move(shards.front().ranking);
  for (size_t i = 1; i < shards.size(); ++i) {
    Ranking& shard = shards[i].ranking;
    std::ranges::move(shard.variants, std::back_inserter(merged.variants));
    std::ranges::move(shard.exhibits, std::back_inserter(merged.exhibits));
    merged.unsuitable += shard.unsuitable;
  }
  merged.shard = {};
  settle_ranks(merged);
  trim_exhibits(merged);
  return merged;
}

void trim_exhibits(Ranking& ranking) {
  const auto [fastest, slowest] = ranking.extremes();
  std::set<u32> wanted;
  for (const profile::Variant* variant : {fastest, slowest}) {
    if (variant != nullptr) wanted.insert(variant->index);
  }
  if (ranking.first) wanted.insert(ranking.first->index);
  std::erase_if(ranking.exhibits,
                [&](const profile::Exhibit& each) { return wanted.erase(each.index) == 0; });
  std::ranges::sort(ranking.exhibits, {}, &profile::Exhibit::index);
}

}  // namespace wavegrind::tuning
