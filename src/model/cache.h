// The tags of set-associative caches of one size: those of all compute units, or the slices of all channels.
//
// Assumptions: a line's set is its number modulo the number of sets, and the least recently used line of a
// set gives way. AMD publishes no replacement policy. What a line holds, and what a miss does, is up to the
// caller.
#pragma once

#include <utility>
#include <vector>

#include "model/ways.h"
#include "support/bits.h"
#include "support/pages.h"

namespace wavegrind::model {

/// A step of the scheduler. Steps that lie a multiple of 2^19 apart look alike.
class Moment {
 public:
  static constexpr u32 shift = 12;

  constexpr explicit Moment(u32 step) : bits_(step << shift | 1U << 31) {}
  constexpr u32 bits() const { return bits_; }

 private:
  u32 bits_;
};

/// Whether a cache has 16 ways or more. A loop that decides this once runs a quarter fewer instructions.
enum class Ways { few, many, either };

class Caches {
  static constexpr u32 few_ways = 16;
  static constexpr u32 many_ways = 64;

  // A tag is the line's number plus one. A note holds the caller's state, the line's place in a small set,
  // and the moment of its fetch. All zeros is a set that has not been used.
  static constexpr u32 place_shift = 8;
  static constexpr u32 place_bits = (few_ways - 1) << place_shift;

  /// In order of use, the latest first.
  struct alignas(128) SmallSet {
    u32 tags[few_ways];
    u32 notes[few_ways];
  };

  /// The ways form a ring in order of use, so replacing the oldest only moves a mark.
  struct alignas(64) LargeSet {
    u32 tags[many_ways];
    u32 notes[many_ways];
    u8 older[many_ways];
    u8 younger[many_ways];
    u32 oldest;
  };

 public:
  /// One of the caches.
  struct Handle {
    std::byte* sets = nullptr;
  };

  /// The most recently used line of its set. The set is brought up to date when this goes.
  template <Simd Level>
  class Line {
    using Vectors = WayVectors<Level>;

   public:
    WAVEGRIND_INLINE Line(Caches& caches, Handle cache, u32 number, bool small)
        : tag_(number + 1), small_(small) {
      if (small) {
        find_in(caches.set_of<SmallSet>(cache, number), caches);
      } else {
        find_in(caches.set_of<LargeSet>(cache, number), caches);
      }
    }
    Line(const Line&) = delete;
    Line& operator=(const Line&) = delete;

    WAVEGRIND_INLINE ~Line() {
      if (!small_) {
        static_cast<LargeSet*>(set_)->notes[std::countr_zero(way_)] = note_;
        return;
      }
      SmallSet& set = *static_cast<SmallSet*>(set_);
      Vectors::push_front(set.tags, way_, tag_);
      Vectors::push_front(set.notes, way_, note_);
    }

    bool was_present() const { return was_present_; }
    /// The caller's 8 bits: none in a line that has just been brought in.
    u32 state() const { return note_ & 0xff; }
    void add_state(u32 bits) { note_ |= bits; }
    void fetch(Moment now) { note_ = (note_ & low_bits(Moment::shift)) | now.bits(); }
    bool is_on_its_way(Moment now) const { return (note_ ^ now.bits()) >> Moment::shift == 0; }

   private:
    friend class Caches;

    WAVEGRIND_INLINE void find_in(SmallSet& set, Caches& caches) {
      set_ = &set;
      way_ = Vectors::template matches<few_ways>(set.tags, tag_);
      was_present_ = way_ != 0;
      if (was_present_) {
        note_ = set.notes[std::countr_zero(way_)];
        return;
      }
      if (set.tags[0] == 0) [[unlikely]] {
        caches.mark_used(&set);
        for (u32 way = 0; way < few_ways; ++way) set.notes[way] = way << place_shift;
      }
      way_ = 1U << (few_ways - 1);
      note_ = set.notes[few_ways - 1] & place_bits;
    }

    WAVEGRIND_INLINE void find_in(LargeSet& set, Caches& caches) {
      set_ = &set;
      way_ = Vectors::template matches<many_ways>(set.tags, tag_);
      was_present_ = way_ != 0;
      if (was_present_) {
        const u32 way = std::countr_zero(way_), older = set.older[way], younger = set.younger[way];
        const u32 oldest = way == set.oldest ? younger : set.oldest;
        set.younger[older] = younger;
        set.older[younger] = older;
        const u32 youngest = std::exchange(set.older[oldest], way);
        set.younger[youngest] = way;
        set.older[way] = youngest;
        set.younger[way] = set.oldest = oldest;
        note_ = set.notes[way];
        return;
      }
      if (set.tags[0] == 0) [[unlikely]] {
        caches.mark_used(&set);
        for (u32 way = 0; way < many_ways; ++way) set.older[way] = way - 1, set.younger[way] = way + 1;
        set.older[0] = caches.ways_ - 1;
        set.younger[caches.ways_ - 1] = 0;
      }
      const u32 way = set.oldest;
      if (way >= many_ways) std::unreachable();
      way_ = u64{1} << way;
      set.oldest = set.younger[way];
      Vectors::replace(set.tags, way, tag_);
    }

    u32 tag_;
    bool small_;
    bool was_present_ = false;
    void* set_ = nullptr;
    u64 way_ = 0;  ///< As a bit.
    u32 note_ = 0;
  };

  /// Each has 16 to 64 ways. Threads may use different caches at once. Sets cost nothing until they are used.
  Caches(u32 count, u64 lines, u32 ways);

  bool has_few_ways() const { return ways_ == few_ways; }
  u64 host_bytes() const { return storage_.size(); }

  Handle operator[](u32 cache) const { return {storage_.data() + cache * pitch_}; }
  Handle after(Handle cache, u32 count) const { return {cache.sets + count * pitch_}; }

  template <Simd Level, Ways Known = Ways::either>
  WAVEGRIND_INLINE Line<Level> touch(Handle cache, u32 number) {
    return {*this, cache, number, Known == Ways::either ? has_few_ways() : Known == Ways::few};
  }

  u64 places() const { return storage_.size() / set_bytes_ * ways_; }
  /// Below `places()`, and the same for as long as the line stays.
  template <Simd Level>
  WAVEGRIND_INLINE u64 place_of(const Line<Level>& line) const {
    const u32 way = line.small_ ? (line.note_ & place_bits) >> place_shift : std::countr_zero(line.way_);
    return offset_of(line.set_) / (line.small_ ? sizeof(SmallSet) : sizeof(LargeSet)) * ways_ + way;
  }

  /// If so, a touch would hit and leave the order as it is. It may deny what is true.
  WAVEGRIND_INLINE bool is_latest(Handle cache, u32 number) const {
    return has_few_ways() && set_of<SmallSet>(cache, number).tags[0] == number + 1;
  }

  WAVEGRIND_INLINE void prefetch(Handle cache, u32 number) const {
    const std::byte* set = cache.sets + sets_.remainder(number) * set_bytes_;
    __builtin_prefetch(set);
    __builtin_prefetch(set + 64);
  }

  /// Takes time in proportion to the sets that were used.
  void clear();

 private:
  template <class Set>
  WAVEGRIND_INLINE Set& set_of(Handle cache, u32 number) const {
    return reinterpret_cast<Set*>(cache.sets)[sets_.remainder(number)];
  }
  u64 offset_of(const void* set) const { return static_cast<const std::byte*>(set) - storage_.data(); }
  /// Inlined, since a call would make the loops around it keep their vectors in memory.
  template <class Set>
  WAVEGRIND_INLINE void mark_used(const Set* set) {
    const u64 cache = offset_of(set) / pitch_, index = offset_of(set) % pitch_ / sizeof(Set);
    used_[cache * used_pitch_ + index / 64] |= u64{1} << index % 64;
  }

  u32 ways_;
  u64 set_bytes_;
  Divisor sets_;
  /// In bytes. An odd number of sets, or one set of every cache would compete for one set of the host's.
  u64 pitch_;
  Pages storage_;
  u32 used_pitch_;
  std::vector<u64> used_;  ///< By cache, a bit for each set.
};

}  // namespace wavegrind::model
