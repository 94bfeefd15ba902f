// How many waves fit on the chip, and why no more.
#pragma once

#include "profile/profile.h"
#include "report/page.h"

namespace wavegrind::report {

/// How many times the chip must be filled with work-groups to run them all. 0 if the profile does not tell.
u64 rounds(const profile::Launch& launch);

void add_occupancy(Page& page, const profile::Launch& launch);

}  // namespace wavegrind::report
