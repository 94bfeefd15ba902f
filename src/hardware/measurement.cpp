#include "hardware/measurement.h"

#include <fmt/format.h>

#include "api/arguments/options.h"
#include "api/capture.h"
#include "api/guessing/draft.h"
#include "api/profiler.h"
#include "api/saves.h"
#include "api/sim_file.h"
#include "device/catalog.h"
#include "hardware/signature.h"
#include "support/error.h"

namespace wavegrind::hardware {
namespace {

loader::Kernel choose_kernel(const Program& program, std::string_view name) {
  loader::Module names;
  for (const std::string& each : program.kernel_names())
    names.kernels.push_back({.name = each, .symbol = each});
  return describe_kernel(program, api::find_kernel(names, name).name);
}

/// The options that are left to guess.
std::vector<std::string> missing_options(const loader::Kernel& kernel, const api::LaunchOptions& launch) {
  std::vector<std::string> missing;
  if (launch.global.empty() && launch.groups.empty()) missing.emplace_back("--global");
  if (launch.local.empty() && !kernel.required_group_size) missing.emplace_back("--local");
  const auto given = api::parse_arguments(kernel, launch.arguments);
  for (size_t position = 0; position < given.size(); ++position) {
    if (!given[position]) missing.push_back("--arg " + api::argument_name(kernel, position));
  }
  return missing;
}

/// A wrong guess could crash a real device, so guesses come from a simulation that ran without a fault.
api::Run simulate(const api::Request& request, const loader::Kernel& described,
                  std::span<const std::string> missing) try {
  api::Target target = api::build_targets(request).front();
  // The guesses must suit the types that the device's compiler found behind typedefs.
  loader::Kernel kernel = *target.kernel;
  for (size_t position = 0; position < std::min(kernel.arguments.size(), described.arguments.size());
       ++position) {
    kernel.arguments[position].type = described.arguments[position].type;
  }
  target.kernel = &kernel;
  return api::run_launch(target, request.launch, request.limits, request.host);
} catch (const InputError& error) {
  throw InputError(fmt::format("give {}, since guessing failed: {}", fmt::join(missing, ", "), error.what()));
}

std::optional<profile::Launch> estimate(api::Request request, const DeviceInfo& info) try {
  if (request.devices.empty()) {
    const std::optional<std::string> twin = built_in_twin(info);
    if (!twin) return {};
    request.devices = {*twin};
  }
  api::Run run =
      api::run_launch(api::build_targets(request).front(), request.launch, request.limits, request.host);
  return run.profile.time ? std::optional(std::move(run.profile)) : std::nullopt;
} catch (const InputError&) {
  // A measurement stands by itself where there is no clang, or the simulator cannot take the kernel.
  return {};
}

}  // namespace

/// AMD's drivers name only the chip, so the compute units tell the cards apart.
std::optional<std::string> built_in_twin(const DeviceInfo& info) {
  const std::optional<std::string> named = device::device_for_target(info.name);
  if (!named) return {};
  const std::string target = device::load_device(*named).target;
  for (const device::Device& each : device::built_in_devices()) {
    if (each.target == target && each.chip.compute_units == info.compute_units) return each.name;
  }
  return {};
}

Measurement measure_request(api::Request request, const Device& device, const TimingOptions& options) {
  api::unwrap_capture(request);
  for (const std::string& name : request.devices) device::load_device(name);
  const std::optional<api::SimFile> sim = api::unwrap_sim(request);
  const Program program = Program::from_file(device, request.file, request.build);
  const loader::Kernel kernel = choose_kernel(program, request.kernel);
  request.kernel = kernel.name;
  if (sim) request.launch = api::merged(kernel, request.launch, api::launch_options(*sim, kernel));
  api::check_saves(request.saves, kernel, request.launch);

  Measurement result{.kernel = kernel.name, .device = device.info(), .caches = options.caches};
  if (const std::vector<std::string> missing = missing_options(kernel, request.launch); !missing.empty()) {
    api::Run run = simulate(request, kernel, missing);
    result.guessed = api::to_words(run.guessed);
    request.launch = api::merged(kernel, request.launch, run.guessed);
    if (run.profile.fault) {
      result.faulted = std::move(run.profile);
      return result;
    }
  }
  const Dim3 local =
      request.launch.local.empty() ? kernel.required_group_size.value() : api::to_dim3(request.launch.local);
  const api::Recipe recipe = api::Drafter({}, kernel, request.launch).draft({.local = local}).recipe;
  const api::LaunchData data(recipe);
  result.grid = recipe.grid;
  result.timing = measure(program, kernel.name, data.launch(), options);
  api::save_outputs(request.saves, kernel, recipe, data);
  result.simulated = estimate(std::move(request), result.device);
  return result;
}

}  // namespace wavegrind::hardware
