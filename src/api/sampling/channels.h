// A sample loads the channels less evenly than the whole launch, since the groups that it leaves out might
// have filled the idle ones. Or they might all have wanted the busy one.
//
// Assumptions: they fill the idle ones, unless groups from all over the grid crowd one channel too. Over the
// whole launch, the load is at least as even as that of those groups.
#pragma once

#include "profile/profile.h"

namespace wavegrind::api::sampling {

/// The sample has `share` of the groups that the whole launch keeps resident.
void even_out_channels(profile::Launch& sample, const profile::Launch& survey, double share);

}  // namespace wavegrind::api::sampling
