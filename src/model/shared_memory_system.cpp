#include "model/shared_memory_system.h"

#include <algorithm>

#include "engine/team.h"

namespace wavegrind::model {
namespace {

// Fewer requests than this are served before a second thread has woken.
constexpr u64 parallel_requests = 3000;

double share_of(const device::Device& device, const engine::ChipShape& chip) {
  return static_cast<double>(chip.units) / device.chip.compute_units;
}

}  // namespace

SharedMemorySystem::SharedMemorySystem(const device::Device& device, const engine::ChipShape& chip,
                                       u32 workers, Simd simd)
    : chip_(chip),
      channels_(device.channels.count),
      server_count_(std::min(workers, channels_)),
      line_shift_(std::countr_zero(device.l2.line_bytes)),
      simd_(simd),
      map_(device.channels, device.l2.line_bytes),
      servers_(server_count_),
      queues_(chip.units * server_count_),
      l2_(device, chip.partitions, share_of(device, chip) * device.chip.partitions / chip.partitions,
          share_of(device, chip)),
      step_loads_(engine::max_steps * device.chip.partitions * channels_),
      load_(device.chip.partitions * channels_) {
  for (u32 channel = 0; channel < channels_; ++channel)
    server_of_[channel] = channel * server_count_ / channels_;
  if (device.array_cache)
    array_caches_.emplace(*device.array_cache, channels_, chip.units, device.units_per_array);
}

[[gnu::noinline]] void SharedMemorySystem::open_entry(Server& server, Tally::Entry& entry) const {
  entry.channel_load.resize(chip_.partitions * channels_);
  entry.loads_channels = true;
  server.busy_entries.push_back(&entry);
}

template <Simd Level, Ways Known, engine::Direction Kind>
void SharedMemorySystem::serve_run(RequestQueue::Reader& reader, const Source& from, Tally::Entry& entry) {
  u32* const load = entry.channel_load.data() + from.first_channel;
  profile::Counters& counters = entry.record.counters;
  do {
    reader.prefetch();
    if (l2_.is_worth_prefetching()) [[unlikely]]
      l2_.prefetch(from.slices, reader.guess_later());
    const L2Request request = reader.take_request();
    const u32 words = Kind == engine::Direction::write ? reader.take_words() : 0;
    if (Kind == engine::Direction::read && array_caches_) [[unlikely]] {
      if (array_caches_->serve<Level>(from.array, request, from.now, counters)) continue;
    }
    const u32 requests = l2_.serve<Level, Known, Kind>(from.slices, request, words, from.now, counters);
    load[request.channel] += requests;
  } while (!reader.run_has_ended());
}

template <Simd Level, Ways Known>
void SharedMemorySystem::serve_step(SharedMemorySystem& self, Server& server, u32 step) {
  using enum engine::Direction;
  for (u32 unit = 0; unit < server.readers.size(); ++unit) {
    RequestQueue::Reader reader = server.readers[unit];
    if (reader.heading().step != step) continue;
    const u32 partition = self.chip_.partition_of(unit);
    const Source from{self.l2_.first_slice(partition), partition * self.channels_,
                      self.array_caches_ ? self.array_caches_->array_of(unit) : 0, self.moment(step)};
    do {
      const Key key = reader.heading().key;
      Tally::Entry& entry = server.tally[key];
      if (!entry.loads_channels) self.open_entry(server, entry);
      reader.begin_run();
      switch (key.direction()) {
        case read: self.serve_run<Level, Known, read>(reader, from, entry); break;
        case write: self.serve_run<Level, Known, write>(reader, from, entry); break;
        case atomic: self.serve_run<Level, Known, atomic>(reader, from, entry); break;
      }
    } while (reader.heading().step == step);
    server.readers[unit] = reader;
  }
}

void SharedMemorySystem::close_step(Server& server, u32 step) {
  u32* const step_load = step_loads_.data() + step * (step_loads_.size() / engine::max_steps);
  for (Tally::Entry* entry : server.busy_entries) {
    u32 peak = 0;
    for (size_t channel = 0; channel < entry->channel_load.size(); ++channel) {
      const u32 requests = std::exchange(entry->channel_load[channel], 0);
      if (requests == 0) continue;  // Perhaps another server's channel, whose total is not ours to touch.
      step_load[channel] += requests;
      entry->record.counters[profile::Counter::channel_requests] += requests;
      peak = std::max(peak, requests);
    }
    server.peaks.push_back({step, entry->key, peak});
    entry->loads_channels = false;
  }
  server.busy_entries.clear();
}

void SharedMemorySystem::count_peaks() {
  std::vector<Peak>& peaks = servers_.front().peaks;
  for (size_t i = 1; i < servers_.size(); ++i) {
    peaks.insert(peaks.end(), servers_[i].peaks.begin(), servers_[i].peaks.end());
    servers_[i].peaks.clear();
  }
  std::ranges::sort(peaks, std::less{});
  for (size_t i = 0; i < peaks.size(); ++i) {
    const auto [step, key, requests] = peaks[i];
    if (i + 1 < peaks.size() && peaks[i + 1].step == step && peaks[i + 1].key == key) continue;
    servers_.front().tally[key].record.counters[profile::Counter::busiest_channel_requests] += requests;
  }
  peaks.clear();
}

void SharedMemorySystem::serve_round(u32 steps, u32 units, engine::Team& team) {
  const std::span queues(queues_.data(), units * servers_.size());
  u64 requests = 0;
  for (const RequestQueue& queue : queues) requests += queue.slots();
  if (requests != 0) {
    const auto serve = with_level(simd_, [&]<Simd Level> {
      return l2_.has_few_ways() ? Multiversioned<serve_step<Level, Ways::few>>::template only_at<Level>()
                                : Multiversioned<serve_step<Level, Ways::many>>::template only_at<Level>();
    });
    team.run(requests >= parallel_requests, [&](u32 number) {
      if (number >= server_count_) return;
      Server& server = servers_[number];
      server.readers.resize(units);
      for (u32 unit = 0; unit < units; ++unit)
        server.readers[unit] = queues[unit * server_count_ + number].close();
      for (u32 step = 0; step < steps; ++step) {
        serve(*this, server, step);
        close_step(server, step);
      }
    });
    count_peaks();
  }
  const size_t width = step_loads_.size() / engine::max_steps;
  for (u32 step = 0; step < steps; ++step) {
    const std::span load(step_loads_.data() + step * width, width);
    load_.add_step(load);
    std::ranges::fill(load, 0);
  }
  first_step_ += steps;
}

profile::ChannelLoad SharedMemorySystem::finish(Records& records) {
  for (Server& server : servers_) server.tally.move_into(records);
  l2_.clear();
  if (array_caches_) array_caches_->clear();
  return load_.take();
}

}  // namespace wavegrind::model
