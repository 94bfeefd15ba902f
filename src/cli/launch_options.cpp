#include "cli/launch_options.h"

#include <fmt/core.h>

#include "api/arguments/scalar.h"
#include "api/what_if.h"
#include "cli/terminal.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

using Count = Option::Count;

constexpr u64 max_threads = 1024;

auto store_sizes(const char* option, std::vector<u32>& sizes) {
  return [option, &sizes](const std::string& text) { sizes = api::parse_sizes(option, text); };
}

/// A list of settings may run on into the name of the input file.
auto append_setting(const char* option, std::vector<api::Setting>& settings, std::string& file) {
  return [option, &settings, &file](const std::string& text) {
    if (file.empty() && !settings.empty() && !text.contains('=')) {
      file = text;
    } else {
      settings.push_back(api::parse_setting(option, text));
    }
  };
}

}  // namespace

u64 parse_number(std::string_view option, std::string_view text, u64 least, u64 most) {
  const std::optional<u64> number = api::read_count(text);
  if (number && *number >= least && *number <= most) return *number;
  throw InputError(fmt::format("{} takes a whole number from {}{}, not '{}'", option, least,
                               most > ~u32{0} / 2 ? "" : fmt::format(" to {}", most), text));
}

Option device_option(std::vector<std::string>& devices) {
  const auto take = [&devices](const std::string& list) {
    for (const std::string_view name : split(list, ',')) devices.emplace_back(trim(name));
  };
  return {"-d,--device", "D[,D...]", "Names from `wavegrind devices`, or .toml files", take, Count::repeated};
}

Option set_option(std::function<void(const std::string&)> take) {
  return {"--set", "KEY=VALUE",
          "What if: a figure of `wavegrind devices NAME`, vgprs=N (or registers=N),\nsgprs=N, or cache=l1|l2 "
          "for loads that always hit there",
          std::move(take), Count::repeated};
}

Option set_option(std::vector<device::Override>& overrides) {
  return set_option(
      [&overrides](const std::string& text) { overrides.push_back(api::parse_override(text)); });
}

Section launch_section(api::Request& request) {
  api::LaunchOptions& launch = request.launch;
  request.fallback_device = environment("WAVEGRIND_DEVICE");
  return {"Launch (whatever is left out is guessed)",
          {{"-k,--kernel", "NAME", "The kernel, if the file has several", store(request.kernel)},
           device_option(request.devices),
           {"--global", "X[,Y[,Z]]", "Work-items in all", store_sizes("--global", launch.global)},
           {"--grid", "X[,Y[,Z]]", "Work-groups in all, as HIP and CUDA count",
            store_sizes("--grid", launch.groups)},
           {"--local,--block", "X[,Y[,Z]]", "Work-items in a group", store_sizes("--local", launch.local)},
           {"--offset", "X[,Y[,Z]]", "The first work-item's global id",
            [&launch](const std::string& text) { launch.offset = api::parse_offset("--offset", text); }},
           {"--arg", "NAME=VALUE",
            "NAME is a name, or a position from 0. VALUE is a number, numbers with commas,\n"
            "TYPE:COUNT[:zero|range|random|NUMBER], a size such as 1MiB, @data.npy,\n@raw.bin or local:BYTES",
            append_setting("--arg", launch.arguments, request.file), Count::list},
           {"--save", "NAME=FILE.npy", "Run everything, then write a buffer to a file",
            append_setting("--save", request.saves, request.file), Count::list}}};
}

Section build_section(api::Request& request) {
  api::BuildOptions& build = request.build;
  const auto add_options = [&build](const std::string& text) { build.build_options += text + ' '; };
  return {"Build",
          {{"-D", "NAME[=VALUE]", "Define a macro", append_to(build.defines), Count::repeated},
           {"-I", "DIR", "Seek headers in a folder", append_to(build.include_directories), Count::repeated},
           {"--build-options", "TEXT", "Options for the compiler, as for clBuildProgram", add_options,
            Count::repeated},
           {"--compiler", "CLANG", "The clang that decides the code", store(build.compiler)},
           {"--device-libs", "DIR", "The folder of ROCm's device libraries", store(build.device_libraries)}}};
}

Section simulation_section(api::Request& request) {
  return {
      "Simulation",
      {{"--full", "", "Run every work-group, however long it takes", turn_on(request.limits.full)},
       set_option(request.overrides),
       {"--max-instructions", "N", "Stop a work-group after this much work; 0 sets no limit",
        [&request](const std::string& text) {
          request.limits.max_group_work = parse_number("--max-instructions", text, 0, ~u64{0});
        }},
       {"--budget", "N", "Sample a launch of more work than this (by default about ten seconds')",
        [&request](const std::string& text) {
          request.limits.budget = parse_number("--budget", text, 1, u64{1} << 60);
        }},
       {"--threads", "N", "Host threads; by default one for each core",
        [&request](const std::string& text) {
          request.host.threads = parse_number("--threads", text, 1, max_threads);
        }},
       {"--simd", "baseline|avx2|avx512", "Host vector instructions; by default the widest",
        [&request](const std::string& text) { request.host.simd = parse_simd(lower_case(text)); },
        Count::once, "WAVEGRIND_SIMD"},
       {"--native", "WHEN", "Compile the kernel's arithmetic for the host: auto, always or never",
        [&request](const std::string& text) { request.host.native = api::parse_native(lower_case(text)); },
        Count::once, "WAVEGRIND_NATIVE"}}};
}

}  // namespace wavegrind::cli
