#include "api/profiler.h"

#include <fmt/format.h>

#include <algorithm>

#include "advice/advice.h"
#include "api/analysis/analysis.h"
#include "api/arguments/options.h"
#include "api/arguments/typedefs.h"
#include "api/capture.h"
#include "api/fixes/prover.h"
#include "api/guessing/guesser.h"
#include "api/program_file.h"
#include "api/saves.h"
#include "api/sim_file.h"
#include "device/catalog.h"
#include "support/error.h"
#include "support/text.h"
#include "toolchain/ptx/ptx.h"

namespace wavegrind::api {
namespace {

/// Without their builds.
std::vector<Target> choose_devices(const Request& request) {
  const auto load = [&](std::string_view name) { return device::load_device(name, request.overrides); };
  std::vector<Target> targets;
  targets.reserve(request.devices.size());
  for (const std::string& name : request.devices) targets.push_back({.device = load(name)});
  if (!targets.empty()) return targets;
  const bool has_fallback = !request.fallback_device.empty();
  Target fallback{load(has_fallback ? request.fallback_device : device::default_device), true};
  const std::optional<std::string> compiled_for = target_of(request.file);
  if (!compiled_for) return {fallback};
  if (has_fallback && fallback.device.target == *compiled_for) return {{.device = fallback.device}};
  if (const std::optional<std::string> name = device::device_for_target(*compiled_for)) {
    return {{.device = load(*name)}};
  }
  throw InputError(
      fmt::format("{} is compiled for {}, and no built-in device has that target: see `wavegrind devices`",
                  request.file, *compiled_for));
}

std::vector<std::string> choose_kernels(const Request& request, const loader::Module& module) {
  std::vector<std::string> symbols;
  if (request.kernel.empty()) {
    for (const loader::Kernel& kernel : module.kernels) {
      const auto is_known = [&](const Setting& setting) {
        return position_of(kernel, setting.name).has_value();
      };
      if (std::ranges::all_of(request.launch.arguments, is_known) &&
          std::ranges::all_of(request.saves, is_known)) {
        symbols.push_back(kernel.symbol);
      }
    }
  }
  const bool open = request.launch.empty() && request.saves.empty();
  if (symbols.size() == 1 || (open && !symbols.empty())) return symbols;
  return {find_kernel(module, request.kernel).symbol};
}

/// What goes before the guesses in a command that repeats one target's launch.
std::vector<std::string> given_words(const Request& request, const Target& target) {
  std::vector<std::string> result{request.file};
  const auto add = [&](const char* option, std::string_view value) {
    if (!value.empty()) result.insert(result.end(), {option, std::string(value)});
  };
  add("--kernel", request.kernel.empty() && target.build.module->kernels.size() > 1 ? target.kernel->name
                                                                                    : request.kernel);
  add("--device", fmt::to_string(fmt::join(request.devices, ",")));
  for (const std::string& setting : target.device.what_if.settings) add("--set", setting);
  for (const std::string& define : request.build.defines) result.push_back("-D" + define);
  for (const std::string& folder : request.build.include_directories) result.push_back("-I" + folder);
  add("--build-options", trim(request.build.build_options));
  add("--compiler", request.build.compiler);
  add("--device-libs", request.build.device_libraries);
  if (request.limits.full || !request.saves.empty()) result.emplace_back("--full");
  if (request.limits.budget != Limits{}.budget) add("--budget", std::to_string(request.limits.budget));
  if (const std::optional<u64> work = request.limits.max_group_work)
    add("--max-instructions", std::to_string(*work));
  std::ranges::move(to_words(request.launch), std::back_inserter(result));
  return result;
}

Run to_run(const Target& target, Execution execution, Draft draft) {
  Run run{
      std::move(execution.result.profile), std::move(draft.recipe),   std::move(draft.guessed),
      execution.result.progress.work,      std::move(execution.data), std::move(execution.result.printed)};
  run.profile.default_device = target.default_device;
  run.profile.device_libraries = target.build.device_libraries;
  if (!target.build.compiler.empty()) run.profile.compiler = target.build.compiler;
  return run;
}

}  // namespace

BuildOptions build_options_of(const Request& request) {
  BuildOptions options = request.build;
  options.kernel = request.kernel;
  if (std::ranges::any_of(request.launch.offset, [](u64 offset) { return offset != 0; }))
    options.defines.emplace_back(toolchain::ptx::offset_macro);
  return options;
}

std::vector<Target> build_targets(const Request& request) {
  std::vector<Target> devices = choose_devices(request);
  const BuildOptions options = build_options_of(request);
  const std::optional program = read_program(request.file);  // Once, since it may be a pipe.
  for (Target& target : devices) {
    target.build = build_file(request.file, target.device.target, options, program);
    target.build.module = resolve_typedefs(target.build.module, options);
  }
  std::vector<Target> targets;
  for (const std::string& symbol : choose_kernels(request, *devices.front().build.module)) {
    for (const Target& target : devices)
      targets.emplace_back(target).kernel = &find_kernel(*target.build.module, symbol);
  }
  return targets;
}

Run run_launch(const Target& target, const LaunchOptions& options, const Limits& limits,
               const HostOptions& host, const ProgressListener& listener) {
  Simulator simulator(target.build.module, *target.kernel, target.device, host);
  Guesser guesser(simulator, target.device, *target.build.module, *target.kernel, options);
  while (true) {
    Draft draft = guesser.take_draft();
    Execution execution = execute(simulator, target.device, draft.recipe, limits, listener);
    if (!guesser.correct(execution.result)) return to_run(target, std::move(execution), std::move(draft));
  }
}

Run run_recipe(const Target& target, const Recipe& recipe, const Limits& limits, const HostOptions& host,
               const ProgressListener& listener) {
  Simulator simulator(target.build.module, *target.kernel, target.device, host);
  return to_run(target, execute(simulator, target.device, recipe, limits, listener), {recipe});
}

profile::Profile profile_request(const Request& original, const Observer& observer) {
  Request request = original;
  if (request.devices.size() > 1 && !request.saves.empty()) throw InputError("--save takes one device");
  unwrap_capture(request);
  const std::optional<SimFile> sim = unwrap_sim(request);
  const std::vector<Target> targets = build_targets(request);
  if (observer.on_built) observer.on_built(targets);
  const bool dumps = sim && observer.on_dump && std::ranges::any_of(sim->arguments, &SimArgument::dump);
  request.limits.full |= dumps || !request.saves.empty();

  profile::Profile profile;
  const size_t devices = std::max<size_t>(request.devices.size(), 1);
  LaunchOptions guessed;
  for (const Target& target : targets) {
    const loader::Kernel& kernel = *target.kernel;
    if (profile.launches.size() % devices == 0) guessed = {};
    const LaunchOptions given =
        sim ? merged(kernel, request.launch, launch_options(*sim, kernel)) : request.launch;
    check_saves(request.saves, kernel, given);
    const ProgressListener listener = [&](const Progress& progress) {
      if (observer.on_progress) observer.on_progress(target, progress);
    };
    Run run = run_launch(target, merged(kernel, given, guessed), request.limits, request.host, listener);
    guessed = merged(kernel, guessed, run.guessed);
    run.profile.guessed = to_words(guessed);
    if (!guessed.empty()) run.profile.given = given_words(original, target);
    if (!run.profile.fault) {
      save_outputs(request.saves, kernel, run.recipe, run.data);
      if (dumps) observer.on_dump(format_dumps(*sim, run.recipe, run.data));
    }
    run.profile.analysis = analyse(target.device, run.profile);
    run.profile.advice = advice::advise(target.device, run.profile);
    if (request.prove_fixes) prove_fixes(request, target, run, listener);
    if (observer.on_run) observer.on_run(target, run);
    profile.launches.push_back(std::move(run.profile));
  }
  return profile;
}

}  // namespace wavegrind::api
