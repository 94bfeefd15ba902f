#include "tuning/space.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/numbers.h"
#include "tuning/scope.h"
#include "tuning/shapes.h"

namespace wavegrind::tuning {
namespace {

using Role = Parameter::Role;

std::string macro_name(const std::string& define) { return define.substr(0, define.find('=')); }

void apply(const Parameter& parameter, const std::string& value, api::Request& request) {
  api::LaunchOptions& launch = request.launch;
  const std::string& name = parameter.name;
  switch (parameter.role) {
    case Role::macro:
      std::erase_if(request.build.defines, [&](const std::string& each) { return macro_name(each) == name; });
      request.build.defines.push_back(name + '=' + value);
      return;
    case Role::argument: {
      std::erase_if(launch.arguments, [&](const api::Setting& each) { return each.name == name; });
      const bool is_vector = value.starts_with('(') && value.ends_with(')');
      launch.arguments.push_back({name, is_vector ? value.substr(1, value.size() - 2) : value});
      return;
    }
    case Role::kernel: request.kernel = value; return;
    case Role::global:
    case Role::grid:
      launch.global = launch.groups = {};
      (parameter.role == Role::global ? launch.global : launch.groups) = api::parse_sizes(name, value);
      return;
    case Role::local:
    case Role::plain: return;
  }
}

/// An automatic shape that does not divide the launch is no variant at all.
bool is_misfit(const Sweep& sweep, const Point& point) try {
  const Parameter* local = find_role(sweep, Role::local);
  if (local == nullptr || !local->is_automatic) return false;
  const api::LaunchOptions launch = request_at(sweep, point).launch;
  return !launch.global.empty() && !divides(launch.local, launch.global);
} catch (const InputError&) {
  return false;  // It is listed with this error.
}

InputError too_many(std::string_view what, u64 limit) {
  return InputError(fmt::format("the sweep has more than {} {}: give fewer values{}", grouped(limit), what,
                                limit == max_variants ? ", or a constraint with --where" : ""));
}

u64 count_combinations(const Sweep& sweep) {
  u64 count = 1;
  for (const Parameter& parameter : sweep.parameters) {
    count *= parameter.values.size();
    if (count <= max_combinations) continue;
    throw sweep.constraints.empty() ? too_many("variants", max_variants)
                                    : too_many("combinations before its constraints", max_combinations);
  }
  return count;
}

}  // namespace

Space enumerate(const Sweep& sweep) {
  Space space;
  Point point(sweep.parameters.size());
  for (u64 number = 0, count = count_combinations(sweep); number < count; ++number) {
    u64 rest = number;
    for (size_t i = point.size(); i-- > 0; rest /= sweep.parameters[i].values.size())
      point[i] = sweep.parameters[i].values[rest % sweep.parameters[i].values.size()];
    if (!sweep.constraints.empty() && !Scope(sweep, point).meets_constraints()) {
      ++space.excluded;
    } else if (!is_misfit(sweep, point)) {
      if (space.points.size() == max_variants) throw too_many("variants", max_variants);
      space.points.push_back(point);
    }
  }
  if (!space.points.empty()) return space;
  throw InputError(space.excluded != 0 ? "no variant meets the constraints of --where"
                                       : "no group shape divides the global size");
}

api::Request request_at(const Sweep& sweep, const Point& point) {
  const Scope scope(sweep, point);
  api::Request request = sweep.request;
  request.kernel = scope.fill_in(request.kernel);
  request.build.build_options = scope.fill_in(request.build.build_options);
  for (std::string& define : request.build.defines) define = scope.fill_in(define);
  api::LaunchOptions& launch = request.launch;
  for (api::Setting& argument : launch.arguments) argument.value = scope.argument(argument.value);
  if (!sweep.sizes.global.empty()) launch.global = scope.sizes("--global", sweep.sizes.global);
  if (!sweep.sizes.grid.empty()) launch.groups = scope.sizes("--grid", sweep.sizes.grid);
  launch.local = scope.local();
  for (size_t i = 0; i < point.size(); ++i) apply(sweep.parameters[i], point[i], request);
  return request;
}

std::vector<std::string> options_at(const Sweep& sweep, const Point& point) {
  const api::Request request = request_at(sweep, point);
  const api::Request& shared = sweep.request;
  std::vector<std::string> result;
  if (request.kernel != shared.kernel) result = {"--kernel", request.kernel};
  for (const std::string& define : request.build.defines) {
    const bool is_swept = std::ranges::count(sweep.parameters, macro_name(define), &Parameter::name) != 0;
    if (is_swept || std::ranges::count(shared.build.defines, define) == 0) result.push_back("-D" + define);
  }
  if (request.build.build_options != shared.build.build_options)
    result.insert(result.end(), {"--build-options", request.build.build_options});
  api::LaunchOptions launch = request.launch;
  launch.offset = {};
  std::erase_if(launch.arguments, [&](const api::Setting& each) {
    return std::ranges::count(shared.launch.arguments, each) != 0 &&
           std::ranges::count(sweep.parameters, each.name, &Parameter::name) == 0;
  });
  std::ranges::move(api::to_words(launch), std::back_inserter(result));
  return result;
}

bool is_in_expression(const Sweep& sweep, std::string_view name) {
  const api::Request& request = sweep.request;
  std::vector<std::string_view> texts{sweep.sizes.global, sweep.sizes.grid, sweep.sizes.local, request.kernel,
                                      request.build.build_options};
  texts.insert(texts.end(), sweep.constraints.begin(), sweep.constraints.end());
  for (const std::string_view define : request.build.defines)
    texts.push_back(define.substr(std::min(define.find('='), define.size())));
  for (const api::Setting& argument : request.launch.arguments) texts.emplace_back(argument.value);
  return std::ranges::any_of(texts, [&](std::string_view text) { return names(text, name); });
}

std::vector<std::string> parameter_names(const Sweep& sweep) {
  std::vector<std::string> result;
  result.reserve(sweep.parameters.size());
  for (const Parameter& parameter : sweep.parameters) result.push_back(parameter.name);
  return result;
}

}  // namespace wavegrind::tuning
