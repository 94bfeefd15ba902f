// Six more kinds, which show whether speed carries over to other code. Do not tune the simulator to them.

kernel void forces(global float* out, global const float4* bodies, int count) {
  const float3 own = bodies[get_global_id(0)].xyz;
  float energy = 0;
  for (int k = 0; k < count; ++k) {
    const float3 apart = bodies[k].xyz - own;
    energy += bodies[k].w * rsqrt(dot(apart, apart) + 0.01f);
  }
  out[get_global_id(0)] = energy;
}

kernel void histogram(global uint* out, global const uchar* text, int count) {
  local uint bins[256];
  const size_t i = get_global_id(0), items = get_global_size(0);
  bins[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < count; ++k) atomic_inc(&bins[text[k * items + i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = bins[get_local_id(0)];
}

kernel void scan(global uint* out, global const uint* in) {
  local uint sums[256];
  const int i = get_local_id(0);
  sums[i] = in[get_global_id(0)];
  for (int step = 1; step < 256; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint before = i >= step ? sums[i - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[i] += before;
  }
  out[get_global_id(0)] = sums[i];
}

// An insertion sort in private memory.
kernel void median(global uint* out, global const uint* in, int count) {
  uint sorted[80];
  for (int k = 0; k < count; ++k) {
    const uint value = in[get_global_id(0) + k];
    int place = k;
    for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  out[get_global_id(0)] = sorted[count / 2];
}

// GPUs have no instruction for the remainder of 64-bit numbers.
kernel void power(global uint* out, global const uint* in, uint modulus) {
  ulong base = in[get_global_id(0)], result = 1;
  for (uint bits = modulus - 2; bits != 0; bits /= 2, base = base * base % modulus) {
    if (bits & 1) result = result * base % modulus;
  }
  out[get_global_id(0)] = result;
}

kernel void depth(global uint* out, global const uint* places, global const uint* depths) {
  const size_t i = get_global_id(0);
  atomic_max(&out[places[i]], depths[i]);
}
