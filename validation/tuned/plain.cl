// The gather of examples/3-gather on a buffer, as one would first write it.
kernel void gather(global const uint* restrict pixels, SPACE const int2* restrict offsets, global uint* out) {
  const int2 here = (int2)(get_global_id(0), get_global_id(1));
  const uint own = pixels[here.y * SIDE + here.x];
  uint sum = 0;
#pragma unroll UNROLL
  for (int tap = 0; tap < TAPS; ++tap) {
    const int2 there = clamp(here + offsets[tap], 0, SIDE - 1);
    sum += sub_sat(pixels[there.y * SIDE + there.x], own);
  }
  out[here.y * SIDE + here.x] = sum;
}
