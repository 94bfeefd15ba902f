// All that compute units share: L2, the last-level cache and the channels.
//
// Units queue their requests during a round. Channels have nothing in common, so afterwards each thread
// serves some of them, taking the requests in one fixed order: by step, then by unit.
#pragma once

#include "engine/run.h"
#include "model/array_caches.h"
#include "model/channel_load.h"
#include "model/channel_map.h"
#include "model/request_queue.h"

namespace wavegrind::model {

class SharedMemorySystem {
 public:
  SharedMemorySystem(const device::Device& device, const engine::ChipShape& chip, u32 workers, Simd simd);

  /// Takes the requests of one access, for lines of 2^`line_shift` bytes. No cache has longer lines than L2.
  /// One unit's requests must come from one thread at a time.
  class Sender {
   public:
    WAVEGRIND_INLINE Sender(SharedMemorySystem& system, const engine::Origin& origin, Key key, u32 line_shift)
        : system_(system),
          queues_(&system.queues_[origin.unit * system.server_count_]),
          heading_{.key = key, .step = static_cast<u16>(origin.step)},
          parts_shift_(system.line_shift_ - line_shift),
          part_sectors_((1U << line_shift) / sector_bytes) {}

    WAVEGRIND_INLINE void send(u32 line, u32 sectors, u32 passes = 0) const { push(line, sectors, passes); }
    WAVEGRIND_INLINE void send_write(u32 line, u32 sectors, u32 words) const {
      push(line, sectors, 0).push_words(words << first_sector(line) * (sector_bytes / 4));
    }

   private:
    u32 first_sector(u32 line) const { return (line & ((1U << parts_shift_) - 1)) * part_sectors_; }

    WAVEGRIND_INLINE RequestQueue& push(u32 line, u32 sectors, u32 passes) const {
      if (parts_shift_ != 0) [[unlikely]] {
        sectors <<= first_sector(line);
        line >>= parts_shift_;
      }
      const auto [channel, channel_line] = system_.map_.locate(line);
      RequestQueue& queue = queues_[system_.server_of_[channel]];
      queue.push(heading_, {channel_line, static_cast<u8>(sectors), static_cast<u8>(passes),
                            static_cast<u16>(channel)});
      return queue;
    }

    SharedMemorySystem& system_;
    RequestQueue* queues_;
    RequestQueue::Heading heading_;
    u32 parts_shift_;
    u32 part_sectors_;
  };

  /// For a step of the current round.
  Moment moment(u32 step) const { return Moment(first_step_ + step); }

  /// Only the first `units` have made requests.
  void serve_round(u32 steps, u32 units, engine::Team& team);
  /// Adds the counters to `records`, empties the caches and starts afresh.
  profile::ChannelLoad finish(Records& records);

 private:
  /// The requests of one instruction on its busiest channel, in one step.
  struct Peak {
    u32 step;
    Key key;
    u32 requests;

    auto operator<=>(const Peak&) const = default;
  };

  struct alignas(128) Server {
    Tally tally;
    std::vector<Tally::Entry*> busy_entries;
    std::vector<Peak> peaks;
    std::vector<RequestQueue::Reader> readers;  ///< By unit.
  };

  /// What the requests of one unit have in common in one step.
  struct Source {
    Caches::Handle slices;
    u32 first_channel;
    u32 array;
    Moment now;
  };

  template <Simd Level, Ways Known>
  WAVEGRIND_INLINE static void serve_step(SharedMemorySystem& self, Server& server, u32 step);
  template <Simd Level, Ways Known, engine::Direction Kind>
  WAVEGRIND_INLINE void serve_run(RequestQueue::Reader& reader, const Source& from, Tally::Entry& entry);
  void open_entry(Server& server, Tally::Entry& entry) const;
  void close_step(Server& server, u32 step);
  void count_peaks();

  engine::ChipShape chip_;
  u32 channels_;  ///< Of one partition.
  u32 server_count_;
  u32 line_shift_;
  Simd simd_;
  ChannelMap map_;
  std::array<u8, 256> server_of_{};  ///< By channel.
  std::vector<Server> servers_;
  std::vector<RequestQueue> queues_;  ///< By unit, then by server.
  std::optional<ArrayCaches> array_caches_;
  L2Caches l2_;
  u32 first_step_ = 0;           ///< Of the current round.
  std::vector<u32> step_loads_;  ///< By step, partition and channel.
  ChannelLoad load_;
};

}  // namespace wavegrind::model
