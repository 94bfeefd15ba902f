// Counts the zeros of a buffer, which costs next to nothing but reading it. Each work-item has LOADS loads of
// WIDTH words in flight, in as many rounds as the grid needs. See docs/tuning.md.
typedef struct __attribute__((aligned(4 * WIDTH))) {
  uint word[WIDTH];
} Words;

kernel void count(global const uint* in, global uint* zeros, uint words) {
  const uint items = get_global_size(0);
  uint found = 0;
  for (uint i = get_global_id(0); i < words / WIDTH; i += LOADS * items) {
    for (uint k = 0; k < LOADS; ++k) {
      const Words loaded = ((global const Words*)in)[i + k * items];
      for (uint j = 0; j < WIDTH; ++j) found += loaded.word[j] == 0;
    }
  }
  if (found != 0) atomic_add(zeros, found);
}
