// As constant.cl, but eight reads start before the first is used.
#ifndef TAPS
#define TAPS 128
#endif
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void gather(read_only image2d_t pixels, constant int2* offsets, global uint* out) {
  const int2 here = (int2)(get_global_id(0), get_global_id(1));
  const uint own = read_imageui(pixels, nearest, here).x;
  uint sum = 0;
#pragma unroll 1
  for (int tap = 0; tap < TAPS; tap += 8) {
    uint seen[8];
    for (int i = 0; i < 8; ++i) seen[i] = read_imageui(pixels, nearest, here + offsets[tap + i]).x;
    for (int i = 0; i < 8; ++i) sum += sub_sat(seen[i], own);
  }
  out[here.y * get_global_size(0) + here.x] = sum;
}
