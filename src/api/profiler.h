// The library's front door: a Request in, a Profile out. Bad input is an InputError; a kernel's fault is in
// the profile.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/request.h"
#include "api/sampling.h"
#include "profile/profile.h"

namespace wavegrind::api {

/// One kernel, built for one device.
struct Target {
  device::Device device;
  bool default_device = false;  ///< Nobody chose it.
  Build build;
  const loader::Kernel* kernel = nullptr;  ///< In `build`.
};

/// One launch that has run. Its recipe runs again on an edited kernel, or on another device.
struct Run {
  profile::Launch profile;
  Recipe recipe;
  LaunchOptions guessed;
  u64 work = 0;         ///< That the counted groups took, as in Progress.
  LaunchData data;      ///< The outputs, if `profile` has neither a sample nor a fault.
  std::string printed;  ///< By the kernel's printf.
};

/// Each member may be empty.
struct Observer {
  std::function<void(std::span<const Target>)> on_built;  ///< Before anything runs.
  std::function<void(const Target&, const Progress&)> on_progress;
  std::function<void(const Target&, Run&)> on_run;  ///< It may take the run's `data` and `printed`.
  /// The buffers that a .sim file marks `dump`, as Oclgrind prints them. Without it, such a launch may be
  /// sampled.
  std::function<void(std::string_view text)> on_dump;
};

/// The request's own, and what its kernel and its launch add to them.
BuildOptions build_options_of(const Request& request);

/// One entry for each kernel and device of the request, devices varying fastest. Not for a .sim file.
std::vector<Target> build_targets(const Request& request);

/// Guesses what `options` leave out, and runs the launch.
Run run_launch(const Target& target, const LaunchOptions& options, const Limits& limits,
               const HostOptions& host, const ProgressListener& listener = {});

Run run_recipe(const Target& target, const Recipe& recipe, const Limits& limits, const HostOptions& host,
               const ProgressListener& listener = {});

/// Builds, guesses, runs and saves. Every device gets the launch that was guessed for the first.
profile::Profile profile_request(const Request& request, const Observer& observer = {});

}  // namespace wavegrind::api
