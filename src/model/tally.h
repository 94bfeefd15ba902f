// One thread's counters, for each instruction and each buffer that it touched.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/events.h"
#include "profile/profile.h"

namespace wavegrind::model {

/// An instruction, what it accessed and how, in one word.
class Key {
 public:
  static constexpr u32 max_instructions = 1 << 20;
  static constexpr u32 local_region = 1023;

  Key() = default;
  Key(u32 instruction, u32 region, engine::Direction direction)
      : bits_(instruction << 12 | region << 2 | static_cast<u32>(direction)) {}
  static Key scalar(u32 instruction, u32 region) { return {instruction, region, scalar_read}; }

  u32 instruction() const { return bits_ >> 12; }
  u32 region() const { return bits_ >> 2 & 1023; }
  bool is_scalar() const { return kind() == scalar_read; }
  engine::Direction direction() const { return is_scalar() ? engine::Direction::read : kind(); }
  auto operator<=>(const Key&) const = default;

 private:
  static constexpr auto scalar_read = engine::Direction{3};
  engine::Direction kind() const { return static_cast<engine::Direction>(bits_ & 3); }

  u32 bits_ = 0;
};

/// The outcome for one key.
struct Record {
  profile::Counters counters;
  u32 bytes = 0;
  u32 example_cost = 0;  ///< 0 while there is no example.
  profile::Example example;

  /// Whether an access should replace the example. The choice does not depend on which thread saw what.
  bool prefers(u32 cost, u64 group, u32 wave) const {
    if (cost != example_cost) return cost > example_cost;
    return group != example.group ? group < example.group : wave < example.wave;
  }
};

using Records = std::map<Key, Record>;

class Tally {
 public:
  struct Entry {
    Key key;
    Entry* next = nullptr;  ///< Of the same instruction.
    Record record;
    std::vector<u32> channel_load;  ///< In the current step.
    bool loads_channels = false;
  };

  WAVEGRIND_INLINE Entry& operator[](Key key) {
    if (key.instruction() < by_instruction_.size()) {
      for (Entry* entry = by_instruction_[key.instruction()]; entry != nullptr; entry = entry->next) {
        if (entry->key == key) return *entry;
      }
    }
    return add(key);
  }

  /// Adds everything to `records`, and starts afresh.
  void move_into(Records& records);

 private:
  Entry& add(Key key);

  std::vector<Entry*> by_instruction_;
  std::vector<std::unique_ptr<Entry>> entries_;
};

}  // namespace wavegrind::model
