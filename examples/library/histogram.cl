// Counts bytes. Each group of 256 counts in local memory first, so that few atomics reach global memory.
kernel void histogram(global const uchar* in, global uint* bins) {
  local uint own[256];
  const int i = get_local_id(0);
  own[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&own[in[get_global_id(0)]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[i], own[i]);
}
