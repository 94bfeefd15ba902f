#include "tile.h"

// Reads the tile by columns, which conflicts unless PAD is odd. Each BUG breaks it in another way.
kernel void transpose(global const float* in, global float* out, int side) {
  local float tile[TILE][TILE + PAD];
  const int x = get_local_id(0), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  for (int y = get_local_id(1); y < TILE; y += get_local_size(1)) tile[y][x] = in[(top + y) * side + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
#if BUG == 1
  return;
#elif BUG == 2
  out += side;
#elif BUG == 3
#error three
#elif BUG == 4 && !defined(__AMDGCN__)
  tile[x][0] = -1;
#elif BUG == 5 && !defined(__AMDGCN__)
#error only for AMD
#endif
  for (int repeat = 0; repeat < 32; ++repeat) {
    for (int y = get_local_id(1); y < TILE; y += get_local_size(1))
      out[(left + y) * side + top + x] = ((volatile local float*)tile)[x * (TILE + PAD) + y];
  }
}

kernel void scale(global const float* in, global float* out, int each) {
  for (int i = 0; i < each; ++i) out[get_global_id(0) * each + i] = 2 * in[get_global_id(0) * each + i];
}

kernel void add_twice(global const float* in, global float* out) {
  out[get_global_id(0)] = in[get_global_id(0)] + in[get_global_id(0)];
}

// The sum of each group, and the sum of all.
kernel void total(global const int* in, global int* partial, global int* sum, local int* scratch) {
  scratch[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  int own = 0;
  for (int i = 0; i < get_local_size(0); ++i) own += scratch[i];
  partial[get_group_id(0)] = own;
  atomic_add(sum, own);
}
