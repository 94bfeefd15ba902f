// One launch, run again with other buffer addresses and other orders of its work-groups, as plain data.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace wavegrind::profile {

struct Variation {
  struct Run {
    double microseconds = 0;
    Counters total;
  };

  std::string kernel;
  std::string device_title;
  std::vector<Run> runs;          ///< The first is the launch as it was profiled.
  std::string differing_output;   ///< A buffer whose contents depend on the order, if one does.
  std::optional<Launch> faulted;  ///< The run that ended the series, if one did.
};

}  // namespace wavegrind::profile
