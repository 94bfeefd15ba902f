#include "api/sampling.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/sampling/channels.h"
#include "api/sampling/plans.h"
#include "api/sampling/reuse.h"
#include "api/sampling/survey.h"
#include "model/time/estimate.h"
#include "support/error.h"

namespace wavegrind::api {
namespace {

using sampling::Plan;

// Of the budget, for each sample. The rest leaves room for the run that was abandoned, for the checks on a
// sample and for a poor projection.
constexpr double sample_share = 0.4;
constexpr u64 least_survey = 32;

bool waits_forever(const RunResult& result) {
  return result.profile.fault && result.profile.fault->rule == "endless-loop";
}

/// It ran to its end, but not all of the launch.
bool is_sample(const RunResult& result) { return result.profile.sample.has_value(); }

class Sampler {
 public:
  Sampler(Simulator& simulator, const device::Device& device, const Recipe& recipe, const Limits& limits,
          const ProgressListener& listener)
      : simulator_(simulator), device_(device), recipe_(recipe), limits_(limits), listener_(listener) {}

  Execution execute() {
    Execution execution = run({}, !limits_.full);
    // A sample that meets far costlier groups than were projected is abandoned in its turn.
    for (u32 attempt = 1; execution.result.abandoned; ++attempt) {
      const Progress progress = execution.result.progress;
      double group_work = projected_group_work(progress);
      execution = {};
      if (progress.finished_groups == 0) {
        execution = run_sample(layout_.windows(1), false);
        const u64 work = execution.result.progress.work;
        if (!is_sample(execution.result) || work > limits_.budget * sample_share) break;
        group_work = std::max(group_work, static_cast<double>(work));
        execution = {};
      }
      const bool fits = group_work * groups() <= limits_.budget;
      execution = run_sample(fits ? Plan{} : layout_.windows(affordable(group_work)), attempt < 3);
    }
    if (is_sample(execution.result)) refine(execution);
    return execution;
  }

 private:
  u64 groups() const { return volume(recipe_.grid.groups()); }

  u64 affordable(double group_work) const {
    return std::clamp<u64>(limits_.budget * sample_share / std::max(group_work, 1.0), 1, groups());
  }

  /// The groups that are resident are taken to be half done.
  double projected_group_work(const Progress& progress) const {
    const u64 running = std::min(resident_, progress.groups - progress.finished_groups);
    if (progress.finished_groups == 0) return static_cast<double>(progress.work) / running;
    return progress.work / (progress.finished_groups + running / 2.0);
  }

  /// Work that is done is spent either way, so a run goes on while the rest of it fits the budget.
  bool is_worth_finishing(const Progress& progress, bool is_part) const {
    if (progress.work < (is_part ? limits_.budget : limits_.budget / 10) || progress.groups == 1) return true;
    if (progress.finished_groups == 0) return false;
    return projected_group_work(progress) * progress.groups <=
           static_cast<double>(progress.work + limits_.budget);
  }

  /// Corrects the windows for an uneven grid, and for what they share with the groups that did not run.
  void refine(Execution& execution) {
    profile::Launch& sample = execution.result.profile;
    const profile::Sample size = *sample.sample;
    const bool may_run_others = size.groups > 1 && !needs_prefix_;
    RunResult surveyed = may_run_others ? run_survey(execution) : RunResult{};
    if (surveyed.profile.fault) {
      execution.result = std::move(surveyed);
      return;
    }
    if (!is_sample(surveyed)) surveyed.profile = sample;
    const profile::Launch& survey = surveyed.profile;
    const bool is_even = sampling::counts_agree(survey, sample);
    if (!is_even) sample = sampling::with_caches_of(survey, sample);

    RunResult half =
        may_run_others ? run_afresh(execution.data, layout_.windows(size.groups / 2), true) : RunResult{};
    const profile::Sample smaller = half.profile.sample.value_or(size);
    const profile::Launch counted = !is_sample(half) ? sample
                                    : is_even        ? std::move(half.profile)
                                                     : sampling::with_caches_of(survey, half.profile);
    const sampling::Growth resident{resident_in(smaller), resident_in(size),
                                    resident_in({groups(), layout_.units})};
    sampling::credit_reuse(
        device_, sample,
        {counted, survey, {1.0 * smaller.groups, 1.0 * size.groups, 1.0 * groups()}, resident});
    sampling::even_out_channels(sample, survey, resident.sample / resident.whole);
    model::add_time(device_, sample);
  }

  double resident_in(const profile::Sample& part) const {
    return static_cast<double>(std::min(part.groups, u64{layout_.groups_per_unit} * part.compute_units));
  }

  /// A small survey tells whether the windows are typical. If they are not, a large one runs, on fresh
  /// buffers. Groups that wait on others give none.
  RunResult run_survey(Execution& windows) {
    const u64 count = windows.result.progress.groups;
    const Plan small = layout_.survey(std::min(count, std::max(count / 8, least_survey)));
    RunResult survey = run_on(windows.data, small, true);
    bool done = is_sample(survey) && sampling::counts_agree(survey.profile, windows.result.profile);
    for (u32 attempt = 1; !done && !waits_forever(survey); ++attempt) {
      const u64 size = std::min(affordable(projected_group_work(survey.progress)), groups() - 1);
      survey = run_afresh(windows.data, survey.profile.fault ? small : layout_.survey(size), attempt < 3);
      done = !survey.abandoned;
    }
    return waits_forever(survey) ? RunResult{} : survey;
  }

  RunOptions options_for(const Plan& plan) const {
    return {.groups = plan.groups,
            .compute_units = plan.compute_units,
            .max_group_work = limits_.max_group_work.value_or(limits_.full ? 0 : 30 * work_per_second),
            .digest_outputs = plan.groups.empty()};
  }

  RunResult run_on(const LaunchData& data, const Plan& plan, bool may_abandon) {
    layout_ = {recipe_.grid.groups(), device_.chip.compute_units, device_.chip.partitions,
               std::max(simulator_.groups_per_unit(data.launch()), 1U)};
    resident_ = u64{layout_.groups_per_unit} * (plan.compute_units != 0 ? plan.compute_units : layout_.units);
    RunOptions options = options_for(plan);
    options.on_progress = [&](const Progress& progress) {
      if (listener_) listener_(progress);
      return !may_abandon || is_worth_finishing(progress, !plan.groups.empty());
    };
    return simulator_.run(data.launch(), options);
  }

  RunResult run_afresh(LaunchData& data, const Plan& plan, bool may_abandon) {
    data = {};  // First, so that the host never holds two copies.
    data = LaunchData(recipe_);
    return run_on(data, plan, may_abandon);
  }

  Execution run(const Plan& plan, bool may_abandon) {
    Execution execution;
    execution.result = run_afresh(execution.data, plan, may_abandon);
    return execution;
  }

  /// Groups that wait on earlier ones need a prefix of the grid, and those that wait on all others the whole.
  Execution run_sample(const Plan& spread, bool may_abandon) {
    if (spread.groups.empty()) return run(spread, may_abandon);
    Execution execution = run(spread, may_abandon);
    const u64 count = execution.result.progress.groups;
    if (!waits_forever(execution.result)) {
      if (count >= 16) check_last_group(spread.groups.back(), execution);
      return execution;
    }
    needs_prefix_ = true;
    for (const Plan& next : {Plan{{{0, count}}, spread.compute_units}, Plan{}}) {
      execution = {};
      execution = run(next, false);
      if (!waits_forever(execution.result)) break;
    }
    return execution;
  }

  /// Accesses most often go out of bounds at the end of the grid, which a sample leaves out.
  void check_last_group(const GroupRange& last_window, Execution& execution) {
    if (execution.result.abandoned || execution.result.profile.fault) return;
    if (last_window.first + last_window.count == groups()) return;
    RunOptions options = options_for({{{groups() - 1, 1}}, 1});
    options.max_group_work = std::max<u64>(limits_.budget / 10, 1);
    RunResult last = simulator_.run(execution.data.launch(), options);
    if (last.profile.fault && !waits_forever(last) && last.profile.fault->rule != "instruction-limit") {
      execution.result = std::move(last);
    }
  }

  Simulator& simulator_;
  const device::Device& device_;
  const Recipe& recipe_;
  const Limits& limits_;
  const ProgressListener& listener_;
  sampling::Layout layout_;
  bool needs_prefix_ = false;
  u64 resident_ = 1;  ///< In the latest run.
};

}  // namespace

std::vector<GroupRange> spread_windows(u64 groups, u64 window, u64 count) {
  window = std::min(window, groups);
  const u64 windows = std::clamp<u64>(count / window, 1, groups / window);
  const u64 stride = groups / windows;
  std::vector<GroupRange> ranges;
  ranges.reserve(windows);
  for (u64 i = 0; i < windows; ++i) {
    const u64 stretch = i * stride + i * (groups % windows) / windows;
    ranges.push_back({stretch + (stride - window) / 2, window});
  }
  return ranges;
}

void check_device_memory(const device::Device& device, const Recipe& recipe) {
  u64 bytes = 0;
  for (const ArgumentRecipe& argument : recipe.arguments) {
    if (argument.buffer() != nullptr) bytes += argument.buffer()->bytes;
  }
  if (bytes > device.dram.bytes) {
    throw InputError(fmt::format("the buffers take {} MiB, and the {} has {} MiB", divide_up(bytes, 1 << 20),
                                 device.title, device.dram.bytes >> 20));
  }
}

Execution execute(Simulator& simulator, const device::Device& device, const Recipe& recipe,
                  const Limits& limits, const ProgressListener& listener) {
  check_device_memory(device, recipe);
  return Sampler(simulator, simulator.device(), recipe, limits, listener).execute();
}

}  // namespace wavegrind::api
