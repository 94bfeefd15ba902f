#include "engine/matrix.h"

#include "engine/lanes/float.h"
#include "engine/lanewise.h"

namespace wavegrind::engine {
namespace {

template <class T>
using Elements = std::array<T, 8192 / sizeof(T)>;

/// The elements in the order of their places: the registers themselves, unless an element has two words.
template <class T>
WAVEGRIND_INLINE const T* elements_of(Wave& wave, Value value, u32 items, Elements<T>& room) {
  if constexpr (sizeof(T) == 4) {
    return &wave.at<T>(value.offset);
  } else {
    const u32 count = value.pitch / 4;
    for (u32 item = 0; item < items; ++item) {
      const u32* const words = wave.words(value.word(2 * item));
      for (u32 lane = 0; lane < count; ++lane)
        room[item * count + lane] = detail::from_words<T>(words[lane], words[count + lane]);
    }
    return room.data();
  }
}

template <class T>
WAVEGRIND_INLINE void write_elements(Wave& wave, Value value, u32 items, const Elements<T>& elements) {
  const u32 count = value.pitch / 4;
  for (u32 item = 0; item < items; ++item) {
    u32* const words = wave.words(value.word(sizeof(T) / 4 * item));
    for (u32 lane = 0; lane < count; ++lane) {
      T element = elements[item * count + lane];
      if constexpr (lanes::is_float<T>) element = lanes::rounded<T>(element);
      const Words halves = detail::to_words(element);
      words[lane] = halves.low;
      if constexpr (sizeof(T) == 8) words[count + lane] = halves.high;
    }
  }
}

template <class T>
WAVEGRIND_INLINE T multiply_add(T left, T right, T sum) {
  if constexpr (lanes::is_float<T>) {
    return std::fma(left, right, sum);
  } else {
    return left * right + sum;
  }
}

template <class T, u32 Columns>
WAVEGRIND_INLINE void multiply(Wave& wave, const MatrixLayout& layout, const MatrixOperands& operands) {
  // Each sum is one long chain, so several rows go together to cover its latency.
  constexpr u32 together = 4;
  alignas(64) Elements<T> a_room, b_room, sums;
  const T* const a = elements_of<T>(wave, operands.a, layout.input_items, a_room);
  const T* const b = elements_of<T>(wave, operands.b, layout.input_items, b_room);
  const T* const c =
      operands.c.is_scalar() ? nullptr : elements_of<T>(wave, operands.c, layout.sum_items, sums);
  T filler;
  std::memcpy(&filler, wave.words(operands.c), sizeof filler);
  for (size_t first = 0; first < layout.rows.size(); first += together) {
    const MatrixLayout::Row* const rows = &layout.rows[first];
    alignas(64) T lines[together][Columns];
#pragma GCC unroll 4
    for (u32 i = 0; i < together; ++i) {
      for (u32 column = 0; column < Columns; ++column)
        lines[i][column] = c ? c[rows[i].sum + column] : filler;
    }
    for (const u32 term : layout.terms) {
#pragma GCC unroll 4
      for (u32 i = 0; i < together; ++i) {
        const T left = a[rows[i].left + term];
        const T* const right = b + rows[i].right + term;
        for (u32 column = 0; column < Columns; ++column)
          lines[i][column] = multiply_add(left, right[column], lines[i][column]);
      }
    }
#pragma GCC unroll 4
    for (u32 i = 0; i < together; ++i) {
      T* const sum = &sums[rows[i].sum];
      for (u32 column = 0; column < Columns; ++column) sum[column] = lines[i][column];
    }
  }
  write_elements<T>(wave, operands.d, layout.sum_items, sums);
}

template <class T>
auto product_of(u32 columns, Simd simd) {
  if (columns == 4) return Multiversioned<multiply<T, 4>>::at(simd);
  return columns == 16 ? Multiversioned<multiply<T, 16>>::at(simd)
                       : Multiversioned<multiply<T, 32>>::at(simd);
}

}  // namespace

CustomOperation matrix_product(MatrixLayout layout, MatrixType type, MatrixOperands operands, Simd simd) {
  const auto product = type == MatrixType::single ? product_of<f32>(layout.columns, simd)
                       : type == MatrixType::wide ? product_of<f64>(layout.columns, simd)
                                                  : product_of<u32>(layout.columns, simd);
  return [product, operands, layout = std::move(layout)](Wave& wave, Worker& /*worker*/) {
    const bool changes_mode = wave.float_modes.single != FloatMode{};
    if (changes_mode) FloatMode{}.apply();
    product(wave, layout, operands);
    if (changes_mode) wave.float_modes.single.apply();
  };
}

}  // namespace wavegrind::engine
