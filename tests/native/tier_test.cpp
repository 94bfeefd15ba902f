// When a kernel is compiled for the host, and that its profile does not show it.
#include <gtest/gtest.h>

#include <cstdlib>

#include "api/build.h"
#include "api/simulator.h"
#include "device/catalog.h"
#include "profile/json.h"
#include "toolchain/process.h"

namespace wavegrind::api {
namespace {

constexpr const char* source = R"(
kernel void walk(global uint* out) {
  uint steps = 0;
  for (uint value = get_global_id(0) % 50000; value > 1; ++steps) value = value % 2 ? 3 * value + 1 : value / 2;
  out[get_global_id(0)] = steps;
})";

// About 2,000 instructions a wave.
constexpr u32 small = 1 << 8, medium = 1 << 17, large = 1 << 22;

/// Sets a variable of the environment for a while.
struct Variable {
  Variable(const char* variable, const std::string& value) : name(variable) {
    if (const char* text = std::getenv(name)) before = text;
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { before ? setenv(name, before->c_str(), 1) : unsetenv(name); }

  const char* name;
  std::optional<std::string> before;
};

class Tier : public testing::Test {
 protected:
  void SetUp() override {
    if (best_simd() == Simd::baseline) GTEST_SKIP() << "this processor only interprets";
  }

  Simulator simulator(Native native = Native::automatic, u32 threads = 1) const {
    return {module_, module_->kernels[0], device_, {.threads = threads, .native = native}};
  }

  /// Returns the profile, which holds a digest of the output.
  static std::string run(Simulator& simulator, u32 items, RunOptions options = {}) {
    std::vector<u32> out(items);
    const Launch launch{{.global = {items, 1, 1}, .local = {256, 1, 1}},
                        {BufferArgument{std::as_writable_bytes(std::span(out))}}};
    options.digest_outputs = true;
    return profile::to_json(profile::Profile{.launches = {simulator.run(launch, options).profile}});
  }

  static RunOptions first_rounds() {
    return {.on_progress = [](const Progress& progress) { return progress.work < 10'000'000; }};
  }

  const device::Device device_ = device::load_device("gfx803");
  const std::shared_ptr<const loader::Module> module_ =
      build_source({"walk.cl", source}, device_.target).module;
  const toolchain::TemporaryFolder folder_;
  const Variable cache_{"WAVEGRIND_CACHE_DIR", folder_.path("cache")};
};

TEST_F(Tier, AShortLaunchTakesOnlyWhatIsCached) {
  Simulator cold = simulator();
  const std::string interpreted = run(cold, medium);
  EXPECT_FALSE(cold.is_native());

  ASSERT_TRUE(simulator(Native::always).is_native());
  Simulator warm = simulator(Native::automatic, 2);
  run(warm, small);
  EXPECT_FALSE(warm.is_native());
  EXPECT_EQ(run(warm, medium), interpreted);
  EXPECT_TRUE(warm.is_native());
}

TEST_F(Tier, ALongLaunchCompilesAtItsStart) {
  Simulator automatic = simulator(), never = simulator(Native::never);
  EXPECT_EQ(run(automatic, large, first_rounds()), run(never, large, first_rounds()));
  EXPECT_TRUE(automatic.is_native());
  EXPECT_FALSE(never.is_native());
}

TEST_F(Tier, ShortLaunchesAddUp) {
  Simulator repeated = simulator();
  for (int launch = 0; launch < 100 && !repeated.is_native(); ++launch) run(repeated, medium);
  EXPECT_TRUE(repeated.is_native());
}

TEST_F(Tier, WithoutACompilerTheInterpreterServes) {
  Simulator never = simulator(Native::never);
  const std::string expected = run(never, large, first_rounds());
  for (const char* compiler : {"no-such-clang", "/bin/false"}) {
    const Variable chosen("WAVEGRIND_COMPILER", compiler);
    Simulator automatic = simulator();
    EXPECT_EQ(run(automatic, large, first_rounds()), expected);
    EXPECT_FALSE(automatic.is_native());
    EXPECT_THROW(simulator(Native::always), InputError);
  }
}

}  // namespace
}  // namespace wavegrind::api
