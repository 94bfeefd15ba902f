// The types that a lane function takes and returns, and their words: see engine/lanewise.h.
#pragma once

#include <type_traits>

#include "engine/operation.h"
#include "support/simd.h"

namespace wavegrind {
using f16 = _Float16;
}

namespace wavegrind::engine {

template <class T>
struct Flagged {
  T value;
  bool flag;
};

/// A 64-bit integer left in halves, which spares the vector unit from joining and splitting them.
struct Words {
  u32 low;
  u32 high;
};

namespace detail {

template <class T>
constexpr OperandType type_of() {
  using enum OperandType::Kind;
  if (std::is_same_v<T, bool>) return {flag, 1};
  const bool is_float = std::is_floating_point_v<T> || std::is_same_v<T, f16>;
  return {is_float ? floating : std::is_signed_v<T> ? signed_integer : unsigned_integer, 8 * sizeof(T)};
}

template <class T>
using Bits = std::conditional_t<sizeof(T) == 1, u8, std::conditional_t<sizeof(T) == 2, u16, u32>>;

template <class T>
WAVEGRIND_INLINE T from_words(u32 low, u32 high) {
  if constexpr (std::is_same_v<T, Words>) {
    return {low, high};
  } else if constexpr (std::is_same_v<T, bool>) {
    return low != 0;
  } else if constexpr (sizeof(T) == 8) {
    return __builtin_bit_cast(T, u64{high} << 32 | low);
  } else {
    return __builtin_bit_cast(T, static_cast<Bits<T>>(low));
  }
}

template <class T>
WAVEGRIND_INLINE Words to_words(T value) {
  if constexpr (std::is_same_v<T, Words>) {
    return value;
  } else if constexpr (sizeof(T) == 8) {
    const u64 bits = __builtin_bit_cast(u64, value);
    return {static_cast<u32>(bits), static_cast<u32>(bits >> 32)};
  } else {
    return {__builtin_bit_cast(Bits<T>, value), 0};
  }
}

/// Splits what a function returns into a value and a flag, either of which may be absent.
template <class T>
struct Outcome {
  using Type = T;
  static constexpr bool has_value = !std::is_same_v<T, bool>;
  static constexpr bool has_flag = !has_value;
  WAVEGRIND_INLINE static T value(T result) { return result; }
  WAVEGRIND_INLINE static T flag(T result) { return result; }
};
template <class T>
struct Outcome<Flagged<T>> {
  using Type = T;
  static constexpr bool has_value = true;
  static constexpr bool has_flag = true;
  WAVEGRIND_INLINE static T value(Flagged<T> result) { return result.value; }
  WAVEGRIND_INLINE static bool flag(Flagged<T> result) { return result.flag; }
};

}  // namespace detail
}  // namespace wavegrind::engine
