// From the coordinates of a wave's lanes to the texels along one axis: section 8.2 of the OpenCL 1.2
// specification.
#pragma once

#include <algorithm>

#include "engine/image/image.h"
#include "support/simd.h"

namespace wavegrind::engine::image {

struct alignas(64) Reals : std::array<f32, max_lanes> {};

WAVEGRIND_INLINE void change_each(Reals& reals, auto change) {
  for (f32& real : reals) real = change(real);
}

struct Index {
  Row texel;  ///< Within the image, for the lanes that are `inside`.
  LaneMask inside;
};

/// Along an axis that the image does not have.
inline constexpr Index only_texel{{}, ~LaneMask{0}};

/// `positions` holds whole numbers, and is used up.
WAVEGRIND_INLINE void find_addressed(Reals& positions, u32 size, Addressing addressing, Index& index) {
  const f32 length = f32(size);
  if (addressing == Addressing::repeat)
    change_each(positions,
                [=](f32 position) { return position - length * __builtin_floorf(position / length); });
  if (addressing == Addressing::mirror) {
    change_each(positions, [=](f32 position) {
      position -= 2 * length * __builtin_floorf(position / (2 * length));
      return position < length ? position : 2 * length - 1 - position;
    });
  }
  const LaneMask unmoved = lanes_where([&](size_t lane) {
    const f32 position = positions[lane], above = position > 0 ? position : 0;
    const f32 held = above < length - 1 ? above : length - 1;
    index.texel[lane] = std::min<u32>(static_cast<i32>(held), size - 1);
    return held == position;
  });
  index.inside = addressing == Addressing::border ? unmoved : ~LaneMask{0};
}

/// With `snaps`, a normalised coordinate that rounding left just short of a texel's edge counts as on it.
WAVEGRIND_INLINE void round_to_nearest_texel(Reals& coordinates, u32 size, const Sampler& sampler,
                                             bool snaps) {
  if (sampler.normalized) {
    change_each(coordinates, [=](f32 coordinate) { return coordinate * f32(size); });
    if (snaps)
      change_each(coordinates,
                  [](f32 scaled) { return scaled + (__builtin_fabsf(scaled) * 0x1p-22F + 0x1p-9F); });
  }
  change_each(coordinates, [](f32 coordinate) { return __builtin_floorf(coordinate); });
}

WAVEGRIND_INLINE void round_to_layer(Reals& coordinates) {
  change_each(coordinates, [](f32 coordinate) { return __builtin_rintf(coordinate); });
}

/// The two texels that a linear filter blends.
struct Neighbours {
  std::array<Index, 2> index;
  std::array<Reals, 2> weight;
};

WAVEGRIND_INLINE void find_neighbours(const Reals& coordinates, u32 size, const Sampler& sampler,
                                      Neighbours& neighbours) {
  const f32 scale = sampler.normalized ? f32(size) : 1;
  std::array<Reals, 2> positions;
#pragma GCC ivdep
  for (u32 lane = 0; lane < max_lanes; ++lane) {
    const f32 position = coordinates[lane] * scale - 0.5F, before = __builtin_floorf(position);
    positions[0][lane] = before;
    positions[1][lane] = before + 1;
    neighbours.weight[0][lane] = 1 - (position - before);
    neighbours.weight[1][lane] = position - before;
  }
#pragma GCC unroll 1
  for (u32 side = 0; side < 2; ++side)
    find_addressed(positions[side], size, sampler.addressing, neighbours.index[side]);
}

}  // namespace wavegrind::engine::image
