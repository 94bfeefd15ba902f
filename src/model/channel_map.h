// Which memory channel an address belongs to.
//
// Assumptions: memory is dealt to the channels in chunks, a row of one chunk each at a time. Where the vendor
// hashes addresses in an unpublished way, each row starts at a pseudo-random channel: a linear sweep stays
// even, as measured, and no stride is special. The HD 7970's map is that of AMD's OpenCL optimisation guide,
// with the address over 2,048 as its number of the row and bank.
#pragma once

#include "device/device.h"
#include "support/bits.h"
#include "support/simd.h"

namespace wavegrind::model {

struct ChannelLine {
  u32 channel = 0;
  u32 line = 0;  ///< Among the lines of that channel.
};

class ChannelMap {
 public:
  ChannelMap(const device::Channels& channels, u32 line_bytes)
      : count_(channels.count),
        chunk_shift_(std::countr_zero(channels.interleave_bytes / line_bytes)),
        map_(channels.map) {}

  WAVEGRIND_INLINE ChannelLine locate(u32 line) const {
    const u32 chunk = line >> chunk_shift_;
    const u32 row = count_.quotient(chunk);
    u32 channel = chunk - row * count_.value();
    if (map_ != device::ChannelMap::interleaved) {
      if (map_ == device::ChannelMap::quadrants) return locate_in_quadrant(chunk, line);
      channel += u64{mix(row)} * count_.value() >> 32;
      channel -= channel >= count_.value() ? count_.value() : 0;
    }
    return {channel, line_in(row, line)};
  }

 private:
  u32 line_in(u32 chunk, u32 line) const {
    return chunk << chunk_shift_ | (line & ((1U << chunk_shift_) - 1));
  }

  /// A quadrant gets two chunks of each row of eight, so each of its channels gets two in three rows.
  ChannelLine locate_in_quadrant(u32 chunk, u32 line) const {
    const u32 odd = chunk % 2, quadrant = chunk / 2 % 4, row = chunk / 8;
    const bool middle = row % 3 == 1;
    return {3 * quadrant + (middle ? 1 : 2 * odd), line_in(row / 3 * 2 + (middle ? odd : row % 3 / 2), line)};
  }

  static constexpr u32 mix(u32 row) {
    row *= 0x9e37'79b1;
    return (row ^ row >> 15) * 0x85eb'ca6b;
  }

  Divisor count_;
  u32 chunk_shift_;
  device::ChannelMap map_;
};

}  // namespace wavegrind::model
