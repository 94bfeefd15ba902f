// The L2 caches and the last-level cache behind them. Each channel has a slice of each.
//
// Assumptions: both are write-back and allocate on writes. A write fetches nothing; a sector can be read
// without a fetch once all its words have been written. A sector counts as written to memory when it becomes
// dirty, since it will be by the time that the cache is flushed. A line that is still on its way counts as a
// hit, as in AMD's counters. Where partial writes fetch, a sector is read unless it is filled while it stays.
// The chunks that a channel has lately moved lie in open rows of DRAM.
#pragma once

#include <optional>

#include "device/device.h"
#include "model/cache.h"
#include "model/sectors.h"
#include "model/tally.h"

namespace wavegrind::model {

/// What a compute unit asks of L2.
struct L2Request {
  u32 line = 0;  ///< Among the lines of the channel.
  u8 sectors = 0;
  u8 passes = 0;  ///< Of an atomic whose lanes collide. 1 for a coherent load.
  u16 channel = 0;
};

/// Threads may serve different channels at once.
class L2Caches {
 public:
  /// A sample that runs on part of the chip gets that share of each cache.
  L2Caches(const device::Device& device, u32 partitions, double l2_share, double last_level_share);

  void clear();

  bool has_few_ways() const { return l2_.has_few_ways(); }

  /// The slices of a partition follow one another from this.
  Caches::Handle first_slice(u32 partition) const { return l2_[partition * open_rows_.size()]; }

  /// Returns the number of requests that this is to the channel. `words` are those of a write.
  template <Simd Level, Ways Known, engine::Direction Kind>
  WAVEGRIND_INLINE u32 serve(Caches::Handle slices, L2Request request, u32 words, Moment now,
                             profile::Counters& counters) {
    using enum profile::Counter;
    using enum engine::Direction;
    const u32 sectors = request.sectors;
    const Pieces& pieces = Kind == read ? read_pieces_ : write_pieces_;
    auto line = l2_.touch<Level, Known>(l2_.after(slices, request.channel), request.line);
    const u32 invalid = sectors & ~line.state();
    const u32 dirty = line.state() >> dirty_shift;
    if constexpr (Kind == write) {
      const u32 covered = covered_sectors(words);
      const bool merges = (~covered | dirty) & invalid;
      line.add_state(merges ? merge_words(l2_.place_of(line), line.state(), request, words, counters)
                            : covered);
      counters[l2_hits] += pieces.count(sectors) - !line.was_present();
      counters[l2_misses] += !line.was_present();
    } else {
      counters[l2_read_bytes] += sector_bytes * std::popcount(sectors);
      if (invalid == 0) {
        ++counters[l2_hits];
        counters[l2_pending_hits] += line.is_on_its_way(now);
      } else {
        ++counters[l2_misses];
        const u32 fetched = fill_.rounded_out(invalid) & ~line.state();
        line.add_state(fetched);
        line.fetch(now);
        const u32 uncounted = partial_writes_fetch_ ? fetched & ~dirty : fetched;
        if (uncounted != 0) pass_on<Level, false>(request, uncounted, counters);
      }
    }
    if constexpr (Kind != read) {
      counters[l2_write_bytes] += sector_bytes * std::popcount(sectors);
      if ((sectors & ~dirty) != 0) pass_on<Level, true>(request, sectors & ~dirty, counters, dirty == 0);
      line.add_state(sectors << dirty_shift);
    }
    return std::max<u32>(pieces.count(sectors), Kind == atomic ? request.passes : 0);
  }

  /// Whether the tags are too many for the host's own caches.
  bool is_worth_prefetching() const { return worth_prefetching_; }
  WAVEGRIND_INLINE void prefetch(Caches::Handle slices, L2Request request) const {
    l2_.prefetch(l2_.after(slices, request.channel), request.line);
    if (last_level_)
      last_level_->prefetch((*last_level_)[request.channel],
                            u64{request.line} * line_sectors_ >> last_level_shift_);
  }

 private:
  /// A line's state is its valid sectors, and above them its dirty ones.
  static constexpr u32 dirty_shift = 4;

  /// A line with a sector that is dirty but not valid.
  struct PartlyWritten {
    profile::Counters* payer;  ///< Of the store that first left it so. Its fetches are counted there.
    u32 words;
  };

  static constexpr u32 open_row_bits = 7;
  /// Reads and writes reach DRAM at different times, so each has open rows of its own.
  struct alignas(128) OpenRows {
    std::array<std::array<u32, 1 << open_row_bits>, 2> by_direction{};
  };

  /// Adds to the words of a line that have been written, and returns the sectors that they cover.
  u32 merge_words(u64 place, u32 state, L2Request request, u32 words, profile::Counters& counters);

  template <bool Write>
  WAVEGRIND_INLINE bool opens_row(L2Request request) {
    const u32 row = (request.line >> row_shift_) + 1;
    u32& open = open_rows_[request.channel].by_direction[Write][row * 0x9e37'79b1 >> (32 - open_row_bits)];
    return std::exchange(open, row) != row;
  }

  /// A dirty line is written as one, so only its first sectors can open a row.
  template <Simd Level, bool Write>
  WAVEGRIND_INLINE void pass_on(L2Request request, u32 sectors, profile::Counters& counters,
                                bool first = true) {
    using enum profile::Counter;
    counters[Write ? write_bytes : fetch_bytes] += sector_bytes * std::popcount(sectors);
    if (!last_level_) {
      counters[Write ? dram_write_bytes : dram_read_bytes] += sector_bytes * std::popcount(sectors);
      counters[dram_activations] += first && opens_row<Write>(request);
      return;
    }
    const u32 per_line = 1U << last_level_shift_;
    const u64 start = u64{request.line} * line_sectors_;
    sectors <<= start & (per_line - 1);
    for (u32 number = start >> last_level_shift_; sectors != 0; ++number, sectors >>= per_line) {
      const u32 wanted = sectors & ((1U << per_line) - 1);
      if (wanted == 0) continue;
      auto entry = last_level_->touch<Level>((*last_level_)[request.channel], number);
      const u32 lacking = wanted & ~(Write ? entry.state() >> dirty_shift : entry.state());
      const u32 moved = Write ? lacking : last_level_fill_.rounded_out(lacking) & ~entry.state();
      entry.add_state(Write ? wanted << dirty_shift | wanted : moved);
      ++counters[(Write ? entry.was_present() : lacking == 0) ? last_level_hits : last_level_misses];
      counters[Write ? dram_write_bytes : dram_read_bytes] += sector_bytes * std::popcount(moved);
      counters[dram_activations] += moved != 0 && first && opens_row<Write>(request);
    }
  }

  Caches l2_;  ///< By partition, then by channel.
  std::optional<Caches> last_level_;
  Pieces fill_;
  Pieces read_pieces_;
  Pieces write_pieces_;
  Pieces last_level_fill_;
  u32 line_sectors_;
  u32 last_level_shift_ = 0;  ///< From sectors to its lines.
  u32 row_shift_;             ///< From lines to chunks.
  bool partial_writes_fetch_;
  bool worth_prefetching_ = false;
  std::vector<OpenRows> open_rows_;  ///< By channel.
  Pages partly_written_;             ///< By place.
};

}  // namespace wavegrind::model
