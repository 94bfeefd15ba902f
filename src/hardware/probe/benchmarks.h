// Runs the microbenchmarks of kernels/ on a real device. They are plain OpenCL C 1.1, timed by events.
#pragma once

#include <functional>
#include <set>
#include <string_view>

#include "device/device.h"
#include "hardware/device.h"
#include "hardware/probe/readings.h"

namespace wavegrind::hardware::probe {

enum class Part { banks, caches, bandwidth, channels, launch };
constexpr std::array<std::string_view, 5> part_names{"banks", "caches", "bandwidth", "channels", "launch"};

/// Throws InputError if the device is not a GPU.
Card describe_card(const Device& device);

/// `base` gives the sizes of a wave and of a cache line. `starting` is told of each part.
Readings run_benchmarks(const Device& device, const device::Device& base, const std::set<Part>& parts,
                        const std::function<void(Part)>& starting);

}  // namespace wavegrind::hardware::probe
