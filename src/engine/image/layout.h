// Where texels lie: in the caller's memory, which holds rows, and in the device's, which caches see.
//
// Assumptions: the device keeps each slice of a 2D or 3D image in tiles of 4 KiB, 128 bytes by 32 rows.
// Within a tile, 64 bytes hold 16 from each of four rows, and larger blocks double in each direction in turn.
// This follows the standard swizzle of AMD's AddrLib. Other images lie in rows.
#pragma once

#include "engine/image/image.h"

namespace wavegrind::engine::image {

/// The offsets of an access have 32 bits.
constexpr u64 max_image_bytes = u64{1} << 32;

constexpr u32 tile_row_bytes = 128;
constexpr u32 tile_rows = 32;

struct Layout {
  u64 row_pitch = 0;
  u64 slice_pitch = 0;
  u64 bytes = 0;  ///< Up to the end of the last texel.
};

constexpr Layout row_layout(const Shape& shape, u32 texel_bytes) {
  const auto [width, height, depth] = shape.size;
  const u64 row = u64{width} * texel_bytes;
  const u64 row_pitch = shape.row_pitch != 0 ? shape.row_pitch : row;
  const u64 slice_pitch = shape.slice_pitch != 0 ? shape.slice_pitch : row_pitch * height;
  return {row_pitch, slice_pitch, slice_pitch * (depth - 1) + row_pitch * (height - 1) + row};
}

constexpr bool has_tiles(const Shape& shape) { return dimensions(shape.geometry) > 1; }

constexpr Layout tiled_layout(const Shape& shape, u32 texel_bytes) {
  const u64 row_pitch = round_up(u64{shape.size[0]} * texel_bytes, tile_row_bytes);
  const u64 slice_pitch = row_pitch * round_up(shape.size[1], tile_rows);
  return {row_pitch, slice_pitch, slice_pitch * shape.size[2]};
}

constexpr u64 device_bytes(const Shape& shape, u32 texel_bytes) {
  return (has_tiles(shape) ? tiled_layout : row_layout)(shape, texel_bytes).bytes;
}

/// Within a slice. `x` counts bytes.
constexpr u32 tiled_offset(u32 x, u32 y, u32 row_pitch, u32 texel_bytes) {
  const u32 wide = texel_bytes > 4;  // A block of 128 bytes is then wider than it is high.
  const u32 across = (x & 15) | (x & 16) << (3 - wide) | (x & 32) << 4 | (x & ~63U) << 5;
  const u32 down = (y & 3) << 4 | (y & 4) << (4 + wide) | (y & 8) << 5 | (y & 16) << 6;
  return (across | down) + (y & ~(tile_rows - 1)) * row_pitch;
}

}  // namespace wavegrind::engine::image
