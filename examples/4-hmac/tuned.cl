// As words.cl, for keys and messages of any length that is known when the kernel is compiled. Each record is padded
// to whole words. MULTIPLIED (0 to 3) of each round's four additions become multiply-adds, which recent NVIDIA chips
// run on another pipe than shifts and logic.
#ifndef KEY_BYTES
#define KEY_BYTES 16
#endif
#ifndef MESSAGE_BYTES
#define MESSAGE_BYTES 16
#endif
#ifndef MULTIPLIED
#define MULTIPLIED 0
#endif
#define WORDS(bytes) (((bytes) + 3) / 4)
#define INLINE static __attribute__((always_inline))

// The factor is 1, since the launch has one dimension, but the compiler does not know that.
#define ADD(n, a, b) ((n) <= MULTIPLIED ? (a) * (uint)get_num_groups(1) + (b) : (a) + (b))
#define SUM(a, f, e, k, w) (ADD(3, ADD(2, ADD(1, w, k), e), f) + (a))
#include "sha1.h"

INLINE uint swapped(uint word) { return as_uint(as_uchar4(word).wzyx); }

// The words of a record, with zeros for its padding.
INLINE void load(uint* words, global const uint* records, int bytes) {
#pragma unroll
  for (int t = 0; t < WORDS(bytes); ++t) words[t] = swapped(records[get_global_id(0) * WORDS(bytes) + t]);
  if (bytes % 4 != 0) words[bytes / 4] &= ~0u << (32 - bytes % 4 * 8);
}

// Adds the last bytes of a text to a hash that holds its first `before` bytes.
INLINE void finish(uint* hash, const uint* text, int bytes, int before) {
  const int blocks = (bytes + 8) / 64 + 1;
#pragma unroll
  for (int block = 0; block < blocks; ++block) {
    uint w[16];
#pragma unroll
    for (int t = 0; t < 16; ++t) {
      const int word = 16 * block + t;
      w[t] = (word < WORDS(bytes) ? text[word] : 0) | (word == bytes / 4 ? 0x80000000u >> bytes % 4 * 8 : 0);
    }
    if (block == blocks - 1) w[15] = 8 * (before + bytes);
    rounds(hash, w);
  }
}

INLINE void keyed_hash(uint* hash, const uint* key, uint pad, const uint* text, int bytes) {
  uint w[16];
#pragma unroll
  for (int t = 0; t < 16; ++t) w[t] = key[t] ^ pad;
  start(hash);
  rounds(hash, w);
  finish(hash, text, bytes, 64);
}

kernel void hmac(global const uint* keys, global const uint* messages, global uint* digests) {
  uint key[16] = {0}, message[WORDS(MESSAGE_BYTES)], inner[5], outer[5];
#if KEY_BYTES <= 64
  load(key, keys, KEY_BYTES);
#else
  uint long_key[WORDS(KEY_BYTES)];
  load(long_key, keys, KEY_BYTES);
  start(key);
  finish(key, long_key, KEY_BYTES, 0);
#endif
  load(message, messages, MESSAGE_BYTES);
  keyed_hash(inner, key, 0x36363636, message, MESSAGE_BYTES);
  keyed_hash(outer, key, 0x5c5c5c5c, inner, 20);
#pragma unroll
  for (int t = 0; t < 5; ++t) digests[5 * get_global_id(0) + t] = swapped(outer[t]);
}
