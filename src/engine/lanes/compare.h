// Comparisons for one lane, of integers or floats.
#pragma once

#include "engine/lanes/float.h"

namespace wavegrind::engine::lanes {

/// The outcomes for which a comparison holds, as a set: `less | equal`, or `less | greater | unordered`.
namespace relation {
constexpr u32 less = 1;
constexpr u32 equal = 2;
constexpr u32 greater = 4;
constexpr u32 unordered = 8;  ///< Either is a NaN.
constexpr u32 ordered = less | equal | greater;
}  // namespace relation

template <class T, u32 Relation>
WAVEGRIND_INLINE bool compare(T a, T b) {
  using namespace relation;
  if constexpr ((Relation & unordered) != 0) {
    return !compare<T, ~Relation & ordered>(a, b);
  } else if constexpr (std::is_same_v<T, f16>) {
    return compare<f32, Relation>(widened(a), widened(b));
  } else {
    return ((Relation & less) != 0 && a < b) || ((Relation & equal) != 0 && a == b) ||
           ((Relation & greater) != 0 && a > b);
  }
}

}  // namespace wavegrind::engine::lanes
