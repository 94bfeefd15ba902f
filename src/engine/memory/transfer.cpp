#include "engine/memory/transfer.h"

#include <algorithm>

#include "support/bits.h"

namespace wavegrind::engine::memory {
namespace {

// Lanes move 16 at a time: that is one host vector, and the row of the commonest two-dimensional groups.
constexpr u32 chunk = 16;
constexpr u32 whole_chunk = 0xffff;

template <class T>
WAVEGRIND_INLINE T read(const std::byte* memory) {
  T value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

template <class T>
WAVEGRIND_INLINE void write(std::byte* memory, T value) {
  std::memcpy(memory, &value, sizeof value);
}

template <class Element, u32 Count>
struct Load {
  static constexpr u32 bytes = sizeof(Element) * Count;
  WAVEGRIND_INLINE static Value rows(const Registers& registers) { return registers.result; }
  WAVEGRIND_INLINE static void lane(const std::byte* memory, u32* words, size_t pitch) {
#pragma GCC unroll 4
    for (u32 word = 0; word < Count; ++word) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): a signed element is meant to be sign-extended.
      words[word * pitch] = read<Element>(memory + word * sizeof(Element));
    }
  }
};

template <class Element, u32 Count>
struct Store {
  static constexpr u32 bytes = sizeof(Element) * Count;
  WAVEGRIND_INLINE static Value rows(const Registers& registers) { return registers.data; }
  WAVEGRIND_INLINE static void lane(std::byte* memory, const u32* words, size_t pitch) {
#pragma GCC unroll 4
    for (u32 word = 0; word < Count; ++word)
      write<Element>(memory + word * sizeof(Element), words[word * pitch]);
  }
};

template <class Move, bool Loads>
WAVEGRIND_INLINE void move(std::byte* memory, const Lanes& shared, Wave& wave, const Registers& registers) {
  const Lanes lanes = shared;
  const size_t pitch = Move::rows(registers).pitch / 4;
  u32* const rows = wave.words(Move::rows(registers));
  for (u32 first = 0; first < max_lanes && lanes.active >> first != 0; first += chunk) {
    const u32* offsets = lanes.offsets + first;
    u32* words = rows + first;
    const u32 active = lanes.active >> first & whole_chunk;
    if (((lanes.adjacent >> first | 1) & whole_chunk) == whole_chunk) {
      std::byte* start = memory + offsets[0];
#pragma GCC ivdep
      for (size_t lane = 0; lane < chunk; ++lane) Move::lane(start + lane * Move::bytes, words + lane, pitch);
    } else if (Loads && ((lanes.repeated >> first | 1) & whole_chunk) == whole_chunk) {
      u32 value[4];
      Move::lane(memory + offsets[0], value, 1);
      for (u32 word = 0; word < divide_up(Move::bytes, 4); ++word) {
        std::fill_n(words + word * pitch, chunk, value[word]);
      }
    } else if (active == whole_chunk) {
#pragma GCC unroll 16
      for (u32 lane = 0; lane < chunk; ++lane) Move::lane(memory + offsets[lane], words + lane, pitch);
    } else {
      for (const u32 lane : SetBits(active)) Move::lane(memory + offsets[lane], words + lane, pitch);
    }
  }
}

template <class T>
void update(std::byte* memory, const Lanes& lanes, Wave& wave, const Registers& registers) {
  const auto operand = [&](Value row, u32 lane) -> u64 {
    if (!row) return 0;
    return wave.words(row)[lane] | (sizeof(T) == 8 ? u64{wave.words(row.word(1))[lane]} << 32 : 0);
  };
  for (const u32 lane : SetBits(lanes.active)) {
    std::byte* place = memory + lanes.offsets[lane];
    const u64 old = read<T>(place);
    write<T>(place, registers.atomic(old, operand(registers.data, lane), operand(registers.data2, lane)));
    if (!registers.result) continue;
    wave.words(registers.result)[lane] = old;
    if (sizeof(T) == 8) wave.words(registers.result.word(1))[lane] = old >> 32;
  }
}

template <template <class, u32> class Move, bool Loads>
Transfer by_width(u32 bytes, Simd simd) {
  switch (bytes) {
    case 1: return Multiversioned<move<Move<u8, 1>, Loads>>::at(simd);
    case 2: return Multiversioned<move<Move<u16, 1>, Loads>>::at(simd);
    case 4: return Multiversioned<move<Move<u32, 1>, Loads>>::at(simd);
    case 8: return Multiversioned<move<Move<u32, 2>, Loads>>::at(simd);
    case 12: return Multiversioned<move<Move<u32, 3>, Loads>>::at(simd);
    default: return Multiversioned<move<Move<u32, 4>, Loads>>::at(simd);
  }
}

}  // namespace

Transfer transfer_for(Direction direction, u32 bytes, bool sign_extend, Simd simd) {
  if (direction == Direction::atomic) return bytes < 4 ? update<u16> : bytes == 4 ? update<u32> : update<u64>;
  if (direction == Direction::write) return by_width<Store, false>(bytes, simd);
  if (sign_extend && bytes == 1) return Multiversioned<move<Load<i8, 1>, true>>::at(simd);
  if (sign_extend && bytes == 2) return Multiversioned<move<Load<i16, 1>, true>>::at(simd);
  return by_width<Load, true>(bytes, simd);
}

}  // namespace wavegrind::engine::memory
