#include "engine/image/transfer.h"

#include "engine/image/channel.h"
#include "support/bits.h"

namespace wavegrind::engine::image {
namespace {

template <u32 Bytes>
using Stored = std::conditional_t<Bytes == 1, u8, std::conditional_t<Bytes == 2, u16, u32>>;

template <u32 (*Convert)(u32)>
WAVEGRIND_INLINE void convert_row(u32* words) {
  for (u32 lane = 0; lane < max_lanes; ++lane) words[lane] = Convert(words[lane]);
}

template <Number Kind, u32 Bytes>
WAVEGRIND_INLINE void read_channel(const std::byte* __restrict channel, const u32* __restrict offsets,
                                   LaneMask lanes, u32* __restrict words) {
  const u32 count = lanes >> 32 != 0 ? 64 : 32;
#pragma GCC unroll 8
  for (u32 lane = 0; lane < count; ++lane) {
    Stored<Bytes> bits;
    std::memcpy(&bits, channel + offsets[lane], Bytes);
    words[lane] = bits;
  }
  if (lanes != ~LaneMask{0}) each_lane(lanes, [&](size_t lane, u32 inside) { words[lane] &= inside; });
  convert_row<decode_channel<Kind, Bytes>>(words);
}

template <Number Kind, u32 Bytes>
WAVEGRIND_INLINE bool write_channel(std::byte* channel, const u32* offsets, LaneMask lanes,
                                    const u32* words) {
  alignas(64) u32 encoded[max_lanes];
  std::memcpy(encoded, words, sizeof encoded);
  convert_row<encode_channel<Kind, Bytes>>(encoded);
  bool changed = false;
  for (const u32 lane : SetBits(lanes)) {
    changed |= std::memcmp(channel + offsets[lane], &encoded[lane], Bytes) != 0;
    std::memcpy(channel + offsets[lane], &encoded[lane], Bytes);
  }
  return changed;
}

WAVEGRIND_INLINE u32 low_half(u32 word) { return word & 0xffff; }
WAVEGRIND_INLINE u32 from_half(u32 word) { return decode_channel<Number::real, 2>(low_half(word)); }

template <u32 (*Convert)(u32)>
void convert(u32* words, Simd simd) {
  Multiversioned<convert_row<Convert>>::at(simd)(words);
}

}  // namespace

ChannelReader channel_reader(const Encoding& encoding, Simd simd) {
  return with_channel_kind(encoding, [=]<Number Kind, u32 Bytes>() -> ChannelReader {
    return Multiversioned<read_channel<Kind, Bytes>>::at(simd);
  });
}

ChannelWriter channel_writer(const Encoding& encoding, Simd simd) {
  return with_channel_kind(encoding, [=]<Number Kind, u32 Bytes>() -> ChannelWriter {
    return Multiversioned<write_channel<Kind, Bytes>>::at(simd);
  });
}

void narrow_components(const Encoding& encoding, u32* words, Simd simd) {
  (encoding.is_integer() ? convert<low_half> : convert<encode_channel<Number::real, 2>>)(words, simd);
}

void widen_components(const Encoding& encoding, u32* words, Simd simd) {
  if (encoding.number == Number::sint) return convert<decode_channel<Number::sint, 2>>(words, simd);
  (encoding.is_integer() ? convert<low_half> : convert<from_half>)(words, simd);
}

}  // namespace wavegrind::engine::image
