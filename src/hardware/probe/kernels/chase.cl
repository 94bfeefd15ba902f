// Chains of loads, each at the place that the one before gave. `lanes` is 1, but a compiler that knew it would see
// one address for the wave, and on AMD's chips load it through the scalar cache.

// A prime, so the chain visits every line. It is past the reach of a prefetcher, and short enough to stay in a page
// for hundreds of steps.
#define HOP 37

kernel void link_lines(global uint* table, uint lines, uint line_words) {
  const uint line = get_global_id(0);
  if (line < lines) table[line * line_words] = (line + HOP) % lines * line_words * 4;
}

// Some caches are emptied between launches, so the group first reads all lines, in the order of the chain.
kernel void chase_global(global const uint* restrict table, global uint* restrict out, uint lines, uint line_words,
                         uint lanes, uint steps) {
  const uint item = get_local_id(0), items = get_local_size(0);
  uint sum = 0;
  for (uint first = item; first < lines; first += 4 * items) {
#pragma unroll
    for (uint k = 0; k < 4; ++k) sum += table[min(first + k * items, lines - 1) * HOP % lines * line_words];
  }
  out[item] = sum;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (item >= lanes) return;
  uint at = item * line_words * 4;  // In bytes, which takes the least arithmetic between two loads.
  for (uint done = 0; done < steps; done += 16) {
#pragma unroll
    for (uint k = 0; k < 16; ++k) at = *(global const uint*)((global const char*)table + at);
  }
  out[items + item] = at;
}

kernel void chase_local(global uint* out, uint lanes, uint steps) {
  local uint table[256];
  uint at = get_local_id(0);
  table[at] = (at + HOP) % 256;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (at >= lanes) return;
  for (uint done = 0; done < steps; done += 16) {
#pragma unroll
    for (uint k = 0; k < 16; ++k) at = table[at];
  }
  out[get_local_id(0)] = at;
}
