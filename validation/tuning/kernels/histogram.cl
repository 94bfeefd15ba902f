// Counts the values of bytes. A group keeps COPIES interleaved histograms in local memory, of which each lane
// uses one, and adds them to the global one at its end. A work-item loads WORDS words at a time.
#define BINS 256

#if WORDS == 1
typedef uint Words;
#elif WORDS == 2
typedef uint2 Words;
#else
typedef uint4 Words;
#endif

kernel void histogram(global const uint* restrict data, global uint* restrict counts, int words) {
  local uint bins[BINS * COPIES];
  const int item = get_local_id(0), items = get_local_size(0);
  for (int i = item; i < BINS * COPIES; i += items) bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < words / WORDS; i += get_global_size(0)) {
    const union {
      Words all;
      uint each[WORDS];
    } loaded = {((global const Words*)data)[i]};
#pragma unroll
    for (int byte = 0; byte < 4 * WORDS; ++byte)
      atomic_inc(&bins[(loaded.each[byte / 4] >> byte % 4 * 8 & 255) * COPIES + item % COPIES]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = item; bin < BINS; bin += items) {
    uint sum = 0;
    for (int copy = 0; copy < COPIES; ++copy) sum += bins[bin * COPIES + (copy + bin) % COPIES];
    atomic_add(&counts[bin], sum);
  }
}
