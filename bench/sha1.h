// Iterated SHA-1 compression, as in a password hash. It is OpenCL C and C++ at once, so that the simulated
// kernel and the host's SIMD run the same code.
#pragma once

#ifdef __cplusplus
#define HASH_FUNCTION   \
  template <class Word> \
  [[gnu::always_inline]] inline
HASH_FUNCTION Word rotate(Word x, unsigned bits) { return x << bits | x >> (32 - bits); }
#else
#define HASH_FUNCTION static
typedef uint Word;
#endif

HASH_FUNCTION Word iterated_hash(Word key, unsigned rounds) {
  const Word zero = key & 0;
  Word state[5] = {zero + 0x67452301, zero + 0xefcdab89, zero + 0x98badcfe, zero + 0x10325476,
                   zero + 0xc3d2e1f0};
  for (unsigned round = 0; round < rounds; ++round) {
    Word w[16];
#pragma GCC unroll 16
    for (unsigned t = 0; t < 16; ++t) w[t] = state[t % 5] ^ (key + t);
    Word a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
#pragma GCC unroll 80
    for (unsigned t = 0; t < 80; ++t) {
      if (t >= 16) w[t % 16] = rotate(w[(t - 3) % 16] ^ w[(t - 8) % 16] ^ w[(t - 14) % 16] ^ w[t % 16], 1U);
      const Word mixed = t < 20   ? (d ^ (b & (c ^ d))) + 0x5a827999
                         : t < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                         : t < 60 ? ((b & c) | (d & (b | c))) + 0x8f1bbcdc
                                  : (b ^ c ^ d) + 0xca62c1d6;
      const Word next = rotate(a, 5U) + mixed + e + w[t % 16];
      e = d, d = c, c = rotate(b, 30U), b = a, a = next;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
  }
  return state[0] ^ state[1] ^ state[2] ^ state[3] ^ state[4];
}
