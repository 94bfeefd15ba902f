// Kernels with one planted flaw each. corpus_test.cpp explains the comments.
#define TILE 32

static uint mix_bits(uint x) {
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

// launch 1024,256 32,8 in=float:1M:random out=float:1M n=1024
kernel void unpadded_transpose(global const float* in, global float* out, int n) {
  local float tile[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  for (int j = 0; j < TILE; j += 8) tile[y + j][x] = in[(top + y + j) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = 0; j < TILE; j += 8) out[(left + y + j) * n + top + x] = tile[x][y + j];  // bank-conflict tile
}

// launch 768,768 16,16 in=float:576K:random out=float:576K n=768
kernel void flat_tile_transpose(global const float* in, global float* out, int n) {
  local float block[16 * 16];
  const int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  block[x * 16 + y] = in[(top + y) * n + left + x];  // bank-conflict block
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * n + top + x] = block[y * 16 + x];
}

// launch 512,512 32,8 a=float:32K:random b=float:32K:random c=float:256K n=512 depth=64
kernel void matmul_by_transpose(global const float* a, global const float* b, global float* c, int n, int depth) {
  local float as[8][TILE], bs[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * TILE, row = get_global_id(1);
  float sum = 0;
  for (int t = 0; t < depth; t += TILE) {
    as[y][x] = a[row * depth + t + x];
    for (int j = y; j < TILE; j += 8) bs[j][x] = b[(left + j) * depth + t + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += as[y][k] * bs[x][k];  // bank-conflict bs
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + left + x] = sum;
}

// launch 524288 256 in=float:512K:random out=float:2048
kernel void strided_reduction(global const float* in, global float* out) {
  local float partial[256];
  const int id = get_local_id(0);
  partial[id] = in[get_global_id(0)];
  for (int s = 1; s < get_local_size(0); s *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int i = 2 * s * id;
    if (i < 256) partial[i] += partial[i + s];  // bank-conflict partial
  }
  if (id == 0) out[get_group_id(0)] = partial[0];
}

// launch 131072 128 in=uint:1M:random out=uint:128K count=8
kernel void slice_for_each_item(global const uint* in, global uint* out, int count) {
  local uint bins[128 * 16];
  const int id = get_local_id(0), i = get_global_id(0), n = get_global_size(0);
  uint most = 0;
  for (int k = 0; k < count; k++) bins[id * 16 + k] = in[k * n + i];
  for (int pass = 0; pass < count; pass++)
    for (int k = 0; k < count; k++) most += bins[id * 16 + k] >> pass;  // bank-conflict bins
  out[i] = most;
}

// launch 131072 256 in=double:128K:random out=double:128K steps=16
kernel void double_columns(global const double* in, global double* out, int steps) {
  local double rows[16][16];
  const int id = get_local_id(0);
  rows[id / 16][id % 16] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  double most = 0;
  for (int k = 0; k < steps; k++) most = fmax(most, rows[id % 16][(k + id / 16) % 16]);  // bank-conflict rows
  out[get_global_id(0)] = most;
}

// launch 262144 256 in=float:256K:random out=float:256K shared=local:8192
kernel void local_records(global const float* in, global float* out, local float* shared) {
  const int id = get_local_id(0);
  shared[id * 8] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 1; k <= 8; k++) sum += shared[((id + k) & 255) * 8];  // bank-conflict shared
  out[get_global_id(0)] = sum;
}

// launch 960,1000 32,8 in=float:1M:random out=float:1M n=1000
kernel void naive_transpose(global const float* in, global float* out, int n) {
  const int x = get_global_id(0), y = get_global_id(1);
  out[x * n + y] = in[y * n + x];  // uncoalesced out
}

// launch 262144 256 in=float:4M:random out=float:256K stride=16
kernel void strided_copy(global const float* in, global float* out, int stride) {
  out[get_global_id(0)] = in[get_global_id(0) * stride];  // uncoalesced in
}

// launch 1048576 256 in=float:2M:random out=float:1M
kernel void every_second(global const float* in, global float* out) {
  out[get_global_id(0)] = in[2 * get_global_id(0)];  // uncoalesced in
}

typedef struct {
  float x, y, z, vx, vy, vz, mass, charge;
} Particle;

// launch 262144 256 particles=float:2M:random weights=float:256K
kernel void one_field(global const Particle* particles, global float* weights) {
  weights[get_global_id(0)] = 9.81f * particles[get_global_id(0)].mass;  // uncoalesced particles
}

// launch 262144 256 particles=float:2M charges=float:256K:random
kernel void set_field(global Particle* particles, global const float* charges) {
  particles[get_global_id(0)].charge = charges[get_global_id(0)];  // uncoalesced particles
}

// launch 65536 256 matrix=float:2424832:random sums=float:64K columns=37
kernel void item_per_row(global const float* matrix, global float* sums, int columns) {
  float sum = 0;
  for (int c = 0; c < columns; c++) sum += matrix[get_global_id(0) * columns + c];  // uncoalesced matrix
  sums[get_global_id(0)] = sum;
}

// launch 720,720 16,16 image=float:518400:random width=720
kernel void swapped_axes(global float* image, int width) {
  const int row = get_global_id(0), column = get_global_id(1);
  image[row * width + column] *= 1.1f;  // uncoalesced image
}

// launch 65536 256 out=int:1M chunk=16
kernel void chunk_per_item(global int* out, int chunk) {
  const int first = get_global_id(0) * chunk;
  for (int k = 0; k < chunk; k++) out[first + k] = first + k;  // uncoalesced out
}

// launch 262144 256 table=float:16M:zero out=float:256K
kernel void random_gather(global const float* table, global float* out) {
  out[get_global_id(0)] = table[mix_bits(get_global_id(0)) % (16 << 20)];  // uncoalesced table
}

// launch 65536 64 matrix=float:16M:zero out=float:64K pitch=1024 on amd
kernel void left_columns(global const float* matrix, global float* out, int pitch) {
  float sum = 0;
  for (int r = 0; r < 16; r++) sum += matrix[(get_group_id(0) * 16 + r) * pitch + get_local_id(0)];  // channel-conflict matrix
  out[get_global_id(0)] = sum;
}

// launch 131072 256 data=float:2M:zero out=float:128K n=524288 passes=4 on amd
// launch 262144 256 data=float:16M:zero out=float:256K n=4194304 passes=4 on nvidia
kernel void repeated_passes(global const float4* data, global float* out, int n, int passes) {
  float4 sum = 0;
  for (int pass = 1; pass <= passes; pass++)
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += data[i] * (float)pass;  // cache-thrash data
  out[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}

// launch 4194304 256 in=uchar:4M:random out=uchar:4M
kernel void invert_bytes(global const uchar* in, global uchar* out) {
  out[get_global_id(0)] = 255 - in[get_global_id(0)];  // narrow-loads in
}

// launch 131072 256 text=uchar:8M:random counts=uint:128K n=8388608
kernel void count_lines(global const uchar* text, global uint* counts, int n) {
  uint count = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) count += text[i] == '\n';  // narrow-loads text
  counts[get_global_id(0)] = count;
}

// launch 131072 256 x=float:128K:random table=float:64:random out=float:512K terms=16 on amd
kernel void table_in_global(global const float* x, global const float* table, global float* out, int terms) {
  const float t = x[get_global_id(0)];
  for (int curve = 0; curve < 4; curve++) {
    float sum = 0;
    for (int k = 0; k < terms; k++) sum = sum * t + table[curve * terms + k];  // uniform-load table
    out[curve * get_global_size(0) + get_global_id(0)] = sum;
  }
}

// launch 65536 256 in=uint:512K:random out=uint:64K count=8
kernel void private_histogram(global const uint* in, global uint* out, int count) {
  uint counts[96] = {0}, most = 0;
  for (int k = 0; k < count; k++) most = max(most, ++counts[in[k * get_global_size(0) + get_global_id(0)] % 96]);  // scratch counts
  out[get_global_id(0)] = most;
}

// launch 65536 256 out=uint:64K
kernel void private_permutation(global uint* out) {
  uchar state[128];
  uint j = get_global_id(0), sum = 0;
  for (int i = 0; i < 128; i++) state[i] = i * 5;
  for (int i = 0; i < 16; i++) sum += state[(j = mix_bits(j + sum)) % 128];  // scratch state
  out[get_global_id(0)] = sum;
}

// launch 65536 256 in=float:64K:random out=float:64K n=24
kernel void private_recurrence(global const float* in, global float* out, int n) {
  float terms[200];
  const float x = in[get_global_id(0)];
  for (int i = 0; i < n; i++) terms[i] = x / (i + 1);
  float sum = 0;
  for (int i = 0; i < n; i++) sum += terms[i] * terms[n - 1 - i];  // scratch terms
  out[get_global_id(0)] = sum;
}

// launch 262144 64 in=float:2M:random out=float:2M n=2097152
kernel void oversized_staging(global const float* in, global float* out, int n) {  // low-occupancy
  local float staging[8192];
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    staging[get_local_id(0) + n % 4096] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = staging[63 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// launch 1024 256 data=float:1M:random n=1048576
kernel void four_groups(global float* data, int n) {  // small-grid
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) data[i] *= 2;
}

// launch 256 256 in=float:1M:random out=float:256 n=1048576
kernel void one_group_sum(global const float* in, global float* out, int n) {  // small-grid
  float sum = 0;
  for (int i = get_local_id(0); i < n; i += 256) sum += in[i];
  out[get_local_id(0)] = sum;
}

// launch 2048 64 out=uint:2048 tries=2000
kernel void few_searchers(global uint* out, int tries) {  // small-grid
  uint best = ~0u;
  for (int k = 0; k < tries; k++) best = min(best, mix_bits(get_global_id(0) * tries + k));
  out[get_global_id(0)] = best;
}

// launch 131072 256 data=float:128K:random steps=100
kernel void odd_and_even(global float* data, int steps) {
  float x = data[get_global_id(0)];
  if (get_global_id(0) % 2 == 0) {  // divergence
    for (int k = 0; k < steps; k++) x = (x * x + 0.25f) * (1 - x) * 0.9f;
  } else {
    for (int k = 0; k < steps; k++) x = (3.7f - x) * x * (1 - x) + 0.01f;
  }
  data[get_global_id(0)] = x;
}

// launch 131072 256 seeds=uint:128K:random out=uint:128K
kernel void uneven_loops(global const uint* seeds, global uint* out) {
  uint x = seeds[get_global_id(0)];
  const uint rounds = x % 16 == 0 ? 100 : 4;
  for (uint k = 0; k < rounds; k++) x = mix_bits(x + k);  // divergence
  out[get_global_id(0)] = x;
}

// launch 131072 256 data=uint:128K:random rounds=20
kernel void four_kinds(global uint* data, int rounds) {
  uint x = data[get_global_id(0)];
  switch (x % 4) {  // divergence
    case 0:
      for (int k = 0; k < rounds; k++) x = mix_bits(x);
      break;
    case 1:
      for (int k = 0; k < rounds; k++) x = mix_bits(x ^ k) + 1;
      break;
    case 2:
      for (int k = 0; k < rounds; k++) x = mix_bits(x + k) * 3;
      break;
    default:
      for (int k = 0; k < rounds; k++) x = ~mix_bits(x - k);
  }
  data[get_global_id(0)] = x;
}

// launch 65536 8 data=uint:64K:random
kernel void tiny_groups(global uint* data) {  // divergence
  for (int k = 0; k < 16; k++) data[get_global_id(0)] = mix_bits(data[get_global_id(0)]);
}

// launch 524288 256 in=int:512K:random total=int:1
kernel void atomic_sum(global const int* in, global int* total) {
  atomic_add(total, in[get_global_id(0)]);  // atomic-contention total
}

// launch 524288 256 in=uint:512K:random bins=uint:16
kernel void global_histogram(global const uint* in, global uint* bins) {
  atomic_inc(&bins[in[get_global_id(0)] % 16]);  // atomic-contention bins
}

// launch 131072 256 in=uint:1M:random out=uint:1024 n=1048576
kernel void two_local_bins(global const uint* in, global uint* out, int n) {
  local uint largest[2];
  if (get_local_id(0) < 2) largest[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_max(&largest[in[i] & 1], in[i]);  // atomic-contention largest
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) < 2) out[2 * get_group_id(0) + get_local_id(0)] = largest[get_local_id(0)];
}

// launch 65536 64 in=float:2M:random out=float:2M
kernel void staged_rows(global const float* in, global float* out) {
  local float rows[64][32];
  const int id = get_local_id(0), first = get_group_id(0) * 2048;
  for (int i = id; i < 2048; i += 64) rows[i / 32][i % 32] = in[first + i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 1; k < 32; k++) rows[id][k] += rows[id][k - 1];  // bank-conflict rows
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = id; i < 2048; i += 64) out[first + i] = rows[i / 32][i % 32];
}

// launch 512,256 32,8 a=float:32K:random b=float:32K:random c=float:128K depth=50
kernel void rows_times_rows(global const float* a, global const float* b, global float* c, int depth) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < depth; k++) sum += a[y * depth + k] * b[x * depth + k];  // uncoalesced b
  c[y * 512 + x] = sum;
}

// launch 524288 256 in=float:512K:random out=float:512K count=uint:1
kernel void append_large(global const float* in, global float* out, global uint* count) {
  const float x = in[get_global_id(0)];
  if (x > 0.1f) out[atomic_inc(count)] = x;  // atomic-contention count
}

// launch 131072 256 in=uint:128K:random out=uint:128K n=131072
kernel void collatz(global const uint* in, global uint* out, int n) {
  if (get_global_id(0) < n) {
    uint x = in[get_global_id(0)] % 1000 + 1, steps = 0;
    while (x != 1) {  // divergence
      x = x % 2 ? 3 * x + 1 : x / 2;
      steps++;
    }
    out[get_global_id(0)] = steps;
  }
}

// launch 65536 256 in=float:4M:random out=float:64K n=40
kernel void private_median(global const float* in, global float* out, int n) {
  float window[100];
  for (int i = 0; i < n; i++) window[i] = in[i * get_global_size(0) + get_global_id(0)];
  out[get_global_id(0)] = window[(int)(window[0] * n)];  // scratch window
}

// launch 524288 256 in=float:512K:random out=float:2048
kernel void modulo_reduction(global const float* in, global float* out) {
  local float partial[256];
  const int id = get_local_id(0);
  partial[id] = in[get_global_id(0)];
  for (int s = 1; s < get_local_size(0); s *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id % (2 * s) == 0) partial[id] += partial[id + s];  // divergence
  }
  if (id == 0) out[get_group_id(0)] = partial[0];
}

// launch 4194304 256 a=short:4M:random b=short:4M:random sum=short:4M on nvidia
kernel void mix_samples(global const short* a, global const short* b, global short* sum) {
  sum[get_global_id(0)] = hadd(a[get_global_id(0)], b[get_global_id(0)]);  // narrow-loads a
}

// launch 256,256 16,16 picture=image:256x256:r32ui:random out=uint:64K radius=6
kernel void dilate(read_only image2d_t picture, global uint* out, int radius) {
  const sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  const int2 here = (int2)(get_global_id(0), get_global_id(1));
  uint most = 0;
  for (int y = -radius; y <= radius; y++) {
#pragma unroll
    for (int x = -8; x <= 8; x++) most = max(most, read_imageui(picture, clamped, here + (int2)(x, y)).x);  // untiled picture
  }
  out[here.y * get_global_size(0) + here.x] = most;
}
