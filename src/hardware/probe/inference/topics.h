// Each topic reads its part of the readings. `known` is the base with what earlier topics concluded.
#pragma once

#include <optional>

#include "hardware/probe/inference/inference.h"

namespace wavegrind::hardware::probe {

Conclusions infer_banks(const Readings& readings, const device::Device& known);
Conclusions infer_lane_groups(const Readings& readings, const device::Device& known);
Conclusions infer_channels(const Readings& readings, const device::Device& known);
Conclusions infer_caches(const Readings& readings, const device::Device& known);
Conclusions infer_launch(const Readings& readings);
/// `peak_is_known` if the card is the model that the base describes.
Conclusions infer_bandwidth(const Readings& readings, const device::Device& known, bool peak_is_known);

inline Conclusion unclear(std::string key, std::string why) { return {std::move(key), {}, std::move(why)}; }

/// The median, if the middle half of the times lies close to it.
std::optional<double> steady(const std::vector<double>& times);
constexpr const char* unsteady = "the times varied too much: is something else using the GPU?";

/// Whether a pass over so many bytes leaves next to nothing for the next one in any cache.
bool outgrows_caches(u64 bytes, const device::Device& known);
constexpr const char* too_little_memory = "the largest buffer is too small to get past the caches";

}  // namespace wavegrind::hardware::probe
