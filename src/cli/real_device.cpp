#include "cli/real_device.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "cli/launch_options.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

using hardware::Caches;

Caches parse_caches(const std::string& text) {
  if (lower_case(text) == "warm") return Caches::warm;
  if (lower_case(text) == "cold") return Caches::cold;
  throw InputError(fmt::format("--caches takes warm or cold, not '{}'", text));
}

/// A driver for the CPU runs the kernel inside this process, with nothing to stop a stray access.
void explain_crash(int /*signal*/) {
  constexpr std::string_view message =
      "wavegrind: the kernel or its OpenCL driver crashed. `wavegrind profile` finds accesses out of "
      "bounds.\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Status::failed));
}

}  // namespace

Section timing_section(std::string& platform, Option::Count platform_count, hardware::TimingOptions& timing) {
  return {
      "Timing",
      {{"--on", "PLATFORM", "A part of the OpenCL platform's name, such as nvidia, amd or pocl",
        store(platform), platform_count},
       {"--caches", "cold|warm", "Empty the caches before each run (the default), or leave them",
        [&timing](const std::string& text) { timing.caches = parse_caches(text); }},
       {"--runs", "N", "Timed runs; by default as many as fit in a second, from 3 to 101",
        [&timing](const std::string& text) { timing.runs = parse_number("--runs", text, 1, 1'000'000); }}}};
}

RealDeviceScope::RealDeviceScope() : output_(dup(STDOUT_FILENO)) {
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) std::signal(signal, explain_crash);
  // NVIDIA's cache of compiled kernels does not notice that an included file has changed.
  setenv("CUDA_CACHE_DISABLE", "1", 0);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

RealDeviceScope::~RealDeviceScope() {
  std::fflush(stdout);
  dup2(output_, STDOUT_FILENO);
  close(output_);
}

}  // namespace wavegrind::cli
