// What becomes of the bytes that are fetched: they are wasted, used once, or used again.
#pragma once

#include <optional>

#include "profile/profile.h"
#include "report/page.h"

namespace wavegrind::report {

/// The bytes that lanes load for each byte that their vector loads fetch.
struct Reuse {
  std::optional<double> into_l1;
  std::optional<double> from_dram;
};

Reuse reuse_of(const profile::Launch& launch);
void add_reuse_table(Page& page, const profile::Launch& launch);

/// For each table that scalar loads read: its size against the scalar cache.
void add_tables(Page& page, const profile::Launch& launch);

}  // namespace wavegrind::report
