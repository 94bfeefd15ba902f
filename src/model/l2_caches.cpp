#include "model/l2_caches.h"

#include <algorithm>

namespace wavegrind::model {
namespace {

constexpr u64 host_cache_bytes = 512 << 10;

Caches slices_of(const device::Cache& cache, u32 copies, u32 channels, double share) {
  const u64 lines = cache.bytes / cache.line_bytes / channels;
  return {copies * channels, static_cast<u64>(static_cast<double>(lines) * share), cache.ways};
}

}  // namespace

L2Caches::L2Caches(const device::Device& device, u32 partitions, double l2_share, double last_level_share)
    : l2_(slices_of(device.l2, partitions, device.channels.count, l2_share / device.l2_copies)),
      fill_(device.l2.fill_bytes),
      read_pieces_(device.channels.read_request_bytes),
      write_pieces_(device.channels.write_request_bytes),
      last_level_fill_(device.last_level ? device.last_level->fill_bytes : sector_bytes),
      line_sectors_(device.l2.line_bytes / sector_bytes),
      row_shift_(std::countr_zero(device.channels.interleave_bytes / device.l2.line_bytes)),
      partial_writes_fetch_(device.channels.partial_writes_fetch),
      open_rows_(device.channels.count),
      partly_written_(l2_.places() * sizeof(PartlyWritten)) {
  if (device.last_level) {
    last_level_ = slices_of(*device.last_level, 1, device.channels.count, last_level_share);
    last_level_shift_ = std::countr_zero(device.last_level->line_bytes / sector_bytes);
  }
  worth_prefetching_ = l2_.host_bytes() + (last_level_ ? last_level_->host_bytes() : 0) > host_cache_bytes;
}

void L2Caches::clear() {
  l2_.clear();
  if (last_level_) last_level_->clear();
  std::ranges::fill(open_rows_, OpenRows{});
}

u32 L2Caches::merge_words(u64 place, u32 state, L2Request request, u32 words, profile::Counters& counters) {
  using enum profile::Counter;
  PartlyWritten& entry = reinterpret_cast<PartlyWritten*>(partly_written_.data())[place];
  const u32 before = state >> dirty_shift & ~state;
  entry.words = (entry.words & words_of_sectors(before)) | words;
  const u32 covered = covered_sectors(entry.words);
  if (!partial_writes_fetch_) return covered;

  if (before == 0) entry.payer = &counters;
  const u32 after = touched_sectors(entry.words) & ~covered & ~state;
  const i64 more = std::popcount(after) - std::popcount(before);
  for (const profile::Counter counter : {fetch_bytes, dram_read_bytes})
    (*entry.payer)[counter] += more * sector_bytes;
  // Such a sector is read and written back by itself.
  if (more > 0 && opens_row<false>(request)) counters[dram_activations] += before == 0 ? 1 : 2;
  return covered;
}

}  // namespace wavegrind::model
