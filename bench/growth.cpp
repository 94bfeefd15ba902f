#include "bench/growth.h"

#include <algorithm>
#include <functional>

#include "api/arguments/launch_data.h"
#include "api/arguments/npy.h"
#include "bench/inputs.h"
#include "bench/stopwatch.h"
#include "bench/table.h"
#include "profile/json.h"
#include "support/files.h"

namespace wavegrind::bench {
namespace {

constexpr double most_megabytes = 300;
constexpr double most_slowdown = 11;

using Command = std::function<Words(const Input&, const std::string& device)>;

Command profile_with(const Settings& settings, const Words& options = {}) {
  return [&settings, options](const Input& input, const std::string& device) {
    return input.command("profile", device, settings) + Words{"--local=256"} + options;
  };
}

double own_bytes(const profile::Launch& launch) {
  const profile::DeviceFacts& facts = launch.device_facts;
  const profile::Resources& resources = launch.resources;
  const double waves = std::min<double>(
      launch.waves, launch.occupancy.possible * facts.compute_units * facts.simds * facts.wave_slots);
  double bytes = waves * facts.wave_size *
                 (4.0 * resources.vgprs + resources.scratch_bytes +
                  1.0 * resources.lds_bytes / volume(launch.grid.local));
  for (const profile::Buffer& buffer : launch.buffers) bytes += static_cast<double>(buffer.bytes);
  return bytes;
}

double peak_bytes(const Words& command) {
  const std::string path = temporary_path("peak");
  run_command(Words{"/usr/bin/time", "--format=%M", "--output", path} + command);
  return 1024 * std::stod(read_file(path, 100));
}

std::string checked(const std::string& text, bool holds, bool& all_hold) {
  all_hold &= holds;
  return holds ? text : text + ", MISSED";
}

Row head_for(std::span<const std::string> devices) {
  Row head{""};
  for (const std::string& device : devices) head.push_back(code(device));
  return head;
}

}  // namespace

bool report_memory(const Settings& settings) {
  Words devices = settings.devices;
  if (std::ranges::count(devices, "mi300x") == 0) devices.emplace_back("mi300x");
  print_head(fmt::format("Peak memory beyond the kernel's own, in MB: at most {}", most_megabytes),
             head_for(devices));

  const Input large{stream_file(), 1 << 26};
  const std::string data = temporary_path("in.npy"), saved = temporary_path("memory.json");
  const api::Recipe recipe = large.recipe();
  api::write_npy(data, *recipe.arguments[1].buffer(), api::LaunchData(recipe).buffer(1));
  const auto from_file = [&](const Input& input, const std::string& device) {
    Words words = profile_with(settings, {"--save=out=" + temporary_path("out.npy")})(input, device);
    *std::ranges::find_if(words, [](const std::string& word) { return word.starts_with("--arg=in="); }) =
        "--arg=in=@" + data;
    return words;
  };
  struct Case {
    const char* name;
    Input input;
    Command command;  ///< If it is not `profile` alone.
  };
  const Case cases[] = {
      {"A stream of 512 MiB", large},
      {"The same from a file, with `--save`", large, from_file},
      {"The same through the library", large,
       [&](const Input& input, const std::string& device) { return input.with_library(device, settings); }},
      {"Random reads", {gather_file(), 1 << 20, 16}},
      {"Scratch", {scratch_file(), 1 << 20, 4}},
      {"1,000 lines", {long_file(1000), 1 << 17}}};
  bool holds = true;
  std::vector<double> own(devices.size());
  for (const auto& [name, input, command] : cases) {
    Row row{name};
    for (size_t i = 0; i < devices.size(); ++i) {
      const Command plain = profile_with(settings, {"--json", saved});
      // The compiler is a process of its own, so a small launch fills the cache first.
      if (!command) run_command(plain({input.file, 256, 1}, devices[i]));
      const double peak = peak_bytes((command ? command : plain)(input, devices[i]));
      if (!command)
        own[i] = own_bytes(profile::from_json(read_file(saved, u64{1} << 30), saved).launches.front());
      const double excess = (peak - own[i]) / 1e6;
      row.push_back(checked(fmt::format("{:.0f}", excess), excess <= most_megabytes, holds));
    }
    print_row(row);
  }
  return holds;
}

bool report_scaling(const Settings& settings) {
  print_head(fmt::format("Time of ten times the work: at most {}x", most_slowdown),
             head_for(settings.devices));
  const Command profile = profile_with(settings);
  const Command page = profile_with(settings, {"--no-fixes", "--html", temporary_path("page.html")});
  for (const std::string& device : settings.devices)
    run_command(profile({long_file(1000), 256}, device) + Words{"--no-fixes"});
  const std::pair<const char*, std::function<Words(u32 scale, const std::string& device)>> cases[] = {
      {"Work-groups",
       [&](u32 scale, const std::string& device) {
         return profile({stream_file(), scale << 21, 8}, device);
       }},
      {"Trips of a loop of random reads",
       [&](u32 scale, const std::string& device) {
         return profile({gather_file(), 1 << 18, 16 * scale}, device);
       }},
      {"Lines of source, compiled already",
       [&](u32 scale, const std::string& device) { return page({long_file(100 * scale), 1 << 12}, device); }},
      {"Launches under `run`", [&](u32 scale, const std::string& device) {
         return Input{stream_file(), 1 << 12}.under_run(device, settings, 500 * scale);
       }}};
  bool holds = true;
  for (const auto& [name, command] : cases) {
    Row row{name};
    for (const std::string& device : settings.devices) {
      const auto seconds = [&](u32 scale) {
        return fastest_of(settings.runs, [&] { run_command(command(scale, device)); }).wall;
      };
      run_command(command(1, device));  // Fills the cache of builds.
      const double ratio = seconds(10) / seconds(1);
      row.push_back(checked(times(ratio), ratio <= most_slowdown, holds));
    }
    print_row(row);
  }
  return holds;
}

}  // namespace wavegrind::bench
