// The requests of one compute unit to some of the channels, during one round.
//
// They pass from one thread to another, so they are kept small: those of one instruction and step form a
// run, behind one heading.
#pragma once

#include <bit>
#include <vector>

#include "model/l2_caches.h"

namespace wavegrind::model {

class alignas(64) RequestQueue {
 public:
  struct Heading {
    Key key;
    u16 no_sectors = 0;  ///< Tells it from a request.
    u16 step = engine::max_steps;
  };

  /// Reads what has been pushed.
  class Reader {
   public:
    Reader() = default;
    explicit Reader(const u64* slots) : next_(slots) {}

    /// Of the next run. After the last, its step is `max_steps`.
    Heading heading() const { return std::bit_cast<Heading>(*next_); }
    void begin_run() { ++next_; }
    bool run_has_ended() const { return std::bit_cast<L2Request>(*next_).sectors == 0; }
    L2Request take_request() { return std::bit_cast<L2Request>(*next_++); }
    /// These follow each request of a write.
    u32 take_words() { return *next_++; }
    /// To prefetch with. It may be no request at all.
    L2Request guess_later() const { return std::bit_cast<L2Request>(next_[look_ahead]); }
    void prefetch() const { __builtin_prefetch(next_ + 64); }

   private:
    const u64* next_ = nullptr;
  };

  WAVEGRIND_INLINE void push(Heading heading, L2Request request) {
    if (end_ >= limit_) [[unlikely]]
      grow();
    u64* end = end_;
    if (const u64 bits = std::bit_cast<u64>(heading); bits != heading_) *end++ = heading_ = bits;
    *end++ = std::bit_cast<u64>(request);
    end_ = end;
  }
  WAVEGRIND_INLINE void push_words(u32 words) { *end_++ = words; }

  /// About as many as there are requests.
  size_t slots() const { return end_ - storage_.data(); }

  /// The reader is good until the next push, which starts afresh.
  Reader close() {
    if (slots() == 0) return Reader(&last_heading);
    *std::exchange(end_, storage_.data()) = heading_ = last_heading;
    return Reader(storage_.data());
  }

 private:
  /// Far enough to cover the host's own last-level cache. Even, as a write has two slots.
  static constexpr size_t look_ahead = 16;
  static constexpr u64 last_heading = u64{engine::max_steps} << 48;

  [[gnu::cold]] void grow();

  u64* end_ = nullptr;
  u64* limit_ = nullptr;
  u64 heading_ = last_heading;
  std::vector<u64> storage_;
};

}  // namespace wavegrind::model
