// The bandwidth of DRAM and the cost of a launch.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware/probe/inference/topics.h"
#include "support/numbers.h"

namespace wavegrind::hardware::probe {

std::optional<double> read_rate(const Readings& readings, const Stream& stream) {
  const std::optional<double> time = steady(stream.read_microseconds);
  return time ? std::optional(static_cast<double>(readings.buffer_bytes) / *time / 1000) : std::nullopt;
}

std::optional<double> copy_rate(const Readings& readings, const Stream& stream) {
  const std::optional<double> time = steady(stream.copy_microseconds);
  return time ? std::optional(2 * static_cast<double>(readings.buffer_bytes) / *time / 1000) : std::nullopt;
}

/// The model charges a copy for its reads and its writes in turn, so writes get the time that reads leave.
Conclusions infer_bandwidth(const Readings& readings, const device::Device& known, bool peak_is_known) {
  if (readings.streams.empty()) return {};
  const std::string reads = "throughput.dram_read_efficiency", writes = "throughput.dram_write_efficiency";
  const auto neither = [&](const char* why) {
    return Conclusions{unclear(reads, why), unclear(writes, why)};
  };
  if (!outgrows_caches(readings.buffer_bytes, known)) return neither(too_little_memory);
  double read = 0, copy = 0;
  for (const Stream& stream : readings.streams) {
    const std::optional<double> reading = read_rate(readings, stream), copying = copy_rate(readings, stream);
    // Narrow accesses do not fill the bus, so the best of them is no stand-in for a wide one.
    if (stream.bytes >= 8 && !(reading && copying)) return neither(unsteady);
    read = std::max(read, reading.value_or(0));
    copy = std::max(copy, copying.value_or(0));
  }
  if (copy == 0 || copy > 1.25 * read) return neither("reads alone were slower than a copy");

  Conclusions conclusions;
  const double write = 1 / (2 / copy - 1 / read);
  double peak = known.dram.gigabytes_per_second;
  if (!peak_is_known || std::max(read, write) > peak) {
    peak = std::ceil(std::max(read, write));
    conclusions.push_back(
        {"dram.gigabytes_per_second", fmt::format("{:.0f}", peak), "the best rate seen stands for the peak"});
  }
  const auto share = [&](double rate) { return fmt::format("{:.3f}", rate / peak); };
  conclusions.push_back({reads, share(read), fmt::format("reads move {} GB/s", amount(read))});
  conclusions.push_back({writes, share(write), fmt::format("a copy moves {} GB/s", amount(copy))});
  return conclusions;
}

/// Both ways of timing add something of the driver's to what a profiler would report.
Conclusions infer_launch(const Readings& readings) {
  if (readings.lone_launch_microseconds.empty()) return {};
  const std::string key = "dispatch.launch_microseconds";
  const std::optional<double> lone = steady(readings.lone_launch_microseconds);
  const std::optional<double> queued = steady(readings.queued_launch_microseconds);
  if (!lone || !queued) return {unclear(key, unsteady)};
  return {{key, fmt::format("{:.2f}", std::min(*lone, *queued)),
           fmt::format("{:.2f} us alone, {:.2f} us in a queue", *lone, *queued)}};
}

}  // namespace wavegrind::hardware::probe
