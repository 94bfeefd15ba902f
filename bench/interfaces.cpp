#include "bench/interfaces.h"

#include <functional>

#include "bench/inputs.h"
#include "bench/simulation.h"
#include "bench/table.h"
#include "device/catalog.h"
#include "toolchain/clang.h"

namespace wavegrind::bench {
namespace {

/// One input on one device.
struct Column {
  Input input;
  std::string device;
  std::string saved;  ///< Its profile.
  double floor = 0;   ///< The seconds of the compiler and the simulator.
};

Words compiler_command(const Column& column) {
  const std::string target = device::load_device(column.device).target;
  const Words common{toolchain::find_compiler(""), "-O3", "-gline-tables-only", column.input.file, "-o",
                     temporary_path("code")};
  if (target.starts_with("sm_"))
    return common + Words{"-target",          "nvptx64-nvidia-nvcl",
                          "-march=" + target, "-S",
                          "-Xclang",          "-mlink-builtin-bitcode",
                          "-Xclang",          "/usr/lib/clc/nvptx64--nvidiacl.bc"};
  return common + Words{"-target", "amdgcn-amd-amdhsa", "-mcpu=" + target,
                        "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"};
}

std::string fresh_path() {
  static u32 count = 0;
  return temporary_path(fmt::format("fresh-{}", count++));
}

void report_empty_launch(const Settings& settings) {
  const std::string threads = std::to_string(settings.host.threads);
  const auto microseconds = [](const Words& start, const char* platform) {
    return std::stod(run_command(start + Words{this_program, "--host", "empty", platform}));
  };
  const double ours = microseconds(
      {wavegrind_program, "run", "--device", settings.devices.front(), "--threads", threads, "--"},
      "wavegrind");
  const double pocl =
      microseconds({"/usr/bin/env", "-u", "OCL_ICD_VENDORS", "POCL_MAX_PTHREAD_COUNT=" + threads},
                   "Portable Computing Language");
  fmt::print("\nUnder `run`, an empty launch takes {} us, {} PoCL's {} us.\n", figure(ours),
             times(ours / pocl), figure(pocl));
}

}  // namespace

void report_interfaces(const Settings& settings) {
  const std::pair<const char*, Input> inputs[] = {{"Small", {stream_file(), 1 << 12}},
                                                  {"Long", {long_file(1000), 1 << 12}},
                                                  {"Large", {stream_file(), 1 << 24, 2}}};
  Row head{""};
  std::vector<Column> columns;
  for (const auto& [name, input] : inputs) {
    for (const std::string& device : settings.devices) {
      head.push_back(fmt::format("{}, {}", name, code(device)));
      columns.push_back({input, device, fresh_path()});
    }
  }
  print_head("Interfaces: time, and in brackets its ratio to the first two rows together", head);

  const auto seconds_of = [&](const auto& command) {
    return fastest_of(settings.runs, [&] { run_command(command()); }).wall;
  };
  Row compiler{"clang alone"}, simulator{"The simulator alone"};
  for (Column& column : columns) {
    const double compiling = seconds_of([&] { return compiler_command(column); });
    const double simulating =
        simulate({"k", column.input.file}, column.input.recipe(), column.device, settings.host, settings.runs)
            .seconds.wall;
    column.floor = compiling + simulating;
    compiler.push_back(milliseconds(compiling));
    simulator.push_back(milliseconds(simulating));
  }
  print_row(compiler);
  print_row(simulator);

  const auto command = [&](const char* name, const Column& column) {
    return column.input.command(name, column.device, settings);
  };
  const auto profile = [&](const Column& column) {
    return command("profile", column) + Words{"--local=256"};
  };
  const std::pair<const char*, std::function<Words(const Column&)>> interfaces[] = {
      {"`profile`, with an empty cache",
       [&](const Column& c) {
         return Words{"/usr/bin/env", "WAVEGRIND_CACHE_DIR=" + fresh_path()} + profile(c);
       }},
      {"`profile --json`", [&](const Column& c) { return profile(c) + Words{"--json", c.saved}; }},
      {"`report`", [&](const Column& c) { return Words{wavegrind_program, "report", c.saved}; }},
      {"`report --html`",
       [&](const Column& c) {
         return Words{wavegrind_program, "report", c.saved, "--html", temporary_path("page.html")};
       }},
      {"`diff` of two kernels",
       [&](const Column& c) { return command("diff", c) + Words{"--local=256", c.input.file}; }},
      {"`tune` of three group sizes",
       [&](const Column& c) {
         return command("tune", c) + Words{"--sweep=local=64,128,256", "--journal", fresh_path()};
       }},
      {"`run`", [&](const Column& c) { return c.input.under_run(c.device, settings); }},
      {"The library", [&](const Column& c) { return c.input.with_library(c.device, settings); }}};
  // The cache has the simulator's builds, but not yet those of the fixes and the driver.
  for (Column column : columns) {
    column.input.items = 1 << 12;
    run_command(profile(column));
    run_command(column.input.under_run(column.device, settings));
  }
  for (const auto& [name, words] : interfaces) {
    Row row{name};
    for (const Column& column : columns) {
      const double seconds = seconds_of([&] { return words(column); });
      row.push_back(fmt::format("{} ({})", milliseconds(seconds), times(seconds / column.floor)));
    }
    print_row(row);
  }
  report_empty_launch(settings);
}

}  // namespace wavegrind::bench
