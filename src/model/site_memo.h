// What an access costs before it meets a cache, kept for as long as its instruction repeats it.
//
// Moving all lanes by whole words only renames the banks, and moving them by whole lines only renames the
// lines. So a repeat is just counted, and the counters are charged when the access changes or the launch
// ends.
#pragma once

#include <vector>

#include "model/lds_banks.h"
#include "model/tally.h"

namespace wavegrind::model {

/// A line of the first-level cache.
struct LineUse {
  u32 number = 0;
  u32 words = 0;
  u8 sectors = 0;
  u8 filled = 0;  ///< The sectors that a store leaves in the cache.
  u8 passes = 0;  ///< See L2Request.
};

/// What one access outside LDS adds to the counters, whatever the caches hold.
struct Footprint {
  u32 lines = 0;
  u32 lines_needed = 0;
  u32 sectors = 0;
  u32 partial_sectors = 0;
  u32 pieces = 0;  ///< Of a load, that the first-level cache looks up.
  u32 bytes = 0;
  u32 collisions = 0;
  u32 address_cycles = 0;
};

struct alignas(64) SiteMemo {
  Record* record = nullptr;
  u64 times = 0;
  u64 requests = 0;  ///< The times that did not continue a request.
  u64 missed_pieces = 0;
  u64 late_times = 0;
  u64 address = 0;  ///< At which the access touches `lines`.
  Key key;
  engine::Space space = engine::Space::local;
  BankCost banks;
  Footprint footprint;
  std::vector<LineUse> lines;  ///< The first `footprint.lines`.

  /// Adds the times so far to the record's counters.
  void charge();
};

}  // namespace wavegrind::model
