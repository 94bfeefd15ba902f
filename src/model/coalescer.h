// Which cache lines, and which words of them, a wave's access touches. Lanes merge over the whole wave.
#pragma once

#include <numeric>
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

  /// Handles many lanes at once where each has a line to itself, and returns 0 otherwise.
  WAVEGRIND_INLINE u32 find_scattered(const engine::Lanes& lanes, u64 base) {
    const u32 count = std::countr_one(lanes.run_starts());
    if (count < max_lanes / 2 || lanes.active != low_bits(count)) return 0;
    const u32 in_line = 4 * last_word_ + 3;
    const auto offsets = load_vector<max_lanes>(lanes.offsets);
    const auto sums = (offsets & in_line) + static_cast<u32>(base & in_line);
    const auto numbers = (offsets >> shift_) + (sums >> shift_) + static_cast<u32>(base >> shift_);
    const auto first = sums & in_line, last = first + (lanes.bytes - 1);
    if ((to_bits(last > in_line) & lanes.active) != 0 || may_repeat(numbers, lanes.active)) return 0;
    const auto words =
        (Vector<u32, max_lanes>(2) << (last >> 2 & 31)) - (Vector<u32, max_lanes>(1) << (first >> 2));
#pragma clang loop vectorize_width(16) unroll(full)
    for (u32 lane = 0; lane < max_lanes; ++lane) lines_[lane] = {numbers[lane], words[lane]};
    return count;
  }

  /// Compares 16-bit hashes of all pairs of lanes, by rotation. Three in a hundred sets of 64 seem to repeat.
  WAVEGRIND_INLINE static bool may_repeat(Vector<u32, max_lanes> numbers, LaneMask active) {
    const auto hashes = __builtin_convertvector(numbers * 0x9e37'79b1 >> 16, Vector<u16, max_lanes>);
    alignas(64) std::array<u16, 2 * max_lanes> twice;
    const auto keys = __builtin_convertvector(from_bits<max_lanes>(active), Vector<i16, max_lanes>)
                          ? hashes
                          : load_vector<max_lanes>(lane_numbers.data());
    store_vector<max_lanes>(twice.data(), keys);
    store_vector<max_lanes>(twice.data() + max_lanes, keys);
    auto least = Vector<u16, max_lanes>(1);
#pragma clang loop unroll_count(8)
    for (u32 turn = 1; turn <= max_lanes / 2; ++turn)
      least = __builtin_elementwise_min(least, keys ^ load_vector<max_lanes>(twice.data() + turn));
    return to_bits(least == 0) != 0;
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

  static constexpr auto lane_numbers = [] {
    std::array<u16, max_lanes> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }();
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
