#pragma once

#include <wavegrind/wavegrind.h>

#include "api/profiler.h"

namespace wavegrind {

struct Result::State {
  profile::Profile profile;  ///< Of one launch.
  api::Target target;
  api::LaunchData data;
  std::string printed;

  const profile::Launch& launch() const { return profile.launches.front(); }
};

}  // namespace wavegrind
