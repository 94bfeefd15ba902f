// C = A B, for row-major matrices with n columns in B and C, and k in A. A group of BX by BY work-items stages
// DEPTH columns of A and rows of B in local memory. Each work-item keeps RY by RX sums in registers.
#define COLUMNS (BX * RX)
#define ROWS (BY * RY)

kernel __attribute__((reqd_work_group_size(BX, BY, 1))) void matmul(global const float* restrict a,
                                                                    global const float* restrict b,
                                                                    global float* restrict c, int n, int k) {
  local float a_tile[ROWS][DEPTH], b_tile[DEPTH][COLUMNS];
  const int x = get_local_id(0), y = get_local_id(1), item = y * BX + x;
  const int left = get_group_id(0) * COLUMNS, top = get_group_id(1) * ROWS;
  float sums[RY][RX] = {{0}};
  for (int start = 0; start < k; start += DEPTH) {
    for (int i = item; i < ROWS * DEPTH; i += BX * BY)
      a_tile[i / DEPTH][i % DEPTH] = a[(top + i / DEPTH) * k + start + i % DEPTH];
    for (int i = item; i < DEPTH * COLUMNS; i += BX * BY)
      b_tile[i / COLUMNS][i % COLUMNS] = b[(start + i / COLUMNS) * n + left + i % COLUMNS];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (int d = 0; d < DEPTH; ++d) {
#pragma unroll
      for (int j = 0; j < RY; ++j) {
#pragma unroll
        for (int i = 0; i < RX; ++i) sums[j][i] = fma(a_tile[y + j * BY][d], b_tile[d][x + i * BX], sums[j][i]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int j = 0; j < RY; ++j) {
#pragma unroll
    for (int i = 0; i < RX; ++i) c[(top + y + j * BY) * n + left + x + i * BX] = sums[j][i];
  }
}
