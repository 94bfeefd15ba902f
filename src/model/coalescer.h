// Which cache lines, and which words of them, a wave's access touches. Lanes merge over the whole wave.
#pragma once

#include <algorithm>
#include <span>

#include "engine/events.h"
#include "support/bits.h"

namespace wavegrind::model {

struct TouchedLine {
  u32 number = 0;
  u32 words = 0;

  bool operator==(const TouchedLine&) const = default;
};

class Coalescer {
 public:
  explicit Coalescer(u32 line_bytes)
      : shift_(std::countr_zero(line_bytes)),
        last_word_(line_bytes / 4 - 1),
        all_words_(low_bits(line_bytes / 4)) {}

  /// Each line once, in the order that lanes first touch them. Good until the next call.
  WAVEGRIND_INLINE std::span<const TouchedLine> lines(const engine::Lanes& lanes, u64 base) {
    if (const u32 count = find_scattered(lanes, base)) return {lines_.data(), count};
    const u32 shift = shift_, last_word = last_word_, all_words = all_words_;
    Found found;
    LaneMask ends = lanes.active & ~((lanes.adjacent | lanes.repeated) >> 1);
    for (const u32 start : SetBits(lanes.run_starts())) {
      const u64 first_byte = base + lanes.offsets[start];
      const u64 last_byte = base + lanes.offsets[std::countr_zero(ends)] + lanes.bytes - 1;
      ends &= ends - 1;
      u32 words = all_words << (first_byte / 4 & last_word) & all_words;
      for (u64 line = first_byte >> shift; line != last_byte >> shift; ++line, words = all_words) {
        add(found, line, words);
      }
      add(found, last_byte >> shift, words & all_words >> (last_word - (last_byte / 4 & last_word)));
    }
    return {lines_.data(), found.count};
  }

 private:
  struct Found {
    u32 count = 0;
    i64 highest = -1;  ///< While lines come in rising order, and so need no look-up.
    bool indexed = false;
  };

  /// A hash of each lane's line, and then the same again.
  using Keys = std::array<u16, 2 * max_lanes>;

  /// Handles many lanes at once where each has a line to itself, and returns 0 otherwise.
  WAVEGRIND_INLINE u32 find_scattered(const engine::Lanes& lanes, u64 base) {
    const u32 count = std::countr_one(lanes.run_starts());
    if (count < max_lanes / 2 || lanes.active != low_bits(count)) return 0;
    const u32 shift = shift_, in_line = 4 * last_word_ + 3, more = lanes.bytes - 1;
    const u32 base_line = base >> shift, base_byte = base & in_line;
    const u32* const offsets = lanes.offsets;
    Keys keys;
    u32 lasts = 0;
    each_lane(lanes.active, [&](size_t lane, u32 active) {
      const u32 sum = (offsets[lane] & in_line) + base_byte, first = sum & in_line, last = first + more;
      const u32 number = (offsets[lane] >> shift) + (sum >> shift) + base_line;
      lines_[lane].number = number;
      lines_[lane].words = (2U << (last / 4 & 31)) - (1U << first / 4);
      lasts |= last & active;
      keys[lane] = keys[max_lanes + lane] = (number * 0x9e37'79b1 >> 16 & active) | (lane & ~active);
    });
    return lasts > in_line || may_repeat(keys) ? 0 : count;
  }

  /// Compares all pairs, by rotation. Three in a hundred sets of 64 hashes repeat by chance.
  WAVEGRIND_INLINE static bool may_repeat(const Keys& keys) {
    alignas(64) std::array<u16, max_lanes> least;
    least.fill(1);
#pragma GCC unroll 1
    for (size_t turn = 1; turn <= max_lanes / 2; ++turn) {
      for (size_t lane = 0; lane < max_lanes; ++lane)
        least[lane] = std::min<u16>(least[lane], keys[lane] ^ keys[lane + turn]);
    }
    u16 all = 1;
    for (const u16 one : least) all &= one;
    return all == 0;
  }

  WAVEGRIND_INLINE void add(Found& found, u32 number, u32 words) {
    if (!found.indexed) {
      if (number == found.highest) {
        lines_[found.count - 1].words |= words;
        return;
      }
      if (number > found.highest) {
        found.highest = number;
        lines_[found.count++] = {number, words};
        return;
      }
      found.indexed = true;
      stamp_ += max_lines;
      for (u32 i = 0; i < found.count; ++i) find(lines_[i].number) = stamp_ + i;
    }
    u64& entry = find(number);
    if (entry >= stamp_) {
      lines_[entry - stamp_].words |= words;
    } else {
      entry = stamp_ + found.count;
      lines_[found.count++] = {number, words};
    }
  }

  /// Open addressing. Entries below `stamp_` belong to earlier accesses, so the table is never cleared.
  WAVEGRIND_INLINE u64& find(u32 number) {
    u32 place = number * 0x9e37'79b1 >> (32 - index_bits);
    while (index_[place] >= stamp_ && lines_[index_[place] - stamp_].number != number) {
      place = (place + 1) % index_.size();
    }
    return index_[place];
  }

  static constexpr u32 max_lines = 2 * max_lanes;
  static constexpr u32 index_bits = 10;
  u32 shift_;
  u32 last_word_;
  u32 all_words_;
  u64 stamp_ = 0;
  std::array<TouchedLine, max_lines> lines_;
  std::array<u64, 1 << index_bits> index_{};
};

}  // namespace wavegrind::model
