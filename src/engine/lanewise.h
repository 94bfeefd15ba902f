// Turns a function of one lane into an Operation. The function's signature gives the operands' types:
//
//   u8 to u32, i8 to i32, f16, f32   the low bits of one word; a narrow result is zero-extended
//   u64, i64, f64, Words             two words
//   bool                             vector: the lane's bit of a mask, and inactive lanes write 0
//                                    scalar: a word that is 0 or 1
//   Flagged<T>, as the result        a T and a bool
//
// A function runs on inactive lanes too, so it must be defined for every input. It is vectorised by the
// compiler, so selects suit it better than loops and calls.
#pragma once

#include <type_traits>
#include <utility>

#include "engine/lane_types.h"
#include "engine/native/lane_parts.h"
#include "support/simd.h"

namespace wavegrind::engine {

namespace detail {

template <class T>
WAVEGRIND_INLINE T read_scalar(Wave& wave, u32 offset) {
  return from_words<T>(wave.at<u32>(offset), sizeof(T) == 8 ? wave.at<u32>(offset + 4) : 0);
}

/// One source over half a wave64, or a whole wave32.
template <class T, bool Scalar>
struct Source {
  const u32* low;
  const u32* high;
  WAVEGRIND_INLINE Source(Wave& wave, u32 offset, u32 first, u32 lanes)
      : low(&wave.at<u32>(offset) + first), high(low + lanes) {}
  WAVEGRIND_INLINE T operator[](size_t lane) const {
    return from_words<T>(low[lane], sizeof(T) == 8 ? high[lane] : 0);
  }
};
template <class T>
struct Source<T, true> {
  u32 low;
  u32 high;
  WAVEGRIND_INLINE Source(Wave& wave, u32 offset, u32 /*first*/, u32 /*lanes*/)
      : low(wave.at<u32>(offset)), high(sizeof(T) == 8 ? wave.at<u32>(offset + 4) : 0) {}
  WAVEGRIND_INLINE T operator[](size_t /*lane*/) const { return from_words<T>(low, high); }
};
template <>
struct Source<bool, false> {
  u32 mask;
  WAVEGRIND_INLINE Source(Wave& wave, u32 offset, u32 first, u32 /*lanes*/)
      : mask(wave.at<u32>(offset + first / 8)) {}
  WAVEGRIND_INLINE bool operator[](size_t lane) const { return (mask & lane_bits[lane]) != 0; }
};

/// Copies the active ones of `half_lanes` words. It blends and stores them all, because a load cannot be
/// forwarded from a masked store.
WAVEGRIND_INLINE void commit(u32* target, const u32* computed, u32 active) {
  each_lane<half_lanes>(
      active, [&](size_t lane, u32 takes) { target[lane] ^= (target[lane] ^ computed[lane]) & takes; });
}

/// Switches to the float mode of fp16 and fp64 for the length of an operation on them.
template <bool Needed>
struct OtherFloatMode {
  const FloatModes& modes;
  WAVEGRIND_INLINE explicit OtherFloatMode(const Wave& wave) : modes(wave.float_modes) {
    if (Needed && modes.other != modes.single) modes.other.apply();
  }
  WAVEGRIND_INLINE ~OtherFloatMode() {
    if (Needed && modes.other != modes.single) modes.single.apply();
  }
};

template <auto Function, class Result, class... Arguments>
struct LaneFunction {
  using Out = Outcome<Result>;
  using Indices = std::index_sequence_for<Arguments...>;
  static constexpr bool in_other_mode =
      std::is_same_v<typename Out::Type, f16> || std::is_same_v<typename Out::Type, f64> ||
      (!std::is_same_v<Result, f32> && (std::is_same_v<Arguments, f64> || ...));
  using Mode = OtherFloatMode<in_other_mode>;
  static constexpr bool wide = sizeof(typename Out::Type) == 8;

  WAVEGRIND_INLINE static typename Out::Type value_alone(Arguments... arguments) {
    return Out::value(Function(arguments...));
  }

  static constexpr Operation signature() {
    return {.sources = {type_of<Arguments>()...},
            .result = Out::has_value ? type_of<typename Out::Type>() : OperandType{},
            .has_flag = Out::has_flag,
            .in_other_mode = in_other_mode};
  }

  template <size_t... I>
  WAVEGRIND_INLINE static void run_scalar(const Op& op, Wave& wave, std::index_sequence<I...> /*sources*/) {
    const Mode mode(wave);
    const Result result = Function(read_scalar<Arguments>(wave, op.sources[I])...);
    if constexpr (Out::has_value) {
      const Words words = to_words(Out::value(result));
      if constexpr (wide) {
        wave.wide(op.result) = from_words<u64>(words.low, words.high);
      } else {
        wave.at<u32>(op.result) = words.low;
      }
    }
    if constexpr (Out::has_flag) wave.at<u32>(op.flag) = Out::flag(result);
  }

  [[gnu::flatten]] static void scalar_handler(const Op* op, Wave& wave, Worker& worker) {
    run_scalar(*op, wave, Indices{});
    WAVEGRIND_CONTINUE_AT(op + 1);
  }

  /// Returns the flags of these lanes. A result may lie on a source, but only lane on lane.
  template <class... Sources>
  WAVEGRIND_INLINE static u32 run_half(u32* low, u32* high, Sources... sources) {
    u32 flags = 0;
#pragma GCC ivdep
    for (size_t lane = 0; lane < half_lanes; ++lane) {
      const Result result = Function(sources[lane]...);
      const Words words = to_words(Out::value(result));
      if constexpr (Out::has_value) low[lane] = words.low;
      if constexpr (wide) high[lane] = words.high;
      if constexpr (Out::has_flag) flags |= all_ones_if(Out::flag(result)) & lane_bits[lane];
    }
    return flags;
  }

  template <unsigned Scalars, size_t... I>
  WAVEGRIND_INLINE static void run_vector(const Op& op, Wave& wave, std::index_sequence<I...> /*sources*/) {
    const Mode mode(wave);
    const LaneMask active = wave.wide(op.mask);
    const u32 lanes = op.lanes;
    LaneMask flags = 0;
    u32 first = 0;
#pragma GCC unroll 1
    do {
      u32* const target = &wave.at<u32>(op.result) + first;
      const u32 takes = active >> first;
      u32 aside[2 * half_lanes];
      const bool whole = takes == ~0U;
      flags |=
          u64{run_half(whole ? target : aside, whole ? target + lanes : aside + half_lanes,
                       Source<Arguments, ((Scalars >> I & 1) != 0)>(wave, op.sources[I], first, lanes)...)}
          << first;
      if (Out::has_value && !whole) [[unlikely]] {
        commit(target, aside, takes);
        if constexpr (wide) commit(target + lanes, aside + half_lanes, takes);
      }
      first += half_lanes;
    } while (first < lanes);
    if constexpr (Out::has_flag) {
      if (lanes == half_lanes) {
        wave.at<u32>(op.flag) = flags & active;
      } else {
        wave.wide(op.flag) = flags & active;
      }
    }
  }

  template <unsigned Scalars>
  WAVEGRIND_INLINE static void body(const Op& op, Wave& wave, Worker& /*worker*/) {
    run_vector<Scalars>(op, wave, Indices{});
  }
};

template <auto Function, class Result, class... Arguments>
LaneFunction<Function, Result, Arguments...> deduce(Result (*)(Arguments...));
template <auto Function>
using LaneFunctionOf = decltype(deduce<Function>(+Function));

}  // namespace detail

/// The handlers, one for each SIMD level, that run `Body(op, wave, worker)` and go on to the next operation.
template <auto Body>
struct Handlers {
  [[gnu::flatten]] static void baseline(const Op* op, Wave& wave, Worker& worker) {
    Body(*op, wave, worker);
    WAVEGRIND_CONTINUE_AT(op + 1);
  }
  WAVEGRIND_AVX2 [[gnu::flatten]] static void avx2(const Op* op, Wave& wave, Worker& worker) {
    Body(*op, wave, worker);
    WAVEGRIND_CONTINUE_AT(op + 1);
  }
  WAVEGRIND_AVX512 [[gnu::flatten]] static void avx512(const Op* op, Wave& wave, Worker& worker) {
    Body(*op, wave, worker);
    WAVEGRIND_CONTINUE_AT(op + 1);
  }
  static constexpr std::array<Handler, simd_levels> all{baseline, avx2, avx512};
};

template <auto Function>
inline constexpr Operation scalar_op = [] {
  using Lane = detail::LaneFunctionOf<Function>;
  Operation operation = Lane::signature();
  operation.ir = native::lane_key<Function, false, typename Lane::Out>;
  if constexpr (!native::making_ir) operation.scalar = Lane::scalar_handler;
  return operation;
}();

/// A scalar source costs this an extra operation, which copies it to every lane.
template <auto Function>
inline constexpr Operation vector_op = [] {
  using Lane = detail::LaneFunctionOf<Function>;
  Operation operation = Lane::signature();
  operation.ir = native::lane_key<Function, true, typename Lane::Out>;
  if constexpr (!native::making_ir) operation.vector[0] = Handlers<Lane::template body<0>>::all;
  return operation;
}();

/// For the few operations that kernels run most: also compiled for each of `Scalars`, a set of sources that
/// are scalars, with source 0 as bit 0.
template <auto Function, unsigned... Scalars>
inline constexpr Operation hot_vector_op = [] {
  using Lane = detail::LaneFunctionOf<Function>;
  Operation operation = Lane::signature();
  operation.ir = native::lane_key<Function, true, typename Lane::Out>;
  if constexpr (!native::making_ir) operation.vector[0] = Handlers<Lane::template body<0>>::all;
  if constexpr (Lane::Out::has_value && Lane::Out::has_flag) {
    operation.without_flag = &hot_vector_op<Lane::value_alone, Scalars...>;
  }
  if constexpr (!native::making_ir)
    ((operation.vector[Scalars] = Handlers<Lane::template body<Scalars>>::all), ...);
  return operation;
}();

}  // namespace wavegrind::engine
