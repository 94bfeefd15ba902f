#pragma once

#include "hardware/probe/inference/inference.h"

namespace wavegrind::hardware::probe {

/// The text of a device file that extends the built-in device `base`. Unclear figures become comments.
std::string device_file(const Card& card, const std::string& base, const Conclusions& conclusions);

}  // namespace wavegrind::hardware::probe
