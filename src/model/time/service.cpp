#include "model/time/service.h"

#include <algorithm>
#include <cmath>

#include "profile/rates.h"

namespace wavegrind::model {
namespace {

using enum profile::Counter;

double bytes_per_cycle(const device::Device& device, double gigabytes_per_second) {
  return gigabytes_per_second * 1000 / device.chip.clock_mhz;
}

/// Waves drift apart, so the truth lies between the unevenness of single steps and that of the whole launch.
/// Under a hash, a step is uneven only by chance or because all waves want one line, and drift ends both.
double channel_unevenness(const profile::Launch& launch, double channels, bool hashed) {
  double requests = 0, atomic_requests = 0, atomic_peaks = 0;
  for (const profile::Instruction& instruction : launch.instructions) {
    const Counts counts{instruction.counters};
    const bool atomic = counts[global_atomic_requests] > 0;
    (atomic ? atomic_requests : requests) += counts[channel_requests];
    if (atomic) atomic_peaks += counts[busiest_channel_requests];
  }
  if (requests == 0 || launch.channels.requests.empty()) return 1;
  const auto to_mean = [&](u64 busiest) {
    return std::clamp((static_cast<double>(busiest) - atomic_peaks) * channels / requests, 1.0, channels);
  };
  const double in_steps = to_mean(launch.channels.busiest);
  const double overall = std::min(to_mean(std::ranges::max(launch.channels.requests)), in_steps);
  return hashed ? overall : std::sqrt(overall * in_steps);
}

/// At the end, written lines hold their share of the cache that takes them, up to a cap.
double share_written_out(const device::Device& device, const profile::Launch& launch) {
  double dirty = 0, all = 0;
  for (const profile::Instruction& instruction : launch.instructions) {
    const Counts counts{instruction.counters};
    const double allocated = counts[l2_misses] * device.l2.line_bytes;
    dirty += counts[l2_write_bytes] > 0 ? std::max(counts[dram_write_bytes], allocated) : 0;
    all += std::max(counts[dram_write_bytes], allocated);
  }
  if (dirty == 0) return 1;
  const auto bytes = static_cast<double>(device.last_level.value_or(device.l2).bytes);
  const double kept = bytes * std::min(device.throughput.dirty_share, dirty / all / device.l2_copies);
  return std::max(0.0, 1 - kept * static_cast<double>(launch.repeats) / dirty);
}

}  // namespace

ServiceRates::ServiceRates(const device::Device& device, const profile::Launch& launch)
    : device_(device),
      channels_(device.channels.count * device.chip.partitions),
      unevenness_(channel_unevenness(launch, channels_, device.channels.map == device::ChannelMap::hashed)),
      written_share_(share_written_out(device, launch)) {}

void ServiceRates::add_links(Service& service, Counts counts) const {
  const device::Throughput& rates = device_.throughput;
  if (counts[l2_write_bytes] > 0) {
    const double bytes = counts[global_atomic_requests] > 0
                             ? counts[channel_requests] * device_.channels.write_request_bytes
                             : counts[l2_write_bytes];
    service[Station::write_link] =
        bytes / rates.link_write_bytes + counts[l2_partial_sectors] * rates.link_request_cycles;
  } else {
    service[Station::read_link] = std::max(
        (counts[l2_read_bytes] + counts[array_cache_hits] * device_.l1.line_bytes) / rates.link_read_bytes,
        (counts[l2_hits] + counts[l2_misses]) * rates.link_request_cycles);
  }
}

void ServiceRates::add_memory(Service& service, Counts counts) const {
  const device::Throughput& rates = device_.throughput;
  const double requests = counts[channel_requests];
  if (requests == 0) return;
  const double unevenness =
      std::clamp(counts[busiest_channel_requests] * channels_ / requests, 1.0, unevenness_);
  if (counts[global_atomic_requests] > 0) {
    service[Station::atomics] = counts[busiest_channel_requests] * rates.channel_atomic_cycles;
  } else if (counts[l2_write_bytes] > 0) {
    service[Station::channels] =
        (requests * rates.channel_write_cycles + counts[cache_lines] * rates.channel_write_line_cycles +
         counts[l2_partial_sectors] * rates.channel_partial_sector_cycles) *
        unevenness / channels_;
  } else {
    service[Station::channels] = requests * rates.channel_request_cycles * unevenness / channels_;
  }
  if (device_.last_level) {
    service[Station::last_level] = (counts[fetch_bytes] + counts[write_bytes]) /
                                   bytes_per_cycle(device_, rates.last_level_gigabytes_per_second);
  }
  const double read = counts[dram_read_bytes], written = counts[dram_write_bytes];
  if (read + written == 0) return;
  const double moved =
      read / rates.dram_read_efficiency + written * written_share_ / rates.dram_write_efficiency;
  const double opened = counts[dram_activations] * rates.dram_activation_bytes *
                        (read + written * written_share_) / (read + written);
  // Under a hash, only lines that many waves want can crowd a channel, and DRAM sends those once.
  const bool hashed = device_.channels.map == device::ChannelMap::hashed;
  service[Station::dram] = std::max(moved, opened) * (hashed ? 1 : unevenness) /
                           bytes_per_cycle(device_, device_.dram.gigabytes_per_second);
}

Service ServiceRates::of(const profile::Instruction& instruction) const {
  const Counts counts{instruction.counters};
  Service service;
  if (counts[instructions] == 0) return service;
  service[Station::integer_pipe] = counts[integer_pipe_cycles];
  service[Station::double_pipe] = counts[double_pipe_cycles];
  service[Station::special_pipe] = counts[special_pipe_cycles];
  service[Station::matrix_pipe] = counts[matrix_cycles];
  service[Station::vector_pipe] = std::max(0.0, counts[valu_cycles] - counts[integer_pipe_cycles] -
                                                    counts[double_pipe_cycles] - counts[special_pipe_cycles]);
  const double scalar_cycles = device_.issue_cycles[static_cast<size_t>(device::CostClass::scalar)];
  if (device_.unit.single_issue) {
    service[Station::issue] = counts[issue_slots] * scalar_cycles;
  } else {
    service[Station::scalar_pipe] = (counts[salu_instructions] + counts[smem_instructions]) * scalar_cycles;
  }
  service[Station::lds] = std::max(counts[lds_cycles], counts[lds_port_cycles]);
  service[Station::address_unit] = counts[address_cycles];
  service[Station::barriers] = counts[barriers] * device_.latency.barrier_per_wave;
  if (counts[scalar_requests] > 0 && !instruction.accesses.empty()) {
    const auto pieces = static_cast<double>(divide_up(instruction.accesses.front().bytes, 16));
    service[Station::scalar_cache] = counts[scalar_requests] * pieces * device_.units_per_scalar_cache *
                                     device_.unit.joined * device_.throughput.scalar_load_cycles;
  }
  add_links(service, counts);
  add_memory(service, counts);
  return service;
}

}  // namespace wavegrind::model
