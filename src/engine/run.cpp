#include "engine/run.h"

#include <algorithm>
#include <atomic>

#include "engine/memory/site_state.h"
#include "engine/schedule/loop_watch.h"
#include "engine/schedule/unit.h"
#include "engine/team.h"

namespace wavegrind::engine {
namespace {

// A round with less work than this is over before a second thread has woken.
constexpr u64 parallel_work = 10'000;

/// Gives a thread back its own float mode, which the caller's code or oneTBB's may rely on.
class FloatModeScope {
 public:
  explicit FloatModeScope(Worker& worker) {
    worker.float_mode = {};
    worker.float_mode.apply();
  }
  FloatModeScope(const FloatModeScope&) = delete;
  FloatModeScope& operator=(const FloatModeScope&) = delete;
  ~FloatModeScope() { saved_.apply(); }

 private:
  FloatMode saved_ = FloatMode::current();
};

/// Several steps to a round keep a unit's registers in the host's cache, and leave the order of turns as it
/// is. But the observer holds a round's misses until its end, so their number is kept in bounds.
u32 steps_after(const RoundTally& round) {
  constexpr u64 access_work_per_round = 4'000'000;
  return std::clamp<u64>(access_work_per_round * round.steps / std::max<u64>(round.access_work, 1), 1,
                         max_steps);
}

u64 count_groups(const Job& job) {
  u64 groups = 0;
  for (const GroupRange& range : job.groups) groups += range.count;
  return groups;
}

class Scheduler {
 public:
  Scheduler(const Job& job, Observer& observer, Team& team);
  Outcome run() &&;

 private:
  u32 peers(u32 partition) const { return divide_up(units_.size() - partition, job_.chip.partitions); }
  void deal_groups();
  void run_units(bool parallel);
  void run_cluster(u32 cluster, Worker& worker);
  void run_deferred();
  RoundTally close_round();
  void sum_counts();

  const Job& job_;
  Observer& observer_;
  Team& team_;
  u32 steps_ = 1;
  u64 groups_;
  u32 unit_count_;
  u32 slots_per_unit_;
  WaveStore store_;
  std::vector<GroupPool> pools_;
  std::vector<Unit> units_;
  std::vector<std::vector<u32>> clusters_;
  std::vector<Worker> workers_;
  std::vector<std::vector<memory::SiteState>> sites_;  ///< By worker.
  std::vector<std::optional<Fault>> faults_;           ///< By cluster.
  Outcome outcome_;
};

Scheduler::Scheduler(const Job& job, Observer& observer, Team& team)
    : job_(job),
      observer_(observer),
      team_(team),
      groups_(count_groups(job)),
      unit_count_(std::clamp<u64>(groups_, 1, job.chip.units)),
      slots_per_unit_(std::min<u64>(job.chip.groups_per_unit,
                                    divide_up(divide_up(groups_, job.chip.partitions),
                                              std::max(unit_count_ / job.chip.partitions, 1U)))),
      store_(job, unit_count_ * slots_per_unit_),
      workers_(team.size()),
      sites_(team.size()) {
  outcome_.progress.groups = groups_;
  for (u32 partition = 0; partition < std::min(job.chip.partitions, unit_count_); ++partition) {
    pools_.emplace_back(job.groups, partition, job.chip.partitions);
  }
  units_.reserve(unit_count_);
  for (u32 unit = 0; unit < unit_count_; ++unit) {
    units_.emplace_back(job, store_, unit, slots_per_unit_);
    const u32 cluster = job.chip.cluster_of(unit);
    clusters_.resize(std::max<size_t>(clusters_.size(), cluster + 1));
    clusters_[cluster].push_back(unit);
  }
  faults_.resize(clusters_.size());
  for (u32 number = 0; number < workers_.size(); ++number) {
    workers_[number] = {.program = &job.program,
                        .memory = &job.memory,
                        .observer = &observer,
                        .local_ids = store_.local_ids(),
                        .lds_bytes = job.lds_bytes,
                        .scratch_bytes = job.scratch_bytes,
                        .origin = {.worker = number}};
  }
}

void Scheduler::deal_groups() {
  for (bool dealt = true; dealt;) {
    dealt = false;
    for (u32 unit = 0; unit < units_.size(); ++unit) {
      if (!units_[unit].has_room()) continue;
      GroupPool& pool = pools_[job_.chip.partition_of(unit)];
      if (pool.size() == 0) continue;
      units_[unit].admit(pool.take_first());
      dealt = true;
    }
  }
}

void Scheduler::run_cluster(u32 cluster, Worker& worker) {
  if (worker.counts.empty()) {
    worker.counts.resize(job_.program.instructions.size() + 1);
    worker.sites = (sites_[worker.origin.worker] = memory::fresh_sites(job_.program)).data();
  }
  try {
    for (const u32 unit : clusters_[cluster]) {
      const u32 partition = job_.chip.partition_of(unit);
      units_[unit].run_round(steps_, pools_[partition], peers(partition), worker);
    }
  } catch (Fault& fault) {
    faults_[cluster] = std::move(fault);
    worker.float_mode.apply();
  }
}

void Scheduler::run_units(bool parallel) {
  // Each worker starts on its own share, where the host's cache is warm, and then helps with the others'.
  const u32 shares = parallel ? team_.size() : 1;
  std::vector<std::atomic<u32>> taken(shares);
  team_.run(parallel, [&](u32 number) {
    if (number >= shares) return;
    const FloatModeScope scope(workers_[number]);
    for (u32 i = 0; i < shares; ++i) {
      const u32 share = (number + i) % shares;
      const u32 first = clusters_.size() * share / shares;
      const u32 count = clusters_.size() * (share + 1) / shares - first;
      for (u32 next = taken[share]++; next < count; next = taken[share]++)
        run_cluster(first + next, workers_[number]);
    }
  });
  for (std::optional<Fault>& fault : faults_) {
    if (fault && (!outcome_.fault || fault->group < outcome_.fault->group)) outcome_.fault = std::move(fault);
  }
}

void Scheduler::run_deferred() {
  Worker& worker = *std::ranges::find_if(workers_, [](const Worker& one) { return !one.counts.empty(); });
  const FloatModeScope scope(worker);
  worker.between_rounds = true;
  try {
    for (Unit& unit : units_) unit.run_deferred(worker);
  } catch (Fault& fault) {
    outcome_.fault = std::move(fault);
  }
  worker.between_rounds = false;
}

RoundTally Scheduler::close_round() {
  RoundTally round;
  std::vector<u32> claims;
  for (u32 partition = 0; partition < pools_.size(); ++partition) {
    claims.clear();
    for (u32 unit = partition; unit < units_.size(); unit += job_.chip.partitions) {
      const RoundTally tally = units_[unit].take_tally();
      claims.push_back(tally.claims);
      round.steps = std::max(round.steps, tally.steps);
      round.finished_waves += tally.finished_waves;
      round.work += tally.work;
      round.access_work += tally.access_work;
      outcome_.progress.finished_groups += tally.finished_groups;
    }
    pools_[partition].remove_claimed(claims);
  }
  outcome_.progress.work += round.work;
  outcome_.progress.instructions += round.work - round.access_work;
  return round;
}

void Scheduler::sum_counts() {
  const std::vector<ProgramInstruction>& instructions = job_.program.instructions;
  std::vector<InstructionCounts>& counts = outcome_.counts;
  counts.resize(instructions.size());
  for (size_t i = 0; i < counts.size(); ++i) {
    for (const Worker& worker : workers_) {
      if (!worker.counts.empty()) counts[i] += worker.counts[i];
    }
    if (instructions[i].starts_segment) continue;
    counts[i].executions += counts[i - 1].executions;
    counts[i].active_lanes += counts[i - 1].active_lanes;
  }
}

Outcome Scheduler::run() && {
  LoopWatch loops;
  bool parallel = groups_ * job_.waves_per_group() * job_.program.ops.size() >= parallel_work;
  while (outcome_.progress.finished_groups < groups_) {
    deal_groups();
    run_units(parallel && clusters_.size() > 1);
    if (!outcome_.fault && job_.program.has_ordered_accesses) run_deferred();
    const RoundTally round = close_round();
    observer_.on_round_end(round.steps, team_);
    parallel = round.work >= parallel_work;
    if (!job_.program.has_ordered_accesses) steps_ = steps_after(round);
    if (!outcome_.fault)
      outcome_.fault = loops.after_round(round.finished_waves != 0, job_.program, units_, workers_);
    if (outcome_.fault) break;
    if (job_.on_progress && !job_.on_progress(outcome_.progress) &&
        outcome_.progress.finished_groups < groups_) {
      outcome_.abandoned = true;
      break;
    }
  }
  sum_counts();
  for (const Unit& unit : units_) outcome_.spread.add_unit(unit.spread());
  return std::move(outcome_);
}

}  // namespace

Outcome run(const Job& job, Observer& observer, Team& team) { return Scheduler(job, observer, team).run(); }

}  // namespace wavegrind::engine
