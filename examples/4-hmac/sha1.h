// SHA-1 on words, by FIPS 180-4.
// A kernel may choose how a round adds its five terms.
#ifndef SUM
#define SUM(a, f, e, k, w) (a + f + e + k + w)
#endif

void start(uint* hash) {
  hash[0] = 0x67452301, hash[1] = 0xefcdab89, hash[2] = 0x98badcfe, hash[3] = 0x10325476, hash[4] = 0xc3d2e1f0;
}

// Adds a block of 16 words to the hash, and overwrites the block.
__attribute__((always_inline)) void rounds(uint* hash, uint* w) {
  uint a = hash[0], b = hash[1], c = hash[2], d = hash[3], e = hash[4];
#pragma unroll
  for (int t = 0; t < 80; ++t) {
    if (t >= 16) w[t % 16] = rotate(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1u);
    const uint f = t < 20 ? bitselect(d, c, b) : t / 20 == 2 ? bitselect(b, c, b ^ d) : b ^ c ^ d;
    const uint k = t < 20 ? 0x5a827999 : t < 40 ? 0x6ed9eba1 : t < 60 ? 0x8f1bbcdc : 0xca62c1d6;
    const uint next = SUM(rotate(a, 5u), f, e, k, w[t % 16]);
    e = d, d = c, c = rotate(b, 30u), b = a, a = next;
  }
  hash[0] += a, hash[1] += b, hash[2] += c, hash[3] += d, hash[4] += e;
}
