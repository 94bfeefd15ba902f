kernel void strided(global float* out) {
  local float tile[2048];
  uint i = get_local_id(0);
  tile[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[i * STRIDE % 256];
}

kernel void scaled(global const float* in, global float* out) {
  out[get_global_id(0)] = in[get_global_id(0)] * FACTOR;
}

kernel void scaled_again(global const float* in, global float* out) {
  uint i = 0;
  out[get_global_id(0) + i] = FACTOR * in[get_global_id(0)];
}

kernel void uneven(global float* data) {
  uint i = get_local_id(0);
  float x = data[i];
#pragma nounroll
  for (uint k = 0; k <= i; ++k)
    x = x * x + 0.25f;
  data[i] = x;
}

kernel void branching(global float* data, uint n) {
  uint i = get_local_id(0);
  float x = data[i];
  if (i < 16) {
#pragma nounroll
    for (uint k = 0; k < n; ++k)
      x = x * x + 0.25f;
  }
  data[i] = x;
}

kernel void arrays(global uint* data) {
  uint i = get_global_id(0);
  uint few[2] = {data[i], i};
  uint many[256];
  for (uint k = 0; k < 256; ++k) many[k] = k * few[0];
  data[i] = many[few[0] & 255] + few[1];
}

__attribute__((reqd_work_group_size(64, 1, 1))) kernel void one_wave(global float* out) {
  local float tile[64];
  tile[get_local_id(0)] = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[63 - get_local_id(0)];
}

kernel void widths(global const uint* near, global const uint* far, global uint* out) {
  size_t i = get_global_id(0);
  uint sum = near[4 * i] ^ near[4 * i + 1] ^ near[4 * i + 2] ^ near[4 * i + 3];
  out[i] = sum + far[i] + far[i + 64];
}

kernel void spilling(global float* data, uint n) {
  float x[300];
  global float* own = data + get_local_id(0);
#pragma unroll
  for (uint k = 0; k < 300; ++k) x[k] = own[k * 64];
#pragma nounroll
  for (uint turn = 0; turn < n; ++turn) {
#pragma unroll
    for (uint k = 0; k < 300; ++k) x[k] *= x[(k + 1) % 300];
  }
#pragma unroll
  for (uint k = 0; k < 300; ++k) own[k * 64] = x[k];
}

kernel void gathers(global const uint* sparse, global const uint* shared, constant uint* table, global uint* out) {
  uint sum = sparse[16 * get_global_id(0)] + shared[get_local_id(0)];
#pragma nounroll
  for (uint k = 0; k < 256; ++k) sum = sum * 3 + table[k];
  out[get_global_id(0)] = sum;
}

kernel void pairs(global ulong* out) {
  local ulong tile[512];
  uint i = get_local_id(0);
  tile[i] = i, tile[i + 64] = 3 * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[i ^ 1] * tile[(i ^ 1) + 64];
}

// Goes round 12 rows of 4 KiB, which lie 128 KiB apart.
kernel void rereads(global const uint* a, global const uint* b, global uint* out, uint n) {
  uint i = get_local_id(0), sum = 0;
#pragma nounroll
  for (uint k = 0; k < n; ++k) {
    uint at = k / 16 % 12 * 32768 + k % 16 * 64 + i;
    sum += a[at] ^ b[at];
  }
  out[i] = sum;
}

kernel void columns(global const uint* in, global uint* out) {
  out[get_global_id(0)] = in[get_global_id(0) % 4096] + 1;
}

// Each group waits for the one before it, and notes when it started.
kernel void relay(volatile global uint* turn, global uint* started) {
  if (get_local_id(0) != 0) return;
  started[get_group_id(0)] = atomic_inc(turn + 1);
  while (atomic_or(turn, 0) != get_group_id(0)) continue;
  atomic_inc(turn);
}
