// Passes over a large buffer. A reader stores its sum only if that equals `never`, which keeps its loads alive.

// GPUs may compress memory that does not vary.
kernel void scramble(global uint4* data) {
  const uint i = get_global_id(0);
  data[i] = (uint4)(i * 0x27d4eb2fu, i * 0x9e3779b1u, i * 0x85ebca6bu, i * 0xc2b2ae35u);
}

// Each work-item takes four elements, a group's width apart.
#define STREAM(T, BYTES, AS_UINT) \
  kernel void read_##BYTES(global const T* restrict in, global uint* restrict out, uint never) { \
    const uint items = get_local_size(0), i = get_group_id(0) * 4 * items + get_local_id(0); \
    const T sum = in[i] ^ in[i + items] ^ in[i + 2 * items] ^ in[i + 3 * items]; \
    if ((AS_UINT) == never) out[0] = i; \
  } \
  kernel void copy_##BYTES(global const T* restrict in, global T* restrict out) { \
    const uint items = get_local_size(0), i = get_group_id(0) * 4 * items + get_local_id(0); \
    const T a = in[i], b = in[i + items], c = in[i + 2 * items], d = in[i + 3 * items]; \
    out[i] = a, out[i + items] = b, out[i + 2 * items] = c, out[i + 3 * items] = d; \
  }

STREAM(uchar, 1, sum)
STREAM(ushort, 2, sum)
STREAM(uint, 4, sum)
STREAM(uint2, 8, sum.x + sum.y)
STREAM(uint4, 16, sum.x + sum.y + sum.z + sum.w)

// The buffer is a matrix of 128-byte pieces, read column by column. Both of its sides are powers of two.
kernel void read_columns(global const uint4* restrict in, global uint* restrict out, uint never, uint rows,
                         uint columns) {
  const uint item = get_global_id(0), piece = item / 8;
  const uint row = piece & (rows - 1), column = piece >> (31 - clz(rows));
  const uint4 value = in[(row * columns + column) * 8 + item % 8];
  if (value.x + value.y + value.z + value.w == never) out[0] = item;
}
