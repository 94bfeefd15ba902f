// Parts of a cache line of at most 128 bytes: a mask of its words, or a mask of its 32-byte sectors.
#pragma once

#include <array>
#include <bit>

#include "support/types.h"

namespace wavegrind::model {

constexpr u32 sector_bytes = 32;

namespace detail {
/// Gathers the top bits of four bytes.
constexpr u32 top_bits(u32 bytes) { return (bytes & 0x8080'8080) * 0x0020'4081 >> 28; }
}  // namespace detail

constexpr u32 touched_sectors(u32 words) {
  return detail::top_bits(((words & 0x7f7f'7f7f) + 0x7f7f'7f7f) | words);
}
constexpr u32 covered_sectors(u32 words) { return touched_sectors(~words) ^ 0xf; }
constexpr u32 words_of_sectors(u32 sectors) { return (sectors * 0x0020'4081 & 0x0101'0101) * 0xff; }

/// Aligned pieces of a line, each one or more sectors.
class Pieces {
 public:
  constexpr explicit Pieces(u32 bytes) {
    const u32 size = bytes / sector_bytes;
    for (u32 sectors = 0; sectors < whole_.size(); ++sectors) {
      for (u32 first = 0; first < 4; first += size) {
        const u32 piece = low_bits(size) << first;
        if ((sectors & piece) == 0) continue;
        whole_[sectors] |= piece;
        ++counts_[sectors];
      }
    }
  }

  /// The sectors of every piece that holds one of these.
  constexpr u32 rounded_out(u32 sectors) const { return whole_[sectors]; }
  /// The sectors of every piece that these fill.
  constexpr u32 rounded_in(u32 sectors) const { return whole_[sectors ^ 0xf] ^ 0xf; }
  constexpr u32 count(u32 sectors) const { return counts_[sectors]; }

 private:
  std::array<u8, 16> whole_{};
  std::array<u8, 16> counts_{};
};

}  // namespace wavegrind::model
