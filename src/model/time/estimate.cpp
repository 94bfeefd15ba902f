#include "model/time/estimate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/time/rounds.h"
#include "model/time/waits.h"
#include "profile/rates.h"
#include "profile/totals.h"

namespace wavegrind::model {
namespace {

using enum profile::Counter;
using profile::Limit;

u32 waves_per_group(const profile::Launch& launch) {
  return divide_up(volume(launch.grid.local), launch.device_facts.wave_size);
}

u32 resident_groups(const device::Device& device, const profile::Launch& launch) {
  auto waves = std::lround(launch.occupancy.possible * device.unit.simds * device.unit.wave_slots);
  if (device.chip.max_waves != 0)
    waves = std::min<i64>(waves, device.chip.max_waves / device.chip.compute_units);
  return std::max<u32>(waves / waves_per_group(launch), 1);
}

class Estimator {
 public:
  Estimator(const device::Device& device, const profile::Launch& launch)
      : device_(device),
        launch_(launch),
        total_(profile::launch_total(launch)),
        rates_(device, launch),
        waits_(find_waits(device, launch)),
        all_waits_(std::reduce(waits_.cycles.begin(), waits_.cycles.end())) {
    for (const profile::Instruction& instruction : launch.instructions) service_ += rates_.of(instruction);
    describe_workload();
    schedule_ = schedule(device, work_);
  }

  profile::Time time() const;
  double reached_occupancy() const;
  std::vector<profile::TimeShare> shares() const;

 private:
  double per_wave(double sum) const { return sum / static_cast<double>(std::max<u64>(launch_.waves, 1)); }
  void describe_workload();
  /// The cycles that would be saved with 1% less of something.
  double gain(const auto& part_of) const {
    Workload less = work_;
    part_of(less) *= 0.99;
    return std::max(schedule_.work_cycles - schedule(device_, less).work_cycles, 0.0);
  }
  double queueing_per_wait() const;

  const device::Device& device_;
  const profile::Launch& launch_;
  profile::Counters total_;
  ServiceRates rates_;
  Waits waits_;
  double all_waits_;
  Service service_;
  Workload work_;
  Schedule schedule_;
};

void Estimator::describe_workload() {
  const Counts total{total_};
  const device::Latency& latency = device_.latency;
  const u32 waves = waves_per_group(launch_);
  work_ = {.groups = volume(launch_.grid.groups()),
           .waves_per_group = waves,
           .resident_groups = resident_groups(device_, launch_),
           .in_step = total[barriers] > 0,
           .write_share =
               profile::ratio(total_[write_bytes], total_[write_bytes] + total_[fetch_bytes]).value_or(0),
           .balance = launch_.balance};
  for (const StationKind& kind : stations)
    work_.service[kind.station] = per_wave(service_[kind.station]) * waves;

  // At each barrier and at its end, a group waits for the wave with the worst luck since the last one.
  const double trips = per_wave(waits_.dram_waits);
  const double meetings = std::min(per_wave(waits_.meetings) + 1, trips);
  const double bad_luck = latency.dram_spread * std::log(waves) * std::sqrt(trips * meetings);
  const double last_store = latency.last_store * std::min(per_wave(total[global_store_requests]), 1.0);
  work_.instruction_cycles = per_wave(total[dependent_cycles]) * launch_.balance.group_wait;
  work_.wait_cycles = per_wave(all_waits_) * launch_.balance.group_wait + bad_luck + last_store +
                      per_wave(total[barriers]) * latency.barrier;
  if (waits_.vector_waits > 0)
    work_.first_wait_cycles = std::min(per_wave(waits_.vector_cycles), latency.dram);
}

profile::Time Estimator::time() const {
  const double clock = device_.chip.clock_mhz;
  const bool reaches_memory = total_[vmem_instructions] != 0;
  const double fixed = device_.dispatch.launch_microseconds * clock +
                       (reaches_memory ? device_.dispatch.first_access_cycles : 0);
  profile::Time time{.cycles = std::max(fixed + schedule_.cycles, 1.0), .busy = schedule_.alone};
  time.microseconds = time.cycles / clock;
  time.low = time.microseconds / device_.uncertainty;
  time.high = time.microseconds * device_.uncertainty;
  time.busy[Limit::launch] = fixed;
  double transfer = 0;
  for (const StationKind& kind : stations) transfer = std::max(transfer, time.busy[kind.limit]);
  transfer = std::min(transfer, schedule_.cycles);
  // Starting work-groups is part of launching.
  const double starting = std::clamp(time.busy[Limit::dispatch] - transfer, 0.0, schedule_.cycles - transfer);
  time.launch_microseconds = (fixed + starting) / clock;
  time.transfer_microseconds = transfer / clock;
  time.latency_microseconds = std::max(schedule_.cycles - transfer - starting, 0.0) / clock;
  for (double& share : time.busy.values) share = std::clamp(share / time.cycles, 0.0, 1.0);
  profile::rank_limits(time);
  return time;
}

/// By Little's law.
double Estimator::reached_occupancy() const {
  const double slots = device_.chip.compute_units * device_.unit.simds * device_.unit.wave_slots;
  const double waves = static_cast<double>(work_.groups) * work_.waves_per_group;
  const double resident = work_.resident_groups * work_.waves_per_group * device_.chip.compute_units;
  const double mean = waves * schedule_.wave_cycles / std::max(schedule_.cycles, 1.0);
  return std::clamp(mean, 0.0, std::min(waves, resident)) / slots;
}

/// What a wave's life would lose if the memory system had no queues, shared among its waits.
double Estimator::queueing_per_wait() const {
  Workload unqueued = work_;
  for (const StationKind& kind : stations) {
    const bool on_the_way =
        kind.scope == Scope::chip || kind.limit == Limit::l2 || kind.limit == Limit::address_unit;
    if (on_the_way) unqueued.service[kind.station] = 0;
  }
  const double lost = schedule_.wave_cycles - schedule(device_, unqueued).wave_cycles;
  return std::max(lost, 0.0) / std::max(per_wave(waits_.vector_waits), 1.0);
}

// Each demand gets the time that shrinking it would save, and passes that on to its instructions.
std::vector<profile::TimeShare> Estimator::shares() const {
  const auto per = [](double saved, double whole) { return whole > 0 ? saved / whole : 0; };
  Service per_service;
  for (const StationKind& kind : stations) {
    per_service[kind.station] = per(
        gain([&](Workload& work) -> double& { return work.service[kind.station]; }), service_[kind.station]);
  }
  const double per_instruction = per(gain([](Workload& work) -> double& { return work.instruction_cycles; }),
                                     Counts{total_}[dependent_cycles]);
  const double per_wait = per(gain([](Workload& work) -> double& { return work.wait_cycles; }), all_waits_);
  const double queueing = queueing_per_wait();

  std::vector<profile::TimeShare> shares(launch_.instructions.size());
  double sum = 0;
  for (size_t i = 0; i < shares.size(); ++i) {
    const profile::Instruction& instruction = launch_.instructions[i];
    const Service service = rates_.of(instruction);
    const double alone =
        per_instruction * Counts{instruction.counters}[dependent_cycles] + per_wait * waits_.cycles[i];
    shares[i] = {
        .time = std::inner_product(service.cycles.begin(), service.cycles.end(), per_service.cycles.begin(),
                                   alone),
        .waits = per(waits_.cycles[i], all_waits_),
        .load_cycles = waits_.latency[i] > 0 ? waits_.latency[i] + queueing : waits_.short_latency[i]};
    sum += shares[i].time;
  }
  for (profile::TimeShare& share : shares) share.time = per(share.time, sum);
  return shares;
}

}  // namespace

profile::Time estimate_time(const device::Device& device, const profile::Launch& launch) {
  return Estimator(device, launch).time();
}

void add_time(const device::Device& device, profile::Launch& launch) {
  const Estimator estimator(device, launch);
  const std::vector<profile::TimeShare> shares = estimator.shares();
  for (size_t i = 0; i < shares.size(); ++i) launch.instructions[i].share = shares[i];
  launch.occupancy.reached = estimator.reached_occupancy();
  launch.time = estimator.time();
}

}  // namespace wavegrind::model
