// A copy for any GPU. Each work-item loads BATCH elements of T, a group's width apart, before it stores the first.
#ifndef T
#define T uint4
#endif
#ifndef BATCH
#define BATCH 1
#endif

kernel void copy(global const T* restrict in, global T* restrict out) {
  const size_t items = get_local_size(0), first = get_group_id(0) * BATCH * items + get_local_id(0);
  T held[BATCH];
#pragma unroll
  for (int k = 0; k < BATCH; ++k) held[k] = in[first + k * items];
#pragma unroll
  for (int k = 0; k < BATCH; ++k) out[first + k * items] = held[k];
}
