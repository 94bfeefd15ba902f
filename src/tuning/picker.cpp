#include "tuning/picker.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "api/arguments/scalar.h"
#include "support/text.h"

namespace wavegrind::tuning {
namespace {

// Standard deviations of the logarithm of a real time over its estimate. The three that differ from variant
// to variant come to 0.16, which is a mean error of 13%, as on held-out kernels (docs/accuracy.md).
constexpr double shared_error = 1;    // Of all variants alike: the device need not be the model's.
constexpr double value_error = 0.11;  // That each parameter's value brings by itself, over all parameters.
constexpr double combination_error = 0.11;  // Of values together.
constexpr double own_error = 0.03;
constexpr double timing_noise = 0.01;
/// Far from the best, a variant has another limit, and its error says little about the best.
constexpr double remote_error = 0.5;
/// Standard deviations in a variant's favour.
constexpr double optimism = 1;
/// By now the corrections have settled, and each further one costs memory for every variant.
constexpr size_t max_lessons = 256;

constexpr double square(double value) { return value * value; }

/// The sides of a shape, or else the value alone.
std::vector<std::string> parts_of(const std::string& value) {
  const std::vector<std::string_view> sides = split(value, 'x');
  const bool is_shape = sides.size() <= 3 && std::ranges::all_of(sides, [](std::string_view side) {
                          return api::read_count(side).value_or(0) != 0;
                        });
  std::vector<std::string> parts =
      is_shape ? std::vector<std::string>(sides.begin(), sides.end()) : std::vector{value};
  parts.resize(3, "1");
  return parts;
}

/// Numbers lie in their order from 0 to 2, so that the ends have little in common. Words lie 2 apart.
std::vector<double> coordinates_of(const std::vector<std::string>& values) {
  const bool are_numbers =
      std::ranges::all_of(values, [](const std::string& each) { return api::read_count(each).has_value(); });
  const auto key = [&](const std::string& value) {
    return std::pair(are_numbers ? *api::read_count(value) : 0, value);
  };
  std::map<std::pair<u64, std::string>, double> places;
  for (const std::string& value : values) places[key(value)];
  if (places.size() < 2) return {};
  const double step = are_numbers ? 2.0 / static_cast<double>(places.size() - 1) : 2;
  double place = -step;
  for (auto& entry : places) entry.second = place += step;
  std::vector<double> coordinates;
  coordinates.reserve(values.size());
  for (const std::string& value : values) coordinates.push_back(places[key(value)]);
  return coordinates;
}

}  // namespace

Picker::Picker(const std::vector<profile::Variant>& variants) {
  std::vector<std::vector<std::string>> columns;
  for (size_t position = 0; position < variants.size(); ++position) {
    const profile::Variant& variant = variants[position];
    if (!variant.may_win()) continue;
    candidates_.push_back({.position = position, .estimate = std::log(variant.estimate->microseconds)});
    columns.resize(3 * variant.values.size());
    size_t column = 0;
    for (const std::string& value : variant.values) {
      for (std::string& part : parts_of(value)) columns[column++].push_back(std::move(part));
    }
  }
  for (const std::vector<std::string>& column : columns) {
    const std::vector<double> coordinates = coordinates_of(column);
    for (size_t i = 0; i < coordinates.size(); ++i) candidates_[i].coordinates.push_back(coordinates[i]);
  }
  for (Candidate& candidate : candidates_) candidate.variance = covariance(candidate, candidate);
  if (!candidates_.empty()) best_estimate_ = std::ranges::min(candidates_, {}, &Candidate::estimate).estimate;
}

double Picker::covariance(const Candidate& a, const Candidate& b) {
  double mean_likeness = a.coordinates.empty() ? 1 : 0, joint_likeness = 1;
  const auto count = static_cast<double>(a.coordinates.size());
  for (size_t i = 0; i < a.coordinates.size(); ++i) {
    const double distance = std::min(std::abs(a.coordinates[i] - b.coordinates[i]), 2.0);
    mean_likeness += std::exp(-distance) / count;
    joint_likeness *= std::exp(-distance / 2);
  }
  return square(shared_error) + square(value_error) * mean_likeness +
         square(combination_error) * joint_likeness + (&a == &b ? square(own_error) : 0);
}

std::optional<size_t> Picker::next() const {
  const auto hope = [](const Candidate& each) {
    return std::pair(each.tried,
                     each.estimate + each.correction - optimism * std::sqrt(std::max(each.variance, 0.0)));
  };
  const auto chosen = std::ranges::min_element(candidates_, {}, hope);
  return chosen == candidates_.end() || chosen->tried ? std::nullopt : std::optional(chosen->position);
}

void Picker::record(size_t position, std::optional<double> microseconds) {
  Candidate& timed = *std::ranges::find(candidates_, position, &Candidate::position);
  timed.tried = true;
  if (!microseconds || *microseconds <= 0 || ++lessons_ > max_lessons) return;
  const double noise = square(timing_noise) + square(remote_error * (timed.estimate - best_estimate_));
  const double deviation = std::sqrt(timed.variance + noise);
  const double surprise = (std::log(*microseconds) - timed.estimate - timed.correction) / deviation;
  for (Candidate& other : candidates_) {
    if (other.tried) continue;
    const double known =
        std::inner_product(other.loadings.begin(), other.loadings.end(), timed.loadings.begin(), 0.0);
    const double loading = (covariance(other, timed) - known) / deviation;
    other.loadings.push_back(loading);
    other.correction += loading * surprise;
    other.variance -= square(loading);
  }
}

}  // namespace wavegrind::tuning
