#include "model/site_memo.h"

namespace wavegrind::model {

void SiteMemo::charge() {
  using enum profile::Counter;
  using engine::Direction;
  if (times == 0) return;
  profile::Counters& counters = record->counters;
  if (space == engine::Space::local) {
    counters[lds_requests] += times;
    counters[lds_cycles] += times * banks.cycles;
    counters[lds_conflict_cycles] += times * banks.conflict_cycles;
    counters[lds_address_conflict_cycles] += times * banks.queue_cycles;
    counters[lds_port_cycles] += times * banks.port_cycles;
    times = 0;
    return;
  }
  if (space == engine::Space::scratch) {
    counters[scratch_requests] += requests;
    counters[scratch_bytes] += times * footprint.bytes;
  } else if (key.direction() == Direction::atomic) {
    counters[global_atomic_requests] += requests;
    counters[global_atomic_sectors] += times * footprint.sectors;
    counters[atomic_collisions] += times * footprint.collisions;
  } else {
    const bool reads = key.direction() == Direction::read;
    counters[reads ? global_load_requests : global_store_requests] += requests;
    counters[reads ? global_load_sectors : global_store_sectors] += times * footprint.sectors;
    counters[reads ? global_load_bytes : global_store_bytes] += times * footprint.bytes;
  }
  counters[address_cycles] += requests * footprint.address_cycles;
  counters[cache_lines] += times * footprint.lines;
  counters[cache_lines_needed] += times * footprint.lines_needed;
  counters[l2_partial_sectors] += times * footprint.partial_sectors;
  counters[l1_hits] += times * footprint.pieces - missed_pieces;
  counters[l1_misses] += missed_pieces;
  counters[l1_late_requests] += late_times;
  times = requests = missed_pieces = late_times = 0;
}

}  // namespace wavegrind::model
