// Six kinds of kernel, written as their authors would write them. In each, the work grows with the grid.
#include "sha1.h"
#include "untuned.cl"

kernel void stream(global float* out, global const float* a, global const float* b, float scale) {
  const size_t i = get_global_id(0);
  out[i] = a[i] + scale * b[i];
}

// Each pixel compares itself with others, through a constant table of coordinates.
kernel void window(global int* out, global const int* image, constant int2* offsets, int taps, int radius, int size) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int centre = image[y * size + x];
  int sum = 0;
  for (int tap = 0; tap < taps; ++tap) {
    const int column = clamp(x + offsets[tap].x - radius, 0, size - 1);
    const int row = clamp(y + offsets[tap].y - radius, 0, size - 1);
    sum += abs(image[row * size + column] - centre);
  }
  out[y * size + x] = sum;
}

kernel void hash(global uint* out, uint rounds) {
  const uint i = get_global_id(0);
  out[i] = iterated_hash(i, rounds);
}

#define TILE 16

kernel void matmul(global float* out, global const float* a, global const float* b, int size) {
  local float left[TILE][TILE], right[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int base = 0; base < size; base += TILE) {
    left[y][x] = a[row * size + base + x];
    right[y][x] = b[(base + y) * size + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * size + column] = sum;
}

// The length of a Collatz sequence, which differs from lane to lane.
kernel void diverge(global uint* out, global const uint* starts) {
  const size_t i = get_global_id(0);
  uint steps = 0;
  for (uint value = starts[i]; value > 1; ++steps) {
    if (value % 2 == 0) value /= 2;
    else value = 3 * value + 1;
  }
  out[i] = steps;
}

kernel void gather(global uint* out, global const uint* table, global const uint* indices, uint count) {
  const size_t i = get_global_id(0), items = get_global_size(0);
  uint sum = 0;
  for (uint k = 0; k < count; ++k) sum += table[indices[k * items + i]];
  out[i] = sum;
}
