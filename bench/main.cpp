#include <fmt/core.h>
#include <tbb/info.h>

#include <CLI/CLI.hpp>

#include "bench/growth.h"
#include "bench/hosts.h"
#include "bench/interfaces.h"
#include "bench/throughput.h"

using namespace wavegrind;
using namespace wavegrind::bench;

namespace {

/// Parts and kernels, by name.
struct Choice {
  Words names;

  bool has(const std::string& name) const { return std::ranges::count(names, name) != 0; }

  std::vector<Workload> among(const std::string& part, std::vector<Workload> workloads) const {
    if (!has(part)) std::erase_if(workloads, [&](const Workload& each) { return !has(each.name); });
    return workloads;
  }
};

Words all_names() {
  Words names{"kernels", "untuned", "long", "interfaces", "memory", "scaling"};
  for (const auto list : {main_workloads, untuned_workloads, long_workloads}) {
    for (const Workload& workload : list()) names.push_back(workload.name);
  }
  return names;
}

/// Returns whether memory and time stay within their bounds.
bool report(const Choice& choice, const Settings& settings) {
  setenv("WAVEGRIND_CACHE_DIR", temporary_path("cache").c_str(), 1);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  fmt::print("{} threads, the fastest of up to {} runs\n", settings.host.threads, settings.runs);
  report_throughput("Kernels", choice.among("kernels", main_workloads()), settings);
  report_throughput("Untuned kernels", choice.among("untuned", untuned_workloads()), settings);
  report_long_runs(choice.among("long", long_workloads()), settings);
  if (choice.has("interfaces")) report_interfaces(settings);
  const bool fits = !choice.has("memory") || report_memory(settings);
  const bool scales = !choice.has("scaling") || report_scaling(settings);
  return fits && scales;
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings{.host = {static_cast<u32>(tbb::info::default_concurrency())}};
  Choice choice;
  Words host;
  CLI::App app(
      "Times wavegrind beside Oclgrind, PoCL, host SIMD and clang, and checks that the outputs agree.");
  app.add_option("parts", choice.names, "Parts or kernels; by default all but `long`")
      ->check(CLI::IsMember(all_names()));
  app.add_option("--device", settings.devices,
                 "The GPUs to simulate; by default one each for wave64, wave32 and PTX")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--threads", settings.host.threads, "For every side")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  app.add_option("--runs", settings.runs, "The fastest counts")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_option_function<std::string>(
      "--simd", [&](const std::string& name) { settings.host.simd = parse_simd(name); },
      "The simulator's, for the kernels: baseline, avx2 or avx512");
  app.add_option_function<std::string>(
      "--native", [&](const std::string& name) { settings.host.native = api::parse_native(name); },
      "When the simulator compiles their arithmetic: auto, always or never");
  app.add_flag("--alone", settings.alone,
               "Run kernels in nothing but the simulator, on one device, for profiling it");
  app.add_option("--host", host)->group("");
  CLI11_PARSE(app, argc, argv);
  if (!host.empty()) {
    act_as_host(host, settings);
    return 0;
  }
  if (settings.devices.empty())
    settings.devices = settings.alone ? Words{"r9-fury-x"} : Words{"r9-fury-x", "rx7900xtx", "h100"};
  if (choice.names.empty())
    choice.names =
        settings.alone ? Words{"kernels"} : Words{"kernels", "untuned", "interfaces", "memory", "scaling"};
  return report(choice, settings) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "\nwavegrind_bench: %s\n", error.what());
  return 1;
}
