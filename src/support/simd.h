// Vector code is written once, as loops over lanes, and compiled for each level by inlining it into a
// function with that level's target attribute. No file is built with other flags than the rest, so the linker
// cannot pick a wide copy of a shared inline function for the baseline.
#pragma once

#include <cstring>
#include <utility>

#include "support/simd_level.h"
#include "support/types.h"

#define WAVEGRIND_INLINE [[gnu::always_inline]] inline
#define WAVEGRIND_V3_FEATURES "avx2,fma,f16c,bmi,bmi2,lzcnt,popcnt"
#define WAVEGRIND_AVX2 [[gnu::target(WAVEGRIND_V3_FEATURES)]]
#define WAVEGRIND_AVX512 [[gnu::target(WAVEGRIND_V3_FEATURES ",avx512f,avx512vl,avx512bw,avx512dq,avx512cd")]]

namespace wavegrind {

/// A word for each lane.
struct alignas(64) Row : std::array<u32, max_lanes> {};

/// Loops go over this many lanes at a time, so that their mask is a word like their data.
constexpr u32 half_lanes = 32;

/// A table, since the baseline cannot shift each lane by a count of its own.
alignas(64) inline constexpr auto lane_bits = [] {
  std::array<u32, half_lanes> bits{};
  for (u32 lane = 0; lane < half_lanes; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

WAVEGRIND_INLINE u32 all_ones_if(bool condition) { return -static_cast<u32>(condition); }

/// Calls `visit(lane, in_mask)` for every lane; `in_mask` is all ones or 0. No call may depend on another.
template <u32 Count = max_lanes>
WAVEGRIND_INLINE void each_lane(LaneMask mask, auto visit) {
#pragma GCC unroll 2
  for (size_t first = 0; first < Count; first += half_lanes) {
    const u32 half = mask >> first;
#pragma GCC ivdep
    for (size_t lane = 0; lane < half_lanes; ++lane)
      visit(first + lane, all_ones_if((half & lane_bits[lane]) == lane_bits[lane]));
  }
}

/// The lanes for which `test(lane)` holds.
template <u32 Count = max_lanes>
WAVEGRIND_INLINE LaneMask lanes_where(auto test) {
  LaneMask mask = 0;
#pragma GCC unroll 2
  for (size_t first = 0; first < Count; first += half_lanes) {
    u32 half = 0;
#pragma GCC ivdep
    for (size_t lane = 0; lane < half_lanes; ++lane)
      half |= all_ones_if(test(first + lane)) & lane_bits[lane];
    mask |= u64{half} << first;
  }
  return mask;
}

/// Whether `word_of(lane)` is 0 for each of these lanes.
template <u32 Count = max_lanes>
WAVEGRIND_INLINE bool all_zero(LaneMask lanes, auto word_of) {
  u32 any = 0;
  if (lanes == low_bits(Count)) {
    for (size_t lane = 0; lane < Count; ++lane) any |= word_of(lane);
  } else {
    each_lane<Count>(lanes, [&](size_t lane, u32 counts) { any |= word_of(lane) & counts; });
  }
  return any == 0;
}

/// `Function` compiled for each level, with all that it calls and that is not `noinline`.
template <auto Function>
struct Multiversioned;

template <class Result, class... Arguments, Result (*Function)(Arguments...)>
struct Multiversioned<Function> {
  using Pointer = Result (*)(Arguments...);
  [[gnu::flatten]] static Result baseline(Arguments... arguments) { return Function(arguments...); }
  WAVEGRIND_AVX2 [[gnu::flatten]] static Result avx2(Arguments... arguments) {
    return Function(arguments...);
  }
  WAVEGRIND_AVX512 [[gnu::flatten]] static Result avx512(Arguments... arguments) {
    return Function(arguments...);
  }

  static constexpr Pointer at(Simd level) {
    static constexpr std::array<Pointer, simd_levels> versions{baseline, avx2, avx512};
    return versions[std::to_underlying(level)];
  }
  /// For a function that is written for one level.
  template <Simd Level>
  static constexpr Pointer only_at() {
    if constexpr (Level == Simd::avx512)
      return avx512;
    else if constexpr (Level == Simd::avx2)
      return avx2;
    else
      return baseline;
  }
};

/// Returns `choose.operator()<level>()`.
constexpr auto with_level(Simd level, auto choose) {
  if (level == Simd::avx512) return choose.template operator()<Simd::avx512>();
  if (level == Simd::avx2) return choose.template operator()<Simd::avx2>();
  return choose.template operator()<Simd::baseline>();
}

}  // namespace wavegrind
