#include "profile/ranking.h"

#include <algorithm>
#include <tuple>

namespace wavegrind::profile {
namespace {

/// Medians this close swap places from one timing to the next, however narrow their spreads are.
constexpr double timer_resolution = 1.01;

auto by_estimate(const Variant& variant) {
  return std::pair(variant.estimate ? variant.estimate->microseconds : 0, variant.index);
}

bool is_tied(const Variant& leader, const Variant& other) {
  if (!leader.trial) return other.estimate->microseconds < leader.estimate->microseconds * time_resolution;
  return other.trial->lower_quartile <= leader.trial->upper_quartile ||
         other.trial->microseconds <= leader.trial->microseconds * timer_resolution;
}

}  // namespace

std::optional<bool> Variant::is_correct() const {
  const Agreement real = trial ? trial->outputs.agreement : Agreement::not_compared;
  if (outputs.agreement == Agreement::different || real == Agreement::different) return false;
  if (outputs.agreement == Agreement::not_compared && real == Agreement::not_compared) return std::nullopt;
  return true;
}

std::optional<double> Ranking::microseconds(const Variant& variant) const {
  if (variant.failure) return std::nullopt;
  if (measured_on) return variant.trial ? std::optional(variant.trial->microseconds) : std::nullopt;
  return variant.estimate->microseconds;
}

const Variant* Ranking::winner() const {
  return !variants.empty() && variants.front().rank == 1 ? &variants.front() : nullptr;
}

std::pair<const Variant*, const Variant*> Ranking::extremes() const {
  const Variant *fastest = nullptr, *slowest = nullptr;
  for (const Variant& variant : variants) {
    if (!variant.may_win()) continue;
    if (fastest == nullptr || by_estimate(variant) < by_estimate(*fastest)) fastest = &variant;
    if (slowest == nullptr || by_estimate(variant) > by_estimate(*slowest)) slowest = &variant;
  }
  return {fastest, slowest};
}

const Launch* Ranking::exhibit(const Variant& variant) const {
  const auto found = std::ranges::find(exhibits, variant.index, &Exhibit::index);
  return found == exhibits.end() ? nullptr : &found->launch;
}

void settle_ranks(Ranking& ranking) {
  std::ranges::sort(ranking.variants, {}, [&](const Variant& variant) {
    const std::optional<double> time = ranking.microseconds(variant);
    return std::tuple(variant.failure.has_value(), !variant.may_win(), !time, time, by_estimate(variant));
  });
  const Variant* leader = nullptr;
  u32 place = 0;
  for (Variant& variant : ranking.variants) {
    variant.rank = 0;
    if (!variant.may_win() || !ranking.microseconds(variant)) continue;
    ++place;
    // A tie is with the fastest of its group, so that a slope of small steps is not one tie.
    if (leader == nullptr || !is_tied(*leader, variant)) leader = &variant;
    variant.rank = leader == &variant ? place : leader->rank;
  }
}

std::string describe_values(const std::vector<std::string>& parameters,
                            const std::vector<std::string>& values) {
  std::string text;
  for (size_t i = 0; i < parameters.size(); ++i)
    text += (i == 0 ? "" : " ") + parameters[i] + '=' + values[i];
  return text;
}

}  // namespace wavegrind::profile
