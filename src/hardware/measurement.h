// A launch as a user describes it, timed on a real device.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/request.h"
#include "hardware/run.h"
#include "profile/profile.h"

namespace wavegrind::hardware {

struct Measurement {
  std::string kernel;
  DeviceInfo device;
  Grid grid;
  Caches caches = Caches::warm;
  Timing timing;
  std::vector<std::string> guessed;  ///< Options, a word each.
  /// The simulation that was to guess the launch, if it ended in a fault. Nothing then ran on the device.
  std::optional<profile::Launch> faulted;
  /// The same launch in simulation, if a device was named or the real one is built in, and it has a time.
  std::optional<profile::Launch> simulated;
};

/// The name of the built-in device that is the same card.
std::optional<std::string> built_in_twin(const DeviceInfo& info);

/// Builds, times and saves. Only a launch that leaves something to guess needs clang.
/// Throws InputError and OverrunError.
Measurement measure_request(api::Request request, const Device& device, const TimingOptions& options);

/// docs/measure.md lists the fields.
std::string to_json(const Measurement& measurement);

}  // namespace wavegrind::hardware
