// Two samples of different sizes tell how a figure changes on the way to the whole launch.
#pragma once

#include "profile/profile.h"

namespace wavegrind::api::sampling {

/// A size of the smaller sample, of the sample and of the whole launch.
struct Growth {
  double smaller = 0;
  double sample = 0;
  double whole = 0;

  bool is_seen() const { return smaller > 0 && smaller < sample; }
};

/// The launches are scaled to the whole. The sample itself stands in for one that did not run.
struct Trend {
  const profile::Launch& smaller;
  const profile::Launch& survey;
  Growth groups;
  Growth resident_groups;
};

}  // namespace wavegrind::api::sampling
