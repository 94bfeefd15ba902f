#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "advice/advice.h"
#include "api/analysis/analysis.h"
#include "api/arguments/npy.h"
#include "api/arguments/options.h"
#include "api/expression.h"
#include "api/guessing/draft.h"
#include "api/pattern.h"
#include "api/sim_file.h"
#include "api/what_if.h"
#include "profile/comparison.h"
#include "profile/json.h"
#include "profile/patch.h"
#include "report/assembly.h"
#include "report/devices.h"
#include "report/diff.h"
#include "report/histogram.h"
#include "report/html/html.h"
#include "report/pattern.h"
#include "report/sarif.h"
#include "report/terminal.h"
#include "support/files.h"
#include "support/text.h"
#include "target.h"
#include "toolchain/amdgpu.h"

namespace wavegrind::fuzz {
namespace {

// Inputs may rightly ask for gigabytes and minutes. Those are parsed, but not carried out.
constexpr u64 max_data_bytes = 4 << 20;
constexpr u64 max_group_work = 30'000;

/// For steps that are too slow for every input. The choice repeats when the input does.
bool one_in(u64 count, std::string_view input) { return digest(input) % count == 0; }

void attempt(const auto& step) try { step(); } catch (const InputError&) {
  return;
}

void show(const std::string& text) {
  if (text.find_first_of("\x1b\r\b") != std::string::npos)
    throw std::logic_error("a control character reached the terminal");
}

bool is_small(const api::Recipe& recipe) {
  return std::ranges::all_of(recipe.arguments, [](const api::ArgumentRecipe& argument) {
    return argument.buffer() == nullptr || argument.buffer()->bytes <= max_data_bytes;
  });
}

void show_everything(const profile::Profile& profile) {
  show(report::render_report(profile, {}));
  show(report::render_assembly(profile, {.columns = 60}));
  show(report::render_histogram(profile));
  report::render_html(profile);
  report::render_sarif(profile, {}, "");
  attempt([&] { profile::combined_patch(profile); });
  for (const profile::Launch& launch : profile.launches) {
    if (launch.instructions.empty()) continue;
    const auto& busiest = *std::ranges::max_element(launch.instructions, {},
                                                    [](const auto& one) { return one.accesses.size(); });
    attempt([&] { show(report::render_assembly(profile, {}, launch.stacks[busiest.stack][0].line)); });
  }
}

void run_binary(const api::Build& build) {
  const profile::Profile profile = run_module(build, device_for(build.module->target));
  if (!one_in(16, build.binary)) return;
  show_everything(profile);
  try {
    profile::from_json(profile::to_json(profile), "saved.json");
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

void feed_assembly(std::string_view input) {
  constexpr std::array targets{"gfx601", "gfx803", "gfx942", "gfx1030", "gfx1100", "gfx1201"};
  const std::string target = targets[input.size() % targets.size()];
  toolchain::assembly_target(input);
  // The assembler is another program, and takes a hundred times as long as the text's preparation. It would
  // also read any file and fill any amount of memory that the text asks for.
  const std::string lower = lower_case(input);
  const bool is_tame = std::ranges::none_of(
      words("inc .rep .fill .zero .skip .space .org align .comm .ds .dc .nops .file", " "),
      [&](std::string_view word) { return lower.contains(word); });
  const api::BuildOptions options{.compiler = is_tame && one_in(128, input) ? "" : "./no-compiler"};
  run_binary(api::build_source({"k.s", std::string(input)}, target, options, api::Language::assembly));
}

void feed_ptx(std::string_view input) {
  constexpr std::array targets{"sm_20", "sm_80", "sm_90"};
  run_binary(api::load_binary(input, targets[input.size() % targets.size()]));
}

void feed_code_object(std::string_view input) { run_binary(api::load_binary(input)); }

const loader::Kernel& kernel_with_every_argument() {
  static const api::Build build = api::build_source({"every.cl", R"(
typedef struct { int a; float b; long c; } Record;
kernel void k(global float* in, global int4* out, local int* tile, int n, float3 v, Record r, constant half* h,
              global Record* records, uchar c, double d, image2d_t picture, image3d_t volume,
              image1d_array_t rows, sampler_t s) {})"},
                                                    "gfx803");
  return build.module->kernels[0];
}

void feed_sim(std::string_view input) {
  const api::SimFile sim = api::parse_sim(clean_text(input, "k.sim"), "k.sim");
  if (std::ranges::any_of(sim.arguments,
                          [](const auto& one) { return one.size > max_data_bytes && !one.range.empty(); }))
    return;
  loader::Kernel kernel = kernel_with_every_argument();
  kernel.arguments.resize(std::min(kernel.arguments.size(), sim.arguments.size()));
  const api::LaunchOptions options = api::launch_options(sim, kernel);
  api::Recipe recipe{api::make_grid(options.global, options.local)};
  for (const auto& argument : api::parse_arguments(kernel, options.arguments))
    recipe.arguments.push_back(argument.value());
  if (is_small(recipe)) api::format_dumps(sim, recipe, api::LaunchData(recipe));
}

void try_value(const loader::Kernel& kernel, size_t position, std::string_view text) {
  const api::Recipe recipe{.arguments = {api::parse_argument(kernel, position, text)}};
  if (recipe.arguments[0].buffer() == nullptr || recipe.arguments[0].buffer()->bytes > 1 << 14) return;
  api::format_npy(*recipe.arguments[0].buffer(), api::LaunchData(recipe).buffer(0));
}

void feed_arguments(std::string_view input) {
  const std::string_view text = input.substr(0, input.find(data_marker));
  if (text.contains('@')) {
    if (text.contains('/')) return;  // Only this folder's files are read.
    write_file("data.npy", input.substr(std::min(input.size(), text.size() + data_marker.size())));
  }
  const loader::Kernel& kernel = kernel_with_every_argument();
  // An exception takes most of the time, so each input is tried on a few of the arguments.
  for (size_t position = digest(input) % 3; position < kernel.arguments.size(); position += 3)
    attempt([&] { try_value(kernel, position, text); });
  attempt([&] { try_value({.declares_arguments = false}, 0, text); });
  attempt([&] { api::parse_arguments(kernel, std::array{api::parse_setting("--arg", text)}); });
  attempt([&] { api::make_grid(api::parse_sizes("--global", text), {}); });
  attempt([&] { api::parse_offset("--offset", text); });
  attempt([&] { api::parse_override(text); });
  attempt([&] { toolchain::user_arguments({.build_options = std::string(text)}); });
}

void try_pattern(std::string_view expression, const std::string& device, u64 choice) {
  constexpr std::array<u32, 6> widths{1, 2, 4, 8, 12, 16};
  const api::PatternRequest request{.expression = std::string(expression),
                                    .space = choice % 2 == 0 ? profile::Space::local : profile::Space::global,
                                    .bytes = widths[choice / 2 % widths.size()],
                                    .store = choice / 12 % 2 == 0,
                                    .devices = {device}};
  const std::vector<profile::PatternResult> results = api::try_pattern(request);
  show(report::render_pattern(expression, results, {}));
  profile::to_json(results);
}

void feed_pattern(std::string_view input) {
  constexpr std::array devices{"hd5870",   "hd7970", "r9-fury-x", "mi300x",
                               "rx9070xt", "gtx285", "gtx570",    "h100"};
  for (const u32 lane : {0, 1, 63}) api::evaluate_index(input, lane);
  const u64 choice = digest(input) >> 8;
  if (one_in(8, input)) try_pattern(input, devices[choice % devices.size()], choice / devices.size());
}

void feed_profile(std::string_view input) {
  const profile::Profile profile = profile::from_json(clean_text(input, "saved.json"), "saved.json");
  show_everything(profile);
  profile::to_json(profile);
  if (profile.launches.empty()) return;
  const std::vector comparisons{profile::compare(profile.launches.front(), profile.launches.back())};
  show(report::render_diff(comparisons, {}));
  if (one_in(4, input)) report::render_html(comparisons);
}

void feed_device(std::string_view input) {
  write_file("my.toml", input);
  const device::Device device = device::load_device("my.toml", {}, device::Use::pattern);
  show(report::render_device_sheet(device, {}));
  if (device.pattern_only || one_in(4, input))
    attempt([&] { try_pattern("lane * 3", "my.toml", digest(input) >> 8); });
  static const std::vector built_in = device::built_in_devices(device::Use::pattern);
  if (device.pattern_only || std::ranges::count(built_in, device.target, &device::Device::target) == 0)
    return;
  static std::map<std::string, api::Build> builds;
  if (!builds.contains(device.target))
    builds[device.target] = api::build_source({"mixed.cl", R"(
kernel void mixed(global const float* in, constant int* steps, global float* out, global int* sum) {
  local float tile[1024];
  int i = get_global_id(0), own = get_local_id(0);
  tile[own * 8] = in[i] + in[own % 4 * 32];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (own & 1) atomic_add(sum, steps[get_group_id(0)]);
  out[i] = native_sqrt(tile[(own ^ 1) * 8]);
})"},
                                              device.target);
  const profile::Profile profile = run_module(builds[device.target], device);
  if (one_in(8, input)) show_everything(profile);
}

}  // namespace

const device::Device& device_for(const std::string& target) {
  static std::map<std::string, device::Device> devices;
  if (!devices.contains(target)) devices[target] = device::load_device(target);
  return devices[target];
}

profile::Profile run_module(const api::Build& build, const device::Device& device) {
  const loader::Module& module = *build.module;
  profile::Profile profile;
  if (module.kernels.empty() || module.image.size() > max_data_bytes) return profile;
  const u64 choice = digest(build.binary);
  const loader::Kernel& kernel = module.kernels[choice % module.kernels.size()];
  api::Simulator simulator(build.module, kernel, device, {.threads = 1});
  const api::Drafter drafter(module, kernel, {.groups = {2}});
  api::Choices choices{
      .local = kernel.required_group_size.value_or(Dim3{std::min(kernel.max_group_size, 96U), 1, 1})};
  choices.arguments.resize(drafter.slots().size(), {.bytes = 1 << 14});
  const api::Recipe recipe = drafter.draft(choices).recipe;
  if (!is_small(recipe)) return profile;
  const api::RunOptions options{.compute_units = 1, .max_group_work = max_group_work};
  profile::Launch& launch =
      profile.launches.emplace_back(simulator.run(api::LaunchData(recipe).launch(), options).profile);
  launch.analysis = api::analyse(device, launch);
  launch.advice = advice::advise(device, launch);
  show(report::render_report(profile, {}));
  return profile;
}

const std::vector<Target>& targets() {
  static const std::vector<Target> all{
      {"assembly", feed_assembly, assembly_seeds, {"src/toolchain", "tests/isa"}, 8 << 10},
      {"ptx", feed_ptx, ptx_seeds, {"src/loader/ptx", "src/isa/ptx"}, 16 << 10},
      {"sim", feed_sim, sim_seeds, {"src/api/sim_file.cpp", "src/api/arguments/scalar.cpp"}, 2 << 10},
      {"arguments", feed_arguments, argument_seeds, {"src/api/arguments", "src/engine/image"}, 1 << 10},
      {"pattern", feed_pattern, pattern_seeds, {"src/api/expression.cpp"}, 5 << 10},
      {"profile", feed_profile, profile_seeds, {"src/profile"}, 48 << 10},
      {"device", feed_device, device_seeds, {"src/device"}, 4 << 10},
      {"code-object", feed_code_object, code_object_seeds, {"src/loader"}, 40 << 10, Format::code_object}};
  return all;
}

}  // namespace wavegrind::fuzz
