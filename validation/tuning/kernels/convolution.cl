// A 7x7 filter over an image with a border of 6 pixels at its right and bottom, read straight from global
// memory. Each work-item computes PX by PY neighbouring pixels, which share their loads.
#define SIDE 7

kernel void convolution(global const float* restrict in, constant float* weights, global float* restrict out,
                        int width) {
  const int left = get_global_id(0) * PX, top = get_global_id(1) * PY;
  float sums[PY][PX] = {{0}};
#pragma unroll
  for (int y = 0; y < PY + SIDE - 1; ++y) {
#pragma unroll
    for (int x = 0; x < PX + SIDE - 1; ++x) {
      const float pixel = in[(top + y) * (width + SIDE - 1) + left + x];
#pragma unroll
      for (int j = 0; j < PY; ++j) {
#pragma unroll
        for (int i = 0; i < PX; ++i) {
          if (y >= j && y - j < SIDE && x >= i && x - i < SIDE)
            sums[j][i] = fma(pixel, weights[(y - j) * SIDE + x - i], sums[j][i]);
        }
      }
    }
  }
#pragma unroll
  for (int j = 0; j < PY; ++j) {
#pragma unroll
    for (int i = 0; i < PX; ++i) out[(top + j) * width + left + i] = sums[j][i];
  }
}
