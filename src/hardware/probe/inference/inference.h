// From readings to the figures of a device file. Nothing here touches a GPU.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/device.h"
#include "hardware/probe/readings.h"

namespace wavegrind::hardware::probe {

struct Conclusion {
  std::string key;
  std::string value;   ///< Empty if the readings leave the figure unclear.
  std::string reason;  ///< The evidence for the value, or why there is none.
  device::Confidence confidence = device::Confidence::measured;
};

using Conclusions = std::vector<Conclusion>;

/// All that follows from the readings. The values, put in the place of those of the built-in device `base`,
/// make a valid device.
Conclusions conclude(const Readings& readings, const std::string& base);

/// In GB/s, of bytes read and written. None if the times varied too much.
std::optional<double> read_rate(const Readings& readings, const Stream& stream);
std::optional<double> copy_rate(const Readings& readings, const Stream& stream);

}  // namespace wavegrind::hardware::probe
