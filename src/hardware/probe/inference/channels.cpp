// Where addresses are dealt to the channels in turn, each doubling of a row's pitch halves the channels that
// a column lies in, until it lies in one. That pitch is the channel stride. A hash leaves no such pitch.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "hardware/probe/inference/topics.h"
#include "support/text.h"

namespace wavegrind::hardware::probe {

Conclusions infer_channels(const Readings& readings, const device::Device& known) {
  // Columns also cost more rows of DRAM and more pages, whatever the channels.
  constexpr double other_causes = 3;
  constexpr double level = 1.3, doubled = 1.6;
  const std::string key = "channels.map";
  const std::vector<double>& times = readings.column_microseconds;
  if (times.empty()) return {};
  if (!outgrows_caches(readings.buffer_bytes, known)) return {unclear(key, too_little_memory)};
  if (times.size() < 4 || times.size() > 32 || std::ranges::min(times) <= 0) return {unclear(key, unsteady)};
  const auto pitch = [](size_t power) { return u64{column_bytes} << power; };
  // Resident waves that cover many columns at once would hide the stride.
  const u64 resident_bytes =
      u64{16} * known.chip.wave_size * known.unit.wave_slots * known.unit.simds * known.chip.compute_units;
  if (readings.buffer_bytes >> (times.size() - 1) < resident_bytes / 4)
    return {unclear(key, "the largest buffer has too short columns for so many waves")};
  const double worst = std::ranges::max(times);
  if (worst < other_causes * times[0]) {
    return {{key, "hashed",
             fmt::format("no pitch up to {} costs over {:.1f}x", format_bytes(pitch(times.size() - 1)),
                         worst / times[0])}};
  }

  const size_t power =
      std::ranges::find_if(times, [&](double time) { return level * time > worst; }) - times.begin();
  const double slowdown = times[power] / times[0];
  const std::string evidence =
      fmt::format("a pitch of {} costs {:.1f}x", format_bytes(pitch(power)), slowdown);
  const bool has_shape = power >= 2 && power + 1 < times.size() && level * times.back() > worst &&
                         times[power] > doubled * times[power - 1] &&
                         times[power - 1] > doubled * times[power - 2];
  const device::Channels& channels = known.channels;
  if (!has_shape || !std::has_single_bit(channels.count))
    return {unclear(key, evidence + ", but not as channels that take turns would")};

  // The stride is the channels times the bytes of each turn. The slowdown tells which of the two differs.
  const auto error = [&](u64 count) { return std::abs(std::log2(slowdown / static_cast<double>(count))); };
  const u64 other_count = pitch(power) / channels.interleave_bytes;
  const u64 count = error(other_count) < error(channels.count) ? other_count : channels.count;
  if (error(count) > 1) return {unclear(key, evidence + ", which fits no number of channels")};
  return {{key, "interleaved", evidence},
          {"channels.count", fmt::to_string(count), evidence},
          {"channels.interleave_bytes", fmt::to_string(pitch(power) / count), evidence}};
}

}  // namespace wavegrind::hardware::probe
