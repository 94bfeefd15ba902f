#include "report/reuse.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "profile/rates.h"
#include "report/wording.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

using profile::Space;
using enum profile::Counter;

/// For each of Launch::buffers: its reads by scalar loads, or else those by vector loads.
std::vector<profile::Counters> reads_by_buffer(const profile::Launch& launch, bool scalar) {
  std::vector<profile::Counters> reads(launch.buffers.size());
  for (const profile::Instruction& instruction : launch.instructions) {
    for (const profile::Access& access : instruction.accesses) {
      if (access.buffer && access.direction == profile::Direction::read &&
          (access.space == Space::scalar) == scalar)
        reads[*access.buffer] += access.counters;
    }
  }
  return reads;
}

Reuse reuse_in(const profile::Counters& reads, const profile::DeviceFacts& device) {
  const u64 filled = reads[l2_read_bytes] + reads[array_cache_hits] * device.line_bytes;
  return {profile::ratio(reads[global_load_bytes], filled),
          profile::ratio(reads[global_load_bytes], reads[dram_read_bytes])};
}

}  // namespace

Reuse reuse_of(const profile::Launch& launch) {
  profile::Counters all;
  for (const profile::Counters& reads : reads_by_buffer(launch, false)) all += reads;
  return reuse_in(all, launch.device_facts);
}

void add_reuse_table(Page& page, const profile::Launch& launch) {
  Table table{{{"bytes used for a byte fetched", Align::left, 12}, {"into L1"}, {"from DRAM"}}};
  const auto cell = [](std::optional<double> factor) {
    return Text{factor ? estimated(amount(*factor)) : ""};
  };
  const std::vector<profile::Counters> reads = reads_by_buffer(launch, false);
  for (size_t i = 0; i < reads.size(); ++i) {
    if (reads[i][global_load_bytes] == 0) continue;
    const Reuse reuse = reuse_in(reads[i], launch.device_facts);
    table.add({{launch.buffers[i].name}, cell(reuse.into_l1), cell(reuse.from_dram)});
  }
  if (table.rows.empty()) return;
  page.gap();
  page.table(table);
}

void add_tables(Page& page, const profile::Launch& launch) {
  const std::vector<profile::Counters> reads = reads_by_buffer(launch, true);
  const u64 capacity = launch.device_facts.capacity.scalar_cache_bytes;
  std::string_view label = "Tables";
  for (size_t i = 0; i < reads.size(); ++i) {
    const profile::Buffer& buffer = launch.buffers[i];
    const bool is_constants = buffer.name == "(constants)";
    if (reads[i][scalar_requests] <= launch.waves || !(is_argument(buffer) || is_constants)) continue;
    // The segment of constants holds the code too, so its tables are as large as what is read of it.
    const u64 read = std::min(reads[i][dram_read_bytes] / std::max<u64>(launch.repeats, 1), buffer.bytes);
    std::string size = is_constants ? estimated(format_bytes(read)) : format_bytes(buffer.bytes);
    if (capacity != 0) size += " against a scalar cache of " + format_bytes(capacity);
    page.phrases({{fmt::format("`{}`: {} scalar loads a wave, each of one address for all lanes", buffer.name,
                               per_wave(reads[i][scalar_requests], launch)),
                   size, "hits " + estimated(percent(profile::scalar_cache_hit_rate(reads[i])))}},
                 std::exchange(label, " "));
  }
}

}  // namespace wavegrind::report
