#include "tuning/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/arguments/options.h"
#include "api/capture.h"
#include "api/guessing/guesser.h"
#include "support/error.h"
#include "support/files.h"
#include "tuning/scope.h"
#include "tuning/shapes.h"

namespace wavegrind::tuning {
namespace {

using Role = Parameter::Role;

std::string shape_text(std::span<const u32> sizes) { return fmt::to_string(fmt::join(sizes, "x")); }

/// A .sim file has three sizes, whatever the kernel uses.
std::vector<u32> without_last_ones(std::vector<u32> sizes) {
  while (sizes.size() > 1 && sizes.back() == 1) sizes.pop_back();
  return sizes;
}

/// Sizes on the command line replace those of a capture or a .sim file.
void take_sizes(Plan& plan) {
  api::LaunchOptions& launch = plan.sweep.request.launch;
  const Sizes& sizes = plan.sweep.sizes;
  if (plan.sim) std::tie(launch.global, launch.local) = std::tie(plan.sim->global, plan.sim->local);
  const bool has_global = !sizes.global.empty() || find_role(plan.sweep, Role::global) != nullptr;
  const bool has_grid = !sizes.grid.empty() || find_role(plan.sweep, Role::grid) != nullptr;
  if (has_global && has_grid)
    throw InputError("--global counts work-items and --grid counts groups: give one of them");
  if (has_global || has_grid) launch.global = {};
}

/// With no variant that has a request, the error is the user's and not a variant's.
api::Request first_request(const Sweep& sweep, const Space& space) {
  for (const Point& point : space.points) {
    try {
      return request_at(sweep, point);
    } catch (const InputError&) {
      continue;
    }
  }
  return request_at(sweep, space.points.front());
}

/// The grid that `profile` would guess for the first variant that builds.
std::optional<Grid> guess_grid(const Plan& plan, const Space& space) {
  Names tried;
  for (const Point& point : space.points) {
    try {
      api::Request request = request_at(plan.sweep, point);
      if (!tried.insert(build_key(request)).second) continue;
      request.launch.local = {};
      const auto [target, launch] = bind_kernel(plan, request, build_kernels(request));
      api::Simulator simulator(target.build.module, *target.kernel, target.device, request.host);
      return api::Guesser(simulator, target.device, *target.build.module, *target.kernel, launch)
          .take_draft()
          .recipe.grid;
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

/// The others are checked against the first shape, so that is the user's own, or one that suits the kernel.
std::vector<std::string> choose_shapes(const Plan& plan) {
  Plan trial = plan;
  Sweep& sweep = trial.sweep;
  std::erase_if(sweep.parameters, [](const Parameter& each) { return each.role == Role::local; });
  std::erase_if(sweep.constraints, [](const std::string& each) { return names(each, "local"); });
  const bool is_given = !sweep.sizes.local.empty() || !sweep.request.launch.local.empty();
  if (!is_given) sweep.sizes.local = "8,8";  // Expressions need some value.
  const Space space = enumerate(sweep);
  api::LaunchOptions launch = first_request(sweep, space).launch;
  const bool guesses_global = launch.global.empty() && launch.groups.empty();
  if (!is_given) launch.local = {};
  if (const std::optional<Grid> grid =
          is_given && !guesses_global ? std::nullopt : guess_grid(trial, space)) {
    if (!is_given) launch.local.assign(grid->local.begin(), grid->local.begin() + grid->dimensions);
    if (guesses_global) launch.global.assign(grid->global.begin(), grid->global.begin() + grid->dimensions);
  }
  const size_t dimensions =
      std::max({size_t{1}, without_last_ones(launch.global).size(), without_last_ones(launch.groups).size(),
                without_last_ones(launch.local).size()});
  const bool is_fixed = !launch.global.empty() && !names(sweep.sizes.global, "local");
  std::vector<std::string> shapes =
      automatic_shapes(dimensions, is_fixed ? std::optional(api::to_dim3(launch.global)) : std::nullopt);
  if (guesses_global && is_fixed) {
    std::erase_if(shapes, [&](const std::string& shape) {
      return !divides(api::parse_sizes("local", shape), launch.global);
    });
  }
  if (!launch.local.empty()) {
    launch.local.resize(dimensions, 1);
    shapes.insert(shapes.begin(), shape_text(launch.local));
  }
  return shapes;
}

api::Target choose_target(std::vector<api::Target> targets, const api::Request& request) {
  const auto takes_all = [&](const api::Target& target) {
    return std::ranges::all_of(request.launch.arguments, [&](const api::Setting& each) {
      return api::position_of(*target.kernel, each.name).has_value();
    });
  };
  if (request.kernel.empty() && std::ranges::count_if(targets, takes_all) == 1)
    return std::move(*std::ranges::find_if(targets, takes_all));
  api::Target target = std::move(targets.front());
  target.kernel = &api::find_kernel(*target.build.module, request.kernel);
  return target;
}

/// Only a template's name makes a difference to the build.
std::string instantiated(const api::Request& request) {
  return !request.kernel.contains('<') ? "" : request.kernel;
}

}  // namespace

Plan make_plan(Sweep sweep) {
  if (sweep.request.devices.size() > 1) throw InputError("a sweep takes one device: run one for each");
  for (const std::string& name : sweep.request.devices) device::load_device(name, sweep.request.overrides);
  Plan plan{std::move(sweep)};
  api::unwrap_capture(plan.sweep.request);
  plan.sim = api::unwrap_sim(plan.sweep.request);
  take_sizes(plan);
  plan.sources = gather_sources(plan.sweep);
  plan.argument_names = assign_roles(plan.sweep, plan.sources);
  for (Parameter& parameter : plan.sweep.parameters) {
    if (!parameter.is_automatic) continue;
    for (std::string& shape : choose_shapes(plan)) {
      if (std::ranges::count(parameter.values, shape) == 0) parameter.values.push_back(std::move(shape));
    }
  }
  plan.space = enumerate(plan.sweep);
  first_request(plan.sweep, plan.space);
  gather_data(plan.sources, plan.sweep, plan.space);
  return plan;
}

std::string build_key(const api::Request& request) {
  return fmt::format("{}\n{}\n{}", instantiated(request), request.build.build_options,
                     fmt::join(request.build.defines, "\n"));
}

std::vector<api::Target> build_kernels(api::Request request) {
  request.kernel = instantiated(request);
  request.launch = {.offset = request.launch.offset};
  return api::build_targets(request);
}

Bound bind_kernel(const Plan& plan, const api::Request& request, std::vector<api::Target> kernels) {
  Bound bound{choose_target(std::move(kernels), request), request.launch};
  const loader::Kernel& kernel = *bound.target.kernel;
  std::erase_if(bound.launch.arguments, [&](const api::Setting& each) {
    return !api::position_of(kernel, each.name) && plan.argument_names.contains(each.name) &&
           (find_role(plan.sweep, Role::kernel) != nullptr || find_role(plan.sweep, Role::macro) != nullptr);
  });
  const api::LaunchOptions saved = plan.sim ? api::launch_options(*plan.sim, kernel) : api::LaunchOptions{};
  bound.launch = api::merged(kernel, bound.launch, saved);
  return bound;
}

std::vector<std::string> define(const Plan& plan) {
  const Sweep& sweep = plan.sweep;
  const api::Request& request = sweep.request;
  std::vector<std::string> phrases{"wavegrind " WAVEGRIND_VERSION};
  const auto add = [&](std::string_view option, const std::string& value) {
    if (!value.empty()) phrases.push_back(fmt::format("{} {}", option, value));
  };
  for (const Parameter& each : sweep.parameters)
    add("--sweep", fmt::format("{}={}", each.name, fmt::join(each.values, ",")));
  for (const std::string& constraint : sweep.constraints) add("--where", constraint);
  add("--kernel", request.kernel);
  add("--global", sweep.sizes.global);
  add("--grid", sweep.sizes.grid);
  add("--local", sweep.sizes.local);
  const std::vector<std::string> launch = api::to_words(request.launch);
  for (size_t i = 0; i < launch.size(); i += 2) add(launch[i], launch[i + 1]);
  if (plan.sim)
    add("a .sim file with the digest", fmt::format("{:016x}", digest(read_file(plan.sim->path, ~u64{0}))));
  for (const std::string& define : request.build.defines) add("-D", define);
  add("--build-options", request.build.build_options);
  for (const device::Override& each : request.overrides) add("--set", each.key + '=' + each.value);
  if (request.limits.full) phrases.emplace_back("--full");
  add("--budget", std::to_string(request.limits.budget));
  if (request.limits.max_group_work)
    add("--max-instructions", std::to_string(*request.limits.max_group_work));
  add("--tolerance", fmt::to_string(request.tolerance));
  if (sweep.compared)
    add("--compare", sweep.compared->empty() ? "none" : fmt::to_string(fmt::join(*sweep.compared, ",")));
  return phrases;
}

}  // namespace wavegrind::tuning
