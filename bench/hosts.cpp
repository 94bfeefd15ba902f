#include "bench/hosts.h"

#include <fmt/core.h>
#include <wavegrind/wavegrind.h>

#include "api/arguments/launch_data.h"
#include "hardware/run.h"

namespace wavegrind::bench {
namespace {

void time_empty_launch(const std::string& platform) {
  const auto program = hardware::Program::from_source(hardware::Device(platform), "kernel void empty() {}");
  fmt::print("{}\n", hardware::measure(program, "empty", {}, {.runs = 20'000, .host_clock = true}).median);
}

void use_opencl(const Input& input, u32 launches) {
  const auto program =
      hardware::Program::from_source(hardware::Device("wavegrind"), toolchain::read_source(input.file).text);
  const api::LaunchData data(input.recipe());
  for (u32 i = 0; i < launches; ++i) hardware::run(program, "k", data.launch());
}

void use_library(const Input& input, const std::string& device, u32 threads) {
  Launch launch(input.file);
  launch.device(device).threads(threads).global(input.items).local(256).arg("trips", input.trips);
  launch.arg("in", fmt::format("uint:{}:random", input.items));
  fmt::print("{}\n",
             launch.arg("out", fmt::format("uint:{}:zero", input.items)).run().total()["instructions"]);
}

}  // namespace

void act_as_host(const Words& words, const Settings& settings) {
  if (words.at(0) == "empty") return time_empty_launch(words.at(1));
  const auto number = [&](size_t i) { return static_cast<u32>(std::stoul(words.at(i))); };
  const Input input{words.at(1), number(2), number(3)};
  if (words[0] == "opencl") return use_opencl(input, number(4));
  use_library(input, words.at(4), settings.host.threads);
}

}  // namespace wavegrind::bench
