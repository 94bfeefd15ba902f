// Windows of neighbouring groups tell how the caches behave, but not how an uneven grid varies. A survey of
// single groups from all over the grid tells that, but its groups share no data. Both are scaled to the whole
// launch.
#pragma once

#include "profile/profile.h"

namespace wavegrind::api::sampling {

/// Whether every count that does not come from the cache model is the same in both, to within 0.5%.
bool counts_agree(const profile::Launch& survey, const profile::Launch& windows);

/// The survey's counts, with each access hitting and missing as it does in the windows. It has no time yet.
profile::Launch with_caches_of(profile::Launch survey, const profile::Launch& windows);

}  // namespace wavegrind::api::sampling
