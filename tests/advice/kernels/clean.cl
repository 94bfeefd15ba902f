// Kernels as textbooks write them, in which no rule should find anything. corpus_test.cpp explains the
// comments.

// launch 1048576 256 a=float:1M:random b=float:1M:random c=float:1M n=1048576
kernel void vector_add(global const float* a, global const float* b, global float* c, int n) {
  const int i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];
}

// launch 4096 256 x=float:4096:random y=float:4096:random a=2 n=4000
kernel void small_saxpy(global const float* x, global float* y, float a, int n) {
  const int i = get_global_id(0);
  if (i < n) y[i] += a * x[i];
}

// launch 262144 256 in=float:1M:random out=float:1M
kernel void copy_float4(global const float4* in, global float4* out) {
  out[get_global_id(0)] = in[get_global_id(0)];
}

// launch 262144 256 data=double:1M:random n=1048576
kernel void grid_stride_scale(global double* data, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) data[i] *= 3.0;
}

// launch 524288 256 in=float:1M:random out=float:512K
kernel void offset_copy(global const float* in, global float* out) {
  out[get_global_id(0)] = in[get_global_id(0) + 1];
}

// launch 524288 256 in=int:512K:random out=int:512K n=524288
kernel void reverse(global const int* in, global int* out, int n) {
  out[get_global_id(0)] = in[n - 1 - get_global_id(0)];
}

// launch 524288 256 a=float:1M:random b=float:1M:random c=float:1M
kernel void complex_product(global const float2* a, global const float2* b, global float2* c) {
  const int i = get_global_id(0);
  const float2 p = a[i], q = b[i];
  c[i] = (float2)(p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x);
}

// launch 262144 256 rgba=uchar:1M:random grey=uchar:256K
kernel void rgba_to_grey(global const uchar4* rgba, global uchar* grey) {
  const uchar4 p = rgba[get_global_id(0)];
  grey[get_global_id(0)] = (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
}

// launch 1024,256 32,8 in=float:1M:random out=float:1M n=1024
kernel void padded_transpose(global const float* in, global float* out, int n) {
  local float tile[32][33];
  const int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  for (int j = 0; j < 32; j += 8) tile[y + j][x] = in[(top + y + j) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = 0; j < 32; j += 8) out[(left + y + j) * n + top + x] = tile[x][y + j];
}

// launch 768,768 16,16 in=float:576K:random out=float:576K n=768
kernel void padded_transpose_16(global const float* in, global float* out, int n) {
  local float tile[16][17];
  const int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  tile[y][x] = in[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * n + top + x] = tile[x][y];
}

// launch 1024,256 32,8 in=float:1M:random out=float:1M n=1024
kernel void swizzled_transpose(global const float* in, global float* out, int n) {
  local float tile[32 * 32];
  const int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  for (int r = y; r < 32; r += 8) tile[r * 32 + (x ^ r)] = in[(top + r) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int r = y; r < 32; r += 8) out[(left + r) * n + top + x] = tile[x * 32 + (r ^ x)];
}

// launch 512,512 16,16 a=float:64K:random b=float:64K:random c=float:256K n=512 depth=128
kernel void tiled_matmul(global const float* a, global const float* b, global float* c, int n, int depth) {
  local float as[16][16], bs[16][16];
  const int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int t = 0; t < depth; t += 16) {
    as[y][x] = a[row * depth + t + x];
    bs[y][x] = b[(t + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++) sum += as[y][k] * bs[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

// launch 256,256 16,16 a=float:64K:random b=float:64K:random c=float:1M n=1024 depth=64
kernel void blocked_matmul(global const float* a, global const float* b, global float* c, int n, int depth) {
  local float as[64][17], bs[16][64];
  const int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 64, top = get_group_id(1) * 64;
  float sums[4][4] = {{0}};
  for (int t = 0; t < depth; t += 16) {
    for (int i = 0; i < 64; i += 16) {
      as[y + i][x] = a[(top + y + i) * depth + t + x];
      bs[y][x + i] = b[(t + y) * n + left + x + i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) sums[i][j] += as[y + 16 * i][k] * bs[k][x + 16 * j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) c[(top + y + 16 * i) * n + left + x + 16 * j] = sums[i][j];
}

// launch 524288 256 in=float:512K:random out=float:2048
kernel void sequential_reduction(global const float* in, global float* out) {
  local float partial[256];
  const int id = get_local_id(0);
  partial[id] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = 128; s > 0; s >>= 1) {
    if (id < s) partial[id] += partial[id + s];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) out[get_group_id(0)] = partial[0];
}

// launch 131072 256 a=int:1M:random b=int:1M:random total=int:1 partial=local:1024 n=1048576
kernel void dot_product(global const int* a, global const int* b, global int* total, local int* partial, int n) {
  const int id = get_local_id(0);
  int sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
  partial[id] = sum;
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < s) partial[id] += partial[id + s];
  }
  if (id == 0) atomic_add(total, partial[0]);
}

// launch 262144 256 in=int:256K:random out=int:256K
kernel void hillis_steele_scan(global const int* in, global int* out) {
  local int sums[256];
  const int id = get_local_id(0);
  sums[id] = in[get_global_id(0)];
  for (int step = 1; step < 256; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int left = id >= step ? sums[id - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[id] += left;
  }
  out[get_global_id(0)] = sums[id];
}

// launch 131072 256 in=uint:1M:random bins=uint:256 n=1048576
kernel void local_histogram(global const uint* in, global uint* bins, int n) {
  local uint counts[256];
  counts[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&counts[in[i] & 255]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
}

// launch 524288 256 in=float:512K:random out=float:512K n=524288
kernel void three_point_stencil(global const float* in, global float* out, int n) {
  const int i = get_global_id(0);
  if (i > 0 && i < n - 1) out[i] = 0.25f * in[i - 1] + 0.5f * in[i] + 0.25f * in[i + 1];
}

// launch 1024,512 16,16 in=float:512K:random out=float:512K width=1024 height=512
kernel void jacobi(global const float* in, global float* out, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  if (x == 0 || y == 0 || x == width - 1 || y == height - 1) return;
  out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
}

// launch 512,512 16,16 in=float:264196:random out=float:256K width=512
kernel void tiled_laplacian(global const float* in, global float* out, int width) {
  local float tile[18][18];
  const int x = get_local_id(0) + 1, y = get_local_id(1) + 1, pitch = width + 2;
  const int i = (get_global_id(1) + 1) * pitch + get_global_id(0) + 1;
  tile[y][x] = in[i];
  if (x == 1) tile[y][0] = in[i - 1];
  if (x == 16) tile[y][17] = in[i + 1];
  if (y == 1) tile[0][x] = in[i - pitch];
  if (y == 16) tile[17][x] = in[i + pitch];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(1) * width + get_global_id(0)] =
      tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x] - 4 * tile[y][x];
}

// launch 512,512 32,8 in=float:266256:random weights=float:25:random out=float:256K width=512
kernel void convolution(global const float* in, constant float* weights, global float* out, int width) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int j = 0; j < 5; j++)
    for (int i = 0; i < 5; i++) sum += weights[j * 5 + i] * in[(y + j) * (width + 4) + x + i];
  out[y * width + x] = sum;
}

// launch 262144 256 in=float:262176:random taps=float:32:random out=float:256K
kernel void tiled_fir(global const float* in, constant float* taps, global float* out) {
  local float window[256 + 32];
  const int id = get_local_id(0), i = get_global_id(0);
  window[id] = in[i];
  if (id < 32) window[256 + id] = in[i + 256];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 0; k < 32; k++) sum += taps[k] * window[id + k];
  out[i] = sum;
}

// launch 262144 128 matrix=float:2M:random x=float:1024:random y=float:2048 columns=1024
kernel void group_per_row_gemv(global const float* matrix, global const float* x, global float* y, int columns) {
  local float partial[128];
  const int id = get_local_id(0), row = get_group_id(0);
  float sum = 0;
  for (int c = id; c < columns; c += 128) sum += matrix[row * columns + c] * x[c];
  partial[id] = sum;
  for (int s = 64; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < s) partial[id] += partial[id + s];
  }
  if (id == 0) y[row] = partial[0];
}

// launch 131072 256 matrix=float:2M:random sums=float:128K rows=16
kernel void column_sums(global const float* matrix, global float* sums, int rows) {
  float sum = 0;
  for (int r = 0; r < rows; r++) sum += matrix[r * get_global_size(0) + get_global_id(0)];
  sums[get_global_id(0)] = sum;
}

// launch 65536 128 bodies=float:256K:random forces=float:256K sources=128
kernel void tiled_nbody(global const float4* bodies, global float4* forces, int sources) {
  local float4 tile[128];
  const float4 own = bodies[get_global_id(0)];
  float3 force = 0;
  for (int first = 0; first < sources; first += 128) {
    tile[get_local_id(0)] = bodies[first + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 128; j++) {
      const float3 d = tile[j].xyz - own.xyz;
      const float inverse = native_rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
      force += d * (tile[j].w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  forces[get_global_id(0)] = (float4)(force, 0);
}

// launch 262144 256 x=float:256K:random y=float:256K:random vx=float:256K:random vy=float:256K:random dt=0.01
kernel void planar_particles(global float* x, global float* y, global const float* vx, global const float* vy, float dt) {
  const int i = get_global_id(0);
  x[i] += vx[i] * dt;
  y[i] += vy[i] * dt;
}

// launch 262144 256 price=float:256K:random years=float:256K:random call=float:256K
kernel void option_prices(global const float* price, global const float* years, global float* call) {
  const int i = get_global_id(0);
  const float s = 10 + 20 * price[i], t = 0.25f + years[i], spread = 0.3f * sqrt(t);
  const float d = (log(s / 20) + 0.065f * t) / spread;
  call[i] = s / (1 + exp(-1.7f * d)) - 20 * exp(-0.02f * t) / (1 + exp(-1.7f * (d - spread)));
}

// launch 524288 256 in=float:512K:random out=float:512K
kernel void leaky_relu(global const float* in, global float* out) {
  const float x = in[get_global_id(0)] - 0.5f;
  if (x > 0)
    out[get_global_id(0)] = x;
  else
    out[get_global_id(0)] = 0.01f * x;
}

// launch 131072 256 hits=uint:128K samples=32
kernel void monte_carlo_pi(global uint* hits, int samples) {
  uint state = get_global_id(0) * 2654435761u + 1, inside = 0;
  for (int k = 0; k < samples; k++) {
    state = state * 1664525u + 1013904223u;
    const float x = (state >> 16) / 65536.0f, y = (state & 65535) / 65536.0f;
    if (x * x + y * y < 1) inside++;
  }
  hits[get_global_id(0)] = inside;
}

// launch 262144 256 x=float:256K:random coefficients=float:16:random y=float:256K
kernel void horner(global const float* x, constant float* coefficients, global float* y) {
  float sum = 0;
  for (int k = 0; k < 16; k++) sum = sum * x[get_global_id(0)] + coefficients[k];
  y[get_global_id(0)] = sum;
}

// launch 131072 256 points=float:512K:random centres=float:32:random labels=int:128K
kernel void nearest_centre(global const float* points, constant float* centres, global int* labels) {
  float point[4], least = MAXFLOAT;
  int label = 0;
  for (int d = 0; d < 4; d++) point[d] = points[d * get_global_size(0) + get_global_id(0)];
  for (int c = 0; c < 8; c++) {
    float distance = 0;
    for (int d = 0; d < 4; d++) distance += (point[d] - centres[c * 4 + d]) * (point[d] - centres[c * 4 + d]);
    if (distance < least) least = distance, label = c;
  }
  labels[get_global_id(0)] = label;
}

// launch 1024,512 64,4 matrix=float:512K:random bias=float:1024:random scales=float:512:random width=1024
kernel void scale_and_bias(global float* matrix, global const float* bias, global const float* scales, int width) {
  const int x = get_global_id(0), y = get_global_id(1);
  matrix[y * width + x] = matrix[y * width + x] * scales[y] + bias[x];
}

// launch 262144 64 words=uint:256K:random digests=uint:256K
kernel void hash_rounds(global const uint* words, global uint* digests) {
  uint h = words[get_global_id(0)];
  for (int round = 0; round < 16; round++) h = rotate(h ^ (h >> 15), 7u) * 0x9e3779b1u + round;
  digests[get_global_id(0)] = h;
}

// launch 262144 256 in=float:1M:random out=float:1M width=1024
kernel void softmax_rows(global const float* in, global float* out, int width) {
  local float sums[256];
  const int id = get_local_id(0), first = get_group_id(0) * width;
  float sum = 0;
  for (int i = id; i < width; i += 256) sum += exp(in[first + i]);
  sums[id] = sum;
  for (int s = 128; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < s) sums[id] += sums[id + s];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = id; i < width; i += 256) out[first + i] = exp(in[first + i]) / sums[0];
}

// launch 512,512 16,16 out=int:256K limit=64
kernel void mandelbrot(global int* out, int limit) {
  const float cr = get_global_id(0) / 170.0f - 2, ci = get_global_id(1) / 200.0f - 1.28f;
  float r = 0, i = 0;
  int n = 0;
  while (n < limit && r * r + i * i < 4) {
    const float next = r * r - i * i + cr;
    i = 2 * r * i + ci;
    r = next;
    n++;
  }
  out[get_global_id(1) * 512 + get_global_id(0)] = n;
}

// launch 128,128 32,8 in=float:1M:random out=float:1M n=128 depth=64
kernel void marching_stencil(global const float* in, global float* out, int n, int depth) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  for (int z = 1; z < 4; z++) {
    const int i = (z * n + y) * n + x;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
  }
}

// launch 262144 256 in=uint:256K:random table=uint:256:random out=uint:256K
kernel void small_lookup(global const uint* in, global const uint* table, global uint* out) {
  out[get_global_id(0)] = table[in[get_global_id(0)] & 255];
}

// launch 262144 128 rows=uint:2048:random table=float:1M:random out=float:256K
kernel void embedding_rows(global const uint* rows, global const float* table, global float* out) {
  out[get_global_id(0)] = table[rows[get_group_id(0)] % 8192 * 128 + get_local_id(0)];
}

// launch 131072 256 angles=float:128K:random out=float:256K
kernel void unit_vectors(global const float* angles, global float2* out) {
  const float angle = angles[get_global_id(0)] * 6.28f;
  out[get_global_id(0)] = (float2)(cos(angle), sin(angle));
}

// launch 262144 256 xyz=float:768K:random lengths=float:256K
kernel void point_lengths(global const float* xyz, global float* lengths) {
  const float3 point = vload3(get_global_id(0), xyz);
  lengths[get_global_id(0)] = dot(point, point);
}

// launch 512,512 16,16 in=float:1M:random out=float:256K
kernel void max_pool(global const float2* in, global float* out) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float2 most = fmax(in[2 * y * 512 + x], in[(2 * y + 1) * 512 + x]);
  out[y * 512 + x] = fmax(most.x, most.y);
}

// launch 256,256 16,16 picture=image:256x256:r32f:random out=float:64K
kernel void filtered_blur(read_only image2d_t picture, global float* out) {
  const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  const float2 here = (float2)(get_global_id(0), get_global_id(1));
  float sum = 0;
  for (int y = -4; y <= 4; y += 2) {
    for (int x = -4; x <= 4; x += 2) sum += read_imagef(picture, smooth, here + (float2)(x, y)).x;
  }
  out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum / 25;
}
