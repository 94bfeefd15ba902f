// RDNA's read-only caches between L1 and L2, one for each shader array.
//
// Assumptions: compute units belong to the arrays in rotation. Stores, atomics and coherent loads go past.
// Each channel's addresses have an equal share of a cache, so that the channels still have nothing in common.
#pragma once

#include "model/l2_caches.h"

namespace wavegrind::model {

class ArrayCaches {
 public:
  /// For the first `units` of the chip.
  ArrayCaches(const device::Cache& cache, u32 channels, u32 units, u32 units_per_array)
      : arrays_(divide_up(units, units_per_array)),
        slices_(channels * arrays_, cache.bytes / cache.line_bytes / channels, cache.ways) {}

  void clear() { slices_.clear(); }
  u32 array_of(u32 unit) const { return unit % arrays_; }

  /// Returns whether the load ends here.
  template <Simd Level>
  WAVEGRIND_INLINE bool serve(u32 array, const L2Request& request, Moment now, profile::Counters& counters) {
    using enum profile::Counter;
    if (request.passes != 0) return false;
    auto line = slices_.touch<Level>(slices_[request.channel * arrays_ + array], request.line);
    const bool hit = (request.sectors & ~line.state()) == 0;
    ++counters[hit ? array_cache_hits : array_cache_misses];
    counters[array_cache_pending_hits] += hit && line.is_on_its_way(now);
    if (!hit) line.fetch(now);
    line.add_state(request.sectors);
    return hit;
  }

 private:
  u32 arrays_;
  Caches slices_;  ///< By channel, then by array.
};

}  // namespace wavegrind::model
