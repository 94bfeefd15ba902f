#include "report/occupancy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/numbers.h"

namespace wavegrind::report {
namespace {

std::string limiter_name(const std::string& resource) {
  static const std::map<std::string_view, std::string_view> names{
      {"slots", "the group size"},
      {"vgprs", "VGPRs"},
      {"sgprs", "SGPRs"},
      {"lds", "local memory (LDS)"},
      {"groups", "the cap on groups per compute unit"},
      {"chip", "the chip"},
      {"grid", "the grid"}};
  const auto name = names.find(resource);
  return name == names.end() ? resource : std::string(name->second);
}

void add_limits(Page& page, const profile::Occupancy& occupancy) {
  std::vector<std::string> phrases;
  phrases.reserve(occupancy.limits.size());
  for (const auto& [resource, waves] : occupancy.limits) {
    phrases.push_back(fmt::format("{}{} by {}", phrases.empty() ? "waves per compute unit: " : "",
                                  amount(waves), limiter_name(resource)));
  }
  page.phrases(phrases, "Allowed");
}

}  // namespace

u64 rounds(const profile::Launch& launch) {
  const profile::DeviceFacts& device = launch.device_facts;
  const auto waves_per_group = static_cast<double>(divide_up(volume(launch.grid.local), device.wave_size));
  std::optional<double> groups;
  for (const auto& [resource, waves] : launch.occupancy.limits) {
    const double room = std::max(std::floor(waves / waves_per_group), 1.0);
    if (resource != "grid") groups = std::min(groups.value_or(room), room);
  }
  if (!groups || device.compute_units == 0) return 0;
  return std::llround(
      std::ceil(static_cast<double>(volume(launch.grid.groups())) / (*groups * device.compute_units)));
}

void add_occupancy(Page& page, const profile::Launch& launch) {
  const profile::Occupancy& occupancy = launch.occupancy;
  const u32 slots = launch.device_facts.wave_slots;
  std::vector<std::string> phrases{
      fmt::format("{} of {} waves per SIMD possible", amount(occupancy.possible * slots), slots)};
  if (occupancy.possible < 1) phrases.back() += ", limited by " + limiter_name(occupancy.limiter);
  if (!launch.fault) {
    phrases.push_back(fmt::format("~{} reached", amount(occupancy.reached * slots)));
    const auto tightest = std::ranges::min_element(occupancy.limits, {}, &profile::OccupancyLimit::waves);
    if (tightest != occupancy.limits.end() && tightest->resource != occupancy.limiter) {
      phrases.back() += fmt::format(" ({} allows {})", limiter_name(tightest->resource),
                                    amount(tightest->waves / launch.device_facts.simds));
    }
    if (const u64 count = rounds(launch)) phrases.push_back(counted(count, "round"));
  }
  page.phrases(phrases, "Occupancy");
  add_limits(page, occupancy);
}

}  // namespace wavegrind::report
