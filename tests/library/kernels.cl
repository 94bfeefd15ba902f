// library_test.cpp names lines of this file.

kernel void scale(global float* data, float factor) {
  data[get_global_id(0)] *= factor;
}

typedef struct { int key; float value; } Pair;

kernel void shift(global Pair* pairs, int by) { pairs[get_global_id(0)].key += by; }

#ifndef STRIDE
#define STRIDE 1
#endif

kernel void columns(global float* out) {
  local float tile[256 * 33];
  const int i = get_local_id(0);
  tile[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  const float value = tile[i * STRIDE];
  out[get_global_id(0)] = value;
}
