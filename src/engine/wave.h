// A wave is one block of memory: this header, then its registers and constants. Operations name their
// operands by offset into that block, so one program serves every wave.
#pragma once

#include <cstddef>

#include "engine/float_mode.h"
#include "support/types.h"

namespace wavegrind::engine {

struct Group;
struct Op;
struct Wave;
struct Worker;

/// Runs one operation and then jumps to the next one's handler. It returns only when the wave's turn is over.
using Handler = void (*)(const Op* op, Wave& wave, Worker& worker);

struct Op {
  Handler run = nullptr;
  std::array<u32, 4> sources{};
  u32 result = 0;
  u32 flag = 0;   ///< A second result: a lane mask, or a scalar's condition code.
  u32 mask = 0;   ///< The lanes that take part.
  u32 lanes = 0;  ///< The wave size.
};

/// Ends a handler by jumping to the handler of `target`. GCC and clang both know this attribute.
#define WAVEGRIND_CONTINUE_AT(target) \
  const auto* const next_op = target; \
  [[clang::musttail]] return next_op->run(next_op, wave, worker)

/// A register, a constant or a temporary. A value wider than 32 bits goes on in the words after it.
struct Value {
  u32 offset = 0;
  u32 pitch = 0;  ///< Bytes to the next word: 4 for a scalar, 4 for each lane for a vector, 0 for no value.

  constexpr explicit operator bool() const { return pitch != 0; }
  constexpr bool is_scalar() const { return pitch == 4; }
  constexpr bool is_vector() const { return pitch > 4; }
  constexpr Value word(u32 index) const { return {offset + index * pitch, pitch}; }
  bool operator==(const Value&) const = default;
};

/// Memory instructions that return in the order of issue, since the wave last waited for them.
struct InFlight {
  u32 since_oldest_load = 0;  ///< The oldest load and everything after it.
  u32 loads = 0;
  u32 oldest_instruction = 0;
};

enum class WaveState : u32 { ready, at_barrier, deferred, finished };

struct alignas(64) Wave {
  const Op* resume = nullptr;
  LaneMask exec = 0;
  LaneMask all_lanes = 0;
  Dim3 group_id{};
  u32 index = 0;  ///< Within the group.
  FloatModes float_modes;
  Group* group = nullptr;
  WaveState state = WaveState::finished;
  u32 slot = 0;  ///< Among all the waves that the chip holds.

  InFlight vector_memory;
  InFlight local_memory;
  bool scalar_load_in_flight = false;
  std::byte* lds = nullptr;
  std::byte* scratch = nullptr;  ///< Private memory, with the lanes' words interleaved.

  template <class T>
  T& at(u32 offset) {
    return *reinterpret_cast<T*>(reinterpret_cast<std::byte*>(this) + offset);
  }
  u32* words(Value value) { return &at<u32>(value.offset); }
  /// One lane's word of a vector, or the word of a scalar.
  u32& lane(Value value, u32 number) { return words(value)[value.is_vector() ? number : 0]; }
  /// Scalars are aligned to a word only.
  using Unaligned64 = u64 __attribute__((aligned(4)));
  Unaligned64& wide(u32 offset) { return *reinterpret_cast<Unaligned64*>(&at<u32>(offset)); }

  /// For operations, while this wave runs.
  void set_float_modes(FloatModes modes) {
    float_modes = modes;
    modes.single.apply();
  }
};

/// What every wave has from its start. Masks take two words at any wave size.
namespace built_in {
constexpr Value exec{offsetof(Wave, exec), 4};
constexpr Value all_lanes{offsetof(Wave, all_lanes), 4};
constexpr Value group_id{offsetof(Wave, group_id), 4};  ///< Three words.
constexpr Value wave_index{offsetof(Wave, index), 4};
}  // namespace built_in

}  // namespace wavegrind::engine
