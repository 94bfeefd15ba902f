#include <fmt/format.h>

#include <memory>

#include "cli/commands/commands.h"
#include "cli/launch_options.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "cli/real_device.h"
#include "cli/terminal.h"
#include "hardware/measurement.h"
#include "report/terminal.h"
#include "report/time.h"
#include "report/wording.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

using hardware::Caches;

struct Arguments {
  api::Request request;
  std::string platform;
  hardware::TimingOptions timing{.caches = Caches::cold};
  std::optional<std::string> json;
};

hardware::Measurement measure(const Arguments& arguments) {
  const RealDeviceScope scope;
  return hardware::measure_request(arguments.request, hardware::Device(arguments.platform), arguments.timing);
}

std::string render_estimate(const hardware::Measurement& measurement) {
  const std::optional<profile::Launch>& launch = measurement.simulated;
  if (!launch || !launch->time) return {};
  return fmt::format("estimate ~{} on {} from cold caches, limited by {}\n",
                     report::time_range(*launch->time), printable(launch->device_facts.title),
                     report::limit_title(launch->time->limiter));
}

std::string render(const hardware::Measurement& measurement) {
  const hardware::Timing& timing = measurement.timing;
  const bool long_run = timing.median >= 1000;
  const char* unit = long_run ? "ms" : "us";
  const auto number = [&](double microseconds) {
    const double value = long_run ? microseconds / 1000 : microseconds;
    return fmt::format("{:.{}f}", value, value < 10 ? 2 : value < 100 ? 1 : 0);
  };
  const auto sizes = [&](const Dim3& size) {
    return fmt::to_string(fmt::join(size.begin(), size.begin() + measurement.grid.dimensions, "x"));
  };
  return fmt::format(
      "{} on {} ({}) · measured\n{} items in groups of {} · {} from {} caches\n\n"
      "time {} {} (median) · middle half {}-{} · all {}-{}\n{}",
      printable(measurement.kernel), printable(measurement.device.name),
      printable(measurement.device.platform), sizes(measurement.grid.global), sizes(measurement.grid.local),
      counted(timing.runs, "run"), measurement.caches == Caches::cold ? "cold" : "warm",
      number(timing.median), unit, number(timing.lower_quartile), number(timing.upper_quartile),
      number(timing.fastest), number(timing.slowest), render_estimate(measurement));
}

Status run(const Arguments& arguments) try {
  if (arguments.request.file.empty()) {
    throw InputError("name the file to measure\nSee `wavegrind measure --help`.");
  }
  check_request_paths(arguments.request, json_paths(arguments.json));
  const hardware::Measurement measurement = measure(arguments);
  if (!measurement.guessed.empty()) print_message("Guessed: ", report::shell_words(measurement.guessed));
  if (measurement.faulted) {
    print_message("wavegrind: ", "the launch faults in simulation, so it was not run on the device");
    print(stderr, report::render_fault(*measurement.faulted, style_of(stderr)));
    return Status::failed;
  }
  if (!save_json(arguments.json, to_json(measurement))) print(stdout, render(measurement));
  return Status::done;
} catch (const hardware::OverrunError& error) {
  print_message("wavegrind: ", fmt::format("{}. `wavegrind profile` finds the line.", error.what()));
  return Status::failed;
}

}  // namespace

Command measure_command() {
  const auto arguments = std::make_shared<Arguments>();
  api::Request& request = arguments->request;
  return {
      "measure",
      "Time a kernel on a real OpenCL device",
      {{"Input",
        {{"FILE", "", "OpenCL C, a .sim file, or PTX or a binary that the driver takes",
          store(request.file)}}},
       timing_section(arguments->platform, Option::Count::required, arguments->timing),
       launch_section(request),
       build_section(request),
       {"Output", {json_option(arguments->json)}}},
      [arguments] { return run(*arguments); },
      "wavegrind measure scale.cl --on nvidia --global 65536 --local 256 --arg data=float:65536:random --arg "
      "factor=2.5"};
}

}  // namespace wavegrind::cli
