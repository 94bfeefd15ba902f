// A sweep with nothing left open: its files, its variants, and how to build each.
#pragma once

#include "api/profiler.h"
#include "api/sim_file.h"
#include "tuning/roles.h"

namespace wavegrind::tuning {

struct Plan {
  Sweep sweep;
  std::optional<api::SimFile> sim;
  Sources sources;
  Names argument_names;
  Space space;
};

/// Throws InputError for whatever would fail in every variant, as far as that shows without running one.
Plan make_plan(Sweep sweep);

/// Requests with equal keys share a build.
std::string build_key(const api::Request& request);

/// Every kernel of the request's build. Throws InputError.
std::vector<api::Target> build_kernels(api::Request request);

struct Bound {
  api::Target target;
  api::LaunchOptions launch;  ///< From the request and a .sim file, without other variants' arguments.
};

/// Chooses the request's kernel. Throws InputError if there is none, or it lacks an argument.
Bound bind_kernel(const Plan& plan, const api::Request& request, std::vector<api::Target> kernels);

/// The options that decide the results, a phrase each.
std::vector<std::string> define(const Plan& plan);

}  // namespace wavegrind::tuning
