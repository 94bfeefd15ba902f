// The form in which native code calls a lane function: one function for each word of its outcome, which takes
// the low and the high word of each of four sources. A flag is a word that is 0 or 1. A vector operation's
// words are slices. These are only ever compiled to IR.
#pragma once

#include <utility>

#include "engine/lane_types.h"
#include "engine/native/ir_key.h"

namespace wavegrind::engine::native {

#ifdef WAVEGRIND_MAKING_IR

enum class Part { low, high, flag };
using Slice [[gnu::vector_size(4 * slice_lanes)]] = u32;

/// `words` has a row of `Lanes` for each word of the sources.
template <auto Function, Part Wanted, u32 Lanes, class Result, class... Arguments>
WAVEGRIND_INLINE u32 part_of(const u32* words, Result (*)(Arguments...)) {
  const Result result = [words]<size_t... I> [[gnu::always_inline]] (std::index_sequence<I...>) {
    [[clang::always_inline]] return Function(
        detail::from_words<Arguments>(words[2 * I * Lanes], words[(2 * I + 1) * Lanes])...);
  }(std::index_sequence_for<Arguments...>{});
  if constexpr (Wanted == Part::flag) {
    return detail::Outcome<Result>::flag(result);
  } else {
    const Words value = detail::to_words(detail::Outcome<Result>::value(result));
    return Wanted == Part::low ? value.low : value.high;
  }
}

template <auto Function, Part Wanted>
u32 scalar_part(u32 a, u32 b, u32 c, u32 d, u32 e, u32 f, u32 g, u32 h) {
  const u32 words[]{a, b, c, d, e, f, g, h};
  return part_of<Function, Wanted, 1>(words, +Function);
}

template <auto Function, Part Wanted>
Slice slice_part(Slice a, Slice b, Slice c, Slice d, Slice e, Slice f, Slice g, Slice h) {
  const Slice sources[]{a, b, c, d, e, f, g, h};
  Slice result;
  auto* words = reinterpret_cast<u32*>(&result);
#pragma clang loop vectorize_width(slice_lanes) interleave_count(1) unroll(disable)
  for (u32 lane = 0; lane < slice_lanes; ++lane)
    words[lane] =
        part_of<Function, Wanted, slice_lanes>(reinterpret_cast<const u32*>(sources) + lane, +Function);
  return result;
}

template <auto Function, bool Vector, Part Wanted, bool Exists>
consteval auto part() {
  if constexpr (!Exists) {
    return 0;
  } else if constexpr (Vector) {
    return slice_part<Function, Wanted>;
  } else {
    return scalar_part<Function, Wanted>;
  }
}

template <auto Function, bool Vector, class Out>
constexpr IrKey lane_key = ir_key<Function, Vector, part<Function, Vector, Part::low, Out::has_value>(),
                                  part<Function, Vector, Part::high, sizeof(typename Out::Type) == 8>(),
                                  part<Function, Vector, Part::flag, Out::has_flag>()>();

#else

template <auto Function, bool Vector, class Out>
constexpr IrKey lane_key = ir_key<Function, Vector>();

#endif

}  // namespace wavegrind::engine::native
