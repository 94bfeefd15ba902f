// Every case runs on every device, and must leave in its buffers what PoCL leaves there.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>

#include "api/arguments/value.h"
#include "api/build.h"
#include "api/simulator.h"
#include "device/catalog.h"
#include "hardware/run.h"
#include "hardware/signature.h"
#include "kernels/cases.h"
#include "kernels/data.h"

namespace wavegrind::kernel_tests {
namespace {

struct Target {
  std::string device;
  bool flushes_denormals = false;
  bool wave64 = false;  ///< On RDNA, and then in CU mode.
};

const Target targets[] = {{"gfx600", true},
                          {"gfx601", true},
                          {"gfx803", true},
                          {"gfx906"},
                          {"gfx90a"},
                          {"gfx942"},
                          {"gfx1030"},
                          {"gfx1100"},
                          {"gfx1201"},
                          {"gfx1030", false, true},
                          {"gfx1100", false, true},
                          {"gfx1201", false, true},
                          {"h100"}};

std::string path_of(const Case& test) { return SOURCE_DIR "/tests/kernels/" + test.file + ".cl"; }
std::string name_of(const Case& test) {
  return test.kernel + (test.variant.empty() ? "" : "_" + test.variant);
}

template <class Value>
const Value& once(std::map<std::string, Value>& values, const std::string& key, auto make) {
  const auto found = values.find(key);
  return found != values.end() ? found->second : values.emplace(key, make()).first->second;
}

std::vector<Buffer> make_buffers(const loader::Kernel& kernel) {
  std::vector<Buffer> buffers;
  for (const loader::Argument& argument : kernel.arguments) {
    if (api::is_buffer(argument))
      buffers.push_back(seeded_buffer(api::parse_type(argument.type).value().scalar, buffers.size()));
  }
  return buffers;
}

api::Launch make_launch(const Case& test, const loader::Kernel& kernel, std::vector<Buffer>& buffers) {
  api::Launch launch{test.grid};
  size_t next_buffer = 0;
  size_t next_other = 0;
  for (const loader::Argument& argument : kernel.arguments) {
    launch.arguments.push_back(api::is_buffer(argument) ? api::BufferArgument{buffers[next_buffer++].bytes}
                                                        : test.others.at(next_other++));
  }
  return launch;
}

const hardware::Program& pocl_program(const Case& test) {
  // Vectorising a group's loop would double PoCL's time to compile.
  setenv("POCL_WORK_GROUP_METHOD", "loops", 0);
  static const hardware::Device pocl("Portable Computing Language");
  static std::map<std::string, hardware::Program> programs;
  return once(programs, test.file, [&] {
    return hardware::Program::from_file(pocl, path_of(test),
                                        {.build_options = "-w " + build_options(test.file)});
  });
}

/// The description of the kernel comes from PoCL as well, so that nothing of ours shapes what is expected.
struct Reference {
  loader::Kernel kernel;
  std::vector<Buffer> buffers;
};

const Reference& reference(const Case& test) {
  static std::map<std::string, Reference> references;
  return once(references, name_of(test), [&] {
    Reference result{hardware::describe_kernel(pocl_program(test), test.kernel)};
    result.buffers = make_buffers(result.kernel);
    hardware::run(pocl_program(test), test.kernel, make_launch(test, result.kernel, result.buffers));
    return result;
  });
}

std::shared_ptr<const loader::Module> module_for(const Case& test, const std::string& target, bool wave64) {
  const std::string options = build_options(test.file) + (wave64 ? " -mwavefrontsize64 -mcumode" : "");
  static std::map<std::string, api::Build> builds;
  return once(builds, test.file + target + options,
              [&] { return api::build_file(path_of(test), target, {.build_options = options}); })
      .module;
}

/// The first wrong item of each result, as PUT numbers them, with its operands.
std::string explain(const Case& test, const std::vector<size_t>& wrong, const std::vector<Buffer>& expected,
                    const Buffer& actual, size_t position) {
  const u64 items = volume(test.grid.global);
  std::string text = fmt::format("{} scalars of buffer {} differ", wrong.size(), position);
  u64 last_result = ~u64{0};
  for (const size_t index : wrong) {
    if (std::exchange(last_result, index / items) == index / items) continue;
    text += fmt::format("\n  result {} of item {}: {}, not {}; operands", index / items, index % items,
                        describe(actual, index), describe(expected[position], index));
    for (size_t input = 1; input < expected.size(); ++input)
      text += " " + describe(expected[input], index % items);
  }
  return text;
}

void check(const Case& test, const Target& target, api::Native native) {
  const Reference& expected = reference(test);
  std::vector<Buffer> buffers = make_buffers(expected.kernel);
  ASSERT_GE(differences(expected.buffers[0], buffers[0], {}).size(), 50U)
      << "the case computes next to nothing";

  const device::Device device = device::load_device(target.device);
  const auto module = module_for(test, device.target, target.wave64);
  api::Simulator simulator(module, api::find_kernel(*module, test.kernel), device, {.native = native});
  ASSERT_EQ(simulator.is_native(), native == api::Native::always);
  const api::RunResult result =
      simulator.run(make_launch(test, expected.kernel, buffers), {.max_group_work = 100'000'000});
  if (const auto& fault = result.profile.fault) {
    FAIL() << fault->rule << ": " << fault->message << "\n  "
           << result.profile.instructions.at(fault->instruction).text;
  }
  for (size_t position = 0; position < buffers.size(); ++position) {
    const auto wrong =
        differences(expected.buffers[position], buffers[position], {test.ulps, target.flushes_denormals});
    EXPECT_TRUE(wrong.empty()) << explain(test, wrong, expected.buffers, buffers[position], position);
  }
}

class Kernels : public testing::TestWithParam<std::pair<Case, Target>> {};
class CompiledKernels : public Kernels {};

TEST_P(Kernels, GivePoclsOutput) { check(GetParam().first, GetParam().second, api::Native::never); }

TEST_P(CompiledKernels, GivePoclsOutput) {
  if (best_simd() == Simd::baseline) GTEST_SKIP() << "this processor only interprets";
  check(GetParam().first, GetParam().second, api::Native::always);
}

bool applies(const Case& test, const Target& target) {
  // gfx6 has no generic addresses, and no instructions to round a double. What LLVM puts in their place makes
  // ceil(-0.0) positive, and the floor of a tiny negative number one step more than -1.
  const bool beyond_gfx6 =
      test.file == "generic" || test.kernel == "double_rounding" || test.kernel == "real_to_integer";
  return !(beyond_gfx6 && target.device.starts_with("gfx6")) &&
         !(test.needs_denormals && target.flushes_denormals);
}

std::vector<Kernels::ParamType> all_runs() {
  std::vector<Kernels::ParamType> runs;
  for (const Case& test : all_cases()) {
    for (const Target& target : targets) {
      if (applies(test, target)) runs.emplace_back(test, target);
    }
  }
  return runs;
}

/// Compiling for the host takes longer than these launches do, so only some kernels are compiled, and the
/// targets take turns.
std::vector<Kernels::ParamType> some_runs() {
  const std::vector<Kernels::ParamType> all = all_runs();
  std::vector<Kernels::ParamType> runs;
  for (size_t index = 0; index < all.size(); index += 7 * std::size(targets) + 1) runs.push_back(all[index]);
  return runs;
}

std::string run_name(const testing::TestParamInfo<Kernels::ParamType>& run) {
  return name_of(run.param.first) + "_" + run.param.second.device +
         (run.param.second.wave64 ? "_wave64" : "");
}

void PrintTo(const Kernels::ParamType& run, std::ostream* out) { *out << run.first.file << ".cl"; }

INSTANTIATE_TEST_SUITE_P(, Kernels, testing::ValuesIn(all_runs()), run_name);
INSTANTIATE_TEST_SUITE_P(, CompiledKernels, testing::ValuesIn(some_runs()), run_name);

}  // namespace
}  // namespace wavegrind::kernel_tests
