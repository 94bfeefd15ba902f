#include "tuning/variant_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "api/arguments/options.h"
#include "profile/totals.h"
#include "tuning/output_check.h"

namespace wavegrind::tuning {
namespace {

using profile::Agreement;

std::vector<u32> written_arguments(const api::Run& run) {
  std::set<u32> buffers;
  for (const profile::Instruction& instruction : run.profile.instructions) {
    for (const profile::Access& access : instruction.accesses) {
      if (access.buffer && access.direction != profile::Direction::read) buffers.insert(*access.buffer);
    }
  }
  // A profile lists the arguments that have memory, in their order.
  std::vector<u32> positions;
  for (u32 position = 0, buffer = 0; position < run.recipe.arguments.size(); ++position) {
    if (!run.data.buffer(position).empty() && buffers.contains(buffer++)) positions.push_back(position);
  }
  return positions;
}

profile::Estimate estimate_of(const profile::Launch& launch) {
  const profile::Counters total = profile::launch_total(launch);
  const profile::Time& time = *launch.time;
  return {time.microseconds,
          time.low,
          time.high,
          time.limiter,
          launch.sample.has_value(),
          total[profile::Counter::instructions],
          total[profile::Counter::cache_lines],
          launch.resources.vgprs,
          launch.resources.lds_bytes,
          launch.occupancy.reached};
}

std::string describe_fault(const profile::Launch& launch) {
  const profile::Fault& fault = *launch.fault;
  const profile::Frame& frame = profile::frame_of(launch, launch.instructions[fault.instruction]);
  return fmt::format("{} at {}:{}: {}", fault.rule,
                     std::filesystem::path(launch.files[frame.file].path).filename().string(), frame.line,
                     fault.message);
}

Outputs outputs_of(const Simulated& simulated) {
  return {simulated.run.recipe, simulated.run.data, simulated.variant.launch.written};
}

profile::OutputVerdict judge(const Simulated& simulated, const profile::Ranking& ranking,
                             const Simulated& first) {
  if (simulated.run.profile.sample || first.run.profile.sample)
    return {Agreement::not_compared, "only a sample ran"};
  return check_outputs(ranking, outputs_of(first), outputs_of(simulated));
}

/// The guesses that the first variant's do not cover.
api::LaunchOptions own_guesses(api::LaunchOptions guessed, const api::LaunchOptions& first) {
  if (guessed.global == first.global) guessed.global = {};
  if (guessed.local == first.local) guessed.local = {};
  std::erase_if(guessed.arguments,
                [&](const api::Setting& each) { return std::ranges::count(first.arguments, each) != 0; });
  return guessed;
}

Simulated run_once(const api::Request& request, const Bound& bound, const api::LaunchOptions& launch,
                   const profile::Ranking& ranking, const Reference* reference) {
  const loader::Kernel& kernel = *bound.target.kernel;
  Simulated result{.run = api::run_launch(bound.target, launch, request.limits, request.host)};
  profile::Variant& variant = result.variant;
  variant.launch = {kernel.name, request.build.defines, request.build.build_options, result.run.recipe.grid};
  if (result.run.profile.fault) {
    variant.failure = {profile::Failure::Stage::fault, describe_fault(result.run.profile)};
    return result;
  }
  std::vector<std::string>& arguments = variant.launch.arguments;
  arguments.resize(result.run.recipe.arguments.size());
  const std::vector<std::string> none;
  const std::vector<std::string>& shared =
      reference != nullptr ? reference->simulated.variant.launch.arguments : none;
  const api::LaunchOptions whole = api::merged(kernel, launch, result.run.guessed);
  for (const auto& [name, value] : whole.arguments) {
    const size_t position = api::find_argument(kernel, name);
    if (position >= shared.size() || shared[position] != value) arguments[position] = value;
  }
  if (reference != nullptr)
    variant.options = api::to_words(own_guesses(result.run.guessed, reference->simulated.run.guessed));
  variant.launch.written = written_arguments(result.run);
  variant.estimate = estimate_of(result.run.profile);
  variant.outputs = judge(result, ranking, reference != nullptr ? reference->simulated : result);
  return result;
}

}  // namespace

Simulated simulate(const api::Request& request, const Bound& bound, const profile::Ranking& ranking,
                   const Reference* reference) {
  if (reference == nullptr) return run_once(request, bound, bound.launch, ranking, nullptr);
  const loader::Kernel& kernel = *bound.target.kernel;
  const api::Run& first = reference->simulated.run;
  api::LaunchOptions hints{.arguments = first.guessed.arguments};
  // Local memory goes with the group's size.
  std::erase_if(hints.arguments, [&](const api::Setting& each) {
    return !api::position_of(kernel, each.name) || each.value.starts_with("local:");
  });
  const api::LaunchOptions own_sizes = api::merged(kernel, bound.launch, hints);
  hints.global = first.guessed.global;
  const api::LaunchOptions same_size = api::merged(kernel, bound.launch, hints);
  // Other code may give each work-item more to do, and then needs fewer of them.
  const bool is_same_code = build_key(request) == reference->build && kernel.name == first.profile.kernel;
  Simulated result = run_once(request, bound, is_same_code ? same_size : own_sizes, ranking, reference);
  if (result.variant.may_win() || own_sizes == same_size) return result;
  try {
    Simulated other = run_once(request, bound, is_same_code ? own_sizes : same_size, ranking, reference);
    if (other.variant.may_win()) return other;
  } catch (const InputError&) {
    return result;
  }
  return result;
}

}  // namespace wavegrind::tuning
