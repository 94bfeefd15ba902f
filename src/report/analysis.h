// What the compiler made of the source, and why lanes idle.
#pragma once

#include "report/sections.h"

namespace wavegrind::report {

/// Live registers, private arrays, barriers, merged accesses, tables, lost lanes and loads in flight.
void add_analysis(Page& page, const Subject& subject);

/// The idle lanes by cause, if there are any.
void add_lost_lanes(Page& page, const profile::Counters& counters);

/// `4 loads`, on average.
std::string loads_at_a_wait(const profile::Counters& counters);

}  // namespace wavegrind::report
