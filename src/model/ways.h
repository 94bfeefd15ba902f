// The three steps of a cache look-up that take all the ways of a set at once. They are most of the model's
// time, and no compiler finds these instructions by itself. Each reads and writes whole vectors, since a
// vector cannot be forwarded from a narrower store.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <bit>

#include "support/simd.h"

namespace wavegrind::model {

template <Simd Level>
struct WayVectors;

template <>
struct WayVectors<Simd::baseline> {
  /// A bit for each of `Count` words that equals `word`.
  template <u32 Count>
  static u64 matches(const u32* words, u32 word) {
    u64 bits = 0;
    for (u32 first = 0; first < Count; first += 4) {
      const __m128i equal = _mm_cmpeq_epi32(_mm_load_si128(reinterpret_cast<const __m128i*>(words + first)),
                                            _mm_set1_epi32(word));
      bits |= static_cast<u64>(_mm_movemask_ps(_mm_castsi128_ps(equal))) << first;
    }
    return bits;
  }

  /// Puts `word` first among 16. It pushes the others back, up to the one whose bit is the lowest of `way`.
  static void push_front(u32* words, u32 way, u32 word) {
    std::shift_right(words, words + std::countr_zero(way) + 1, 1);
    words[0] = word;
  }

  static void replace(u32* words, u32 index, u32 word) { words[index] = word; }
};

template <>
struct WayVectors<Simd::avx2> {
  template <u32 Count>
  WAVEGRIND_AVX2 static u64 matches(const u32* words, u32 word) {
    const auto* vectors = reinterpret_cast<const __m256i*>(words);
    const __m256i wanted = _mm256_set1_epi32(word);
    if constexpr (Count == 16) {
      return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(vectors[0], wanted))) |
             _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(vectors[1], wanted))) << 8;
    } else {
      return matches_of_four(vectors, wanted) | u64{matches_of_four(vectors + 4, wanted)} << 32;
    }
  }

  WAVEGRIND_AVX2 static void push_front(u32* words, u32 way, u32 word) {
    auto* vectors = reinterpret_cast<__m256i*>(words);
    const __m256i back = _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6);
    const __m256i low = _mm256_permutevar8x32_epi32(vectors[0], back);
    const __m256i high = _mm256_blend_epi32(_mm256_permutevar8x32_epi32(vectors[1], back), low, 1);
    const __m256i last = _mm256_set1_epi32(std::countr_zero(way));
    vectors[0] = _mm256_blendv_epi8(_mm256_blend_epi32(low, _mm256_set1_epi32(word), 1), vectors[0],
                                    _mm256_cmpgt_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), last));
    vectors[1] = _mm256_blendv_epi8(
        high, vectors[1], _mm256_cmpgt_epi32(_mm256_setr_epi32(8, 9, 10, 11, 12, 13, 14, 15), last));
  }

  WAVEGRIND_AVX2 static void replace(u32* words, u32 index, u32 word) {
    alignas(64) static constexpr std::array<i32, 16> one_in_the_middle{0, 0, 0, 0, 0, 0, 0, 0, -1};
    const auto* chosen = reinterpret_cast<const __m256i*>(one_in_the_middle.data() + 8 - index % 8);
    __m256i& vector = reinterpret_cast<__m256i*>(words)[index / 8];
    vector = _mm256_blendv_epi8(vector, _mm256_set1_epi32(word), _mm256_loadu_si256(chosen));
  }

 private:
  WAVEGRIND_AVX2 static u32 matches_of_four(const __m256i* vectors, const __m256i& wanted) {
    const __m256i bytes = _mm256_packs_epi16(
        _mm256_packs_epi32(_mm256_cmpeq_epi32(vectors[0], wanted), _mm256_cmpeq_epi32(vectors[1], wanted)),
        _mm256_packs_epi32(_mm256_cmpeq_epi32(vectors[2], wanted), _mm256_cmpeq_epi32(vectors[3], wanted)));
    // Packing interleaves the vectors' halves.
    return _mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
  }
};

template <>
struct WayVectors<Simd::avx512> {
  template <u32 Count>
  WAVEGRIND_AVX512 static u64 matches(const u32* words, u32 word) {
    const auto* vectors = reinterpret_cast<const __m512i*>(words);
    const __m512i wanted = _mm512_set1_epi32(word);
    const __mmask16 first = _mm512_cmpeq_epi32_mask(vectors[0], wanted);
    if constexpr (Count == 16) {
      return first;
    } else {
      // Of two operands, the second becomes the low half.
      return _mm512_kunpackd(_mm512_kunpackw(_mm512_cmpeq_epi32_mask(vectors[3], wanted),
                                             _mm512_cmpeq_epi32_mask(vectors[2], wanted)),
                             _mm512_kunpackw(_mm512_cmpeq_epi32_mask(vectors[1], wanted), first));
    }
  }

  WAVEGRIND_AVX512 static void push_front(u32* words, u32 way, u32 word) {
    __m512i& vector = *reinterpret_cast<__m512i*>(words);
    vector = _mm512_mask_alignr_epi32(vector, way ^ (way - 1), vector, _mm512_set1_epi32(word), 15);
  }

  WAVEGRIND_AVX512 static void replace(u32* words, u32 index, u32 word) {
    __m512i& vector = reinterpret_cast<__m512i*>(words)[index / 16];
    vector = _mm512_mask_set1_epi32(vector, 1U << index % 16, word);
  }
};

}  // namespace wavegrind::model
