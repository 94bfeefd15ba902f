// As constant.cl, from a tile in local memory. No offset may reach further than REACH pixels along either axis.
// A group is 32 x HEIGHT / ROWS work-items, and each has ROWS pixels of a column, which share the work on an offset.
#ifndef TAPS
#define TAPS 128
#endif
#ifndef ROWS
#define ROWS 4
#endif
#ifndef HEIGHT
#define HEIGHT 16
#endif
#ifndef UNROLL
#define UNROLL 8
#endif
#ifndef SPACE
#define SPACE constant
#endif
#define REACH 32
#define WIDTH 32
#define PITCH (WIDTH + 2 * REACH)
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__attribute__((reqd_work_group_size(WIDTH, HEIGHT / ROWS, 1)))
kernel void gather(read_only image2d_t pixels, SPACE const int2* restrict offsets, global uint* out) {
  local uint tile[(HEIGHT + 2 * REACH) * PITCH];
  const int2 corner = (int2)(get_group_id(0) * WIDTH, get_group_id(1) * HEIGHT);
  for (int y = get_local_id(1); y < HEIGHT + 2 * REACH; y += HEIGHT / ROWS) {
#pragma unroll
    for (int x = get_local_id(0), step = 0; step < PITCH / WIDTH; ++step, x += WIDTH)
      tile[y * PITCH + x] = read_imageui(pixels, nearest, corner + (int2)(x, y) - REACH).x;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int x = get_local_id(0), y = get_local_id(1) * ROWS;
  local const uint* here = tile + (y + REACH) * PITCH + x + REACH;
  uint own[ROWS], sum[ROWS];
  // sub_sat(a, b) is max(a, b) - b, and all the subtractions can be made at once.
  for (int row = 0; row < ROWS; ++row) own[row] = here[row * PITCH], sum[row] = -TAPS * own[row];
#pragma unroll UNROLL
  for (int tap = 0; tap < TAPS; ++tap) {
    local const uint* there = here + offsets[tap].y * PITCH + offsets[tap].x;
#pragma unroll
    for (int row = 0; row < ROWS; ++row) sum[row] += max(there[row * PITCH], own[row]);
  }
  for (int row = 0; row < ROWS; ++row) out[(corner.y + y + row) * get_global_size(0) + corner.x + x] = sum[row];
}
