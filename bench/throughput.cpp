#include "bench/throughput.h"

#include <cmath>
#include <utility>

#include "bench/host_hash.h"
#include "bench/peers.h"
#include "bench/simulation.h"
#include "bench/table.h"
#include "hardware/run.h"

namespace wavegrind::bench {
namespace {

/// A launch, as a peer left it.
struct Reference {
  std::string_view peer;
  api::Recipe recipe;
  api::LaunchData data{recipe};
  double seconds = 0;
};

/// Our speed over Oclgrind's.
struct Speed {
  double large = 1;
  double small = 1;
};

struct Figures {
  std::vector<Speed> speeds;  ///< On each device. The rest are of the first.
  double over_pocl = 1;
  double over_one_thread = 1;
  double nanoseconds = 1;  ///< Of the CPU, for a wave's instruction.
};

double nanoseconds_each(const Simulated& ours) {
  return ours.seconds.processor * 1e9 / static_cast<double>(ours.instructions);
}

/// Throws unless the output is the peer's.
Simulated simulate_like(const Reference& reference, const Workload& workload, const std::string& device,
                        const api::HostOptions& host, u32 runs) {
  Simulated ours = simulate(workload.kernel, reference.recipe, device, host, runs);
  check_same_output(reference.recipe, ours.data, reference.data, reference.peer);
  return ours;
}

std::string beside_host_simd(const Reference& pocl, double seconds, const Settings& settings) {
  const api::LaunchData host(pocl.recipe);
  const std::span<std::byte> bytes = std::get<api::BufferArgument>(host.launch().arguments[0]).bytes;
  const double simd = time_host_hash({reinterpret_cast<u32*>(bytes.data()), bytes.size() / sizeof(u32)},
                                     hash_rounds, settings.host.threads, settings.runs);
  check_same_output(pocl.recipe, host, pocl.data, pocl.peer);
  return fmt::format("\n`hash` takes {} the {} of the same code as host SIMD.\n", times(seconds / simd),
                     milliseconds(simd));
}

Figures compare(const Workload& workload, const Settings& settings, std::string& notes) {
  const Peers& peers = open_peers(settings.host.threads);
  const u32 few =
      std::min<u64>(workload.items, workload.oclgrind_items * divide_up(settings.host.threads, 2));
  Reference small{"Oclgrind", workload.recipe(few)}, large{"PoCL", workload.recipe(workload.items)};
  small.seconds = hardware::run(peers.oclgrind, workload.kernel.name, small.data.launch()) / 1e6;
  large.seconds =
      hardware::measure(peers.pocl, workload.kernel.name, large.data.launch(), {.runs = settings.runs})
          .fastest /
      1e6;

  Figures figures;
  for (const std::string& device : settings.devices) {
    const Simulated ours = simulate_like(large, workload, device, settings.host, settings.runs);
    const double seconds = ours.seconds.wall;
    figures.speeds.push_back(
        {small.seconds * workload.items / few / seconds,
         small.seconds / simulate_like(small, workload, device, settings.host, settings.runs).seconds.wall});
    if (figures.speeds.size() > 1) continue;
    figures.over_pocl = seconds / large.seconds;
    figures.nanoseconds = nanoseconds_each(ours);
    api::HostOptions single = settings.host;
    if (std::exchange(single.threads, 1) > 1)
      figures.over_one_thread =
          simulate_like(large, workload, device, single, settings.runs).seconds.wall / seconds;
    if (workload.name == "hash") notes = beside_host_simd(large, seconds, settings);
  }
  return figures;
}

Figures geometric_means(std::span<const Figures> rows) {
  Figures means{std::vector<Speed>(rows.front().speeds.size())};
  const auto add = [&](double& mean, double value) {
    mean *= std::pow(value, 1.0 / static_cast<double>(rows.size()));
  };
  for (const Figures& row : rows) {
    for (size_t i = 0; i < row.speeds.size(); ++i) {
      add(means.speeds[i].large, row.speeds[i].large);
      add(means.speeds[i].small, row.speeds[i].small);
    }
    for (const auto field : {&Figures::over_pocl, &Figures::over_one_thread, &Figures::nanoseconds})
      add(means.*field, row.*field);
  }
  return means;
}

void print_figures(const std::string& name, const Figures& figures) {
  Row row{name};
  for (const Speed& speed : figures.speeds)
    row.push_back(fmt::format("{} ({})", times(speed.large), times(speed.small)));
  row.insert(row.end(),
             {times(figures.over_pocl), times(figures.over_one_thread), figure(figures.nanoseconds)});
  print_row(row);
}

void report_alone(std::string_view title, std::span<const Workload> workloads, const Settings& settings) {
  print_head(title, {"Kernel", "Device", "Wave instructions", "Time", "CPU ns an instruction"});
  for (const Workload& workload : workloads) {
    for (const std::string& device : settings.devices) {
      const Simulated ours =
          simulate(workload.kernel, workload.recipe(workload.items), device, settings.host, settings.runs);
      print_row({code(workload.name), code(device),
                 figure(static_cast<double>(ours.instructions) / 1e6) + 'M', milliseconds(ours.seconds.wall),
                 figure(nanoseconds_each(ours))});
    }
  }
}

}  // namespace

void report_throughput(std::string_view title, std::span<const Workload> workloads,
                       const Settings& settings) {
  if (workloads.empty()) return;
  if (settings.alone) return report_alone(title, workloads, settings);
  Row head{"Kernel"};
  for (const std::string& device : settings.devices) head.push_back(code(device));
  head.insert(head.end(), {"Time over PoCL", fmt::format("{} threads over one", settings.host.threads),
                           "CPU ns an instruction"});
  print_head(fmt::format("{}: speed over Oclgrind, with the small launch in brackets", title), head);
  std::vector<Figures> rows;
  std::string notes;
  for (const Workload& workload : workloads)
    print_figures(code(workload.name), rows.emplace_back(compare(workload, settings, notes)));
  print_figures("Geometric mean", geometric_means(rows));
  fmt::print("{}", notes);
}

void report_long_runs(std::span<const Workload> workloads, const Settings& settings) {
  if (workloads.empty()) return;
  if (settings.alone) return report_alone("Long runs", workloads, settings);
  Row head{"Kernel", "PoCL"};
  for (const std::string& device : settings.devices) head.push_back(code(device));
  print_head("Long runs: time over PoCL's, from one run of each", head);
  for (const Workload& workload : workloads) {
    const Kernel& kernel = workload.kernel;
    const auto program = hardware::Program::from_file(open_peers(settings.host.threads).pocl.device(),
                                                      kernel.file, {.defines = kernel.defines});
    Reference pocl{"PoCL", workload.recipe(workload.items)};
    pocl.seconds = hardware::run(program, kernel.name, pocl.data.launch()) / 1e6;
    Row row{code(workload.name), figure(pocl.seconds) + " s"};
    for (const std::string& device : settings.devices)
      row.push_back(
          times(simulate_like(pocl, workload, device, settings.host, 1).seconds.wall / pocl.seconds));
    print_row(row);
  }
}

}  // namespace wavegrind::bench
