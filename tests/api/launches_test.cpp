// Guessed and sampled launches, through the library's front door.
#include <gmock/gmock.h>

#include "api/profiler.h"
#include "profile/json.h"
#include "profile/totals.h"
#include "toolchain/process.h"

namespace wavegrind::api {
namespace {

using profile::Counter;
using testing::Contains;
using testing::ElementsAre;

const std::string unseen = SOURCE_DIR "/tests/api/kernels/unseen.cl";

api::Run run(const Request& request) {
  return run_launch(build_targets(request).front(), request.launch, request.limits, request.host);
}

api::Run run_text(const std::string& source, const LaunchOptions& launch = {}, const Limits& limits = {}) {
  const toolchain::TemporaryFolder folder;
  return run({.file = folder.write("k.cl", source), .launch = launch, .limits = limits});
}

std::string fault_of(const api::Run& run) { return run.profile.fault ? run.profile.fault->rule : "none"; }

u64 total(const api::Run& run, Counter counter) { return profile::launch_total(run.profile)[counter]; }

struct Expectation {
  const char* kernel;
  Dim3 local;
  std::vector<Setting> settings;
  Dim3 global{};  ///< 0 where the size follows from the cost of simulating.
};

TEST(Guessing, RunsKernelsOfManyStyles) {
  const Expectation expectations[] = {
      {"saxpy",
       {256, 1, 1},
       {{"a", "0.5"}, {"n", "1048576"}, {"x", "float:1048576:random"}},
       {1 << 20, 1, 1}},
      {"matmul", {16, 16, 1}},
      {"tiled8", {8, 8, 1}},
      {"halo", {32, 8, 1}, {{"width", "1024"}}, {1024, 1024, 1}},
      {"blur", {16, 16, 1}, {{"radius", "2"}}},
      {"laplace", {16, 4, 4}},
      {"reduce", {256, 1, 1}, {{"scratch", "local:2048"}}},
      {"scan64", {64, 1, 1}},
      {"histogram", {256, 1, 1}},
      {"spmv", {256, 1, 1}},
      {"gather", {256, 1, 1}},
      {"matvec", {256, 1, 1}},
      {"scale_rows", {256, 1, 1}, {{"numRows", "1024"}}, {1024 * 256, 1, 1}},
      {"nbody", {256, 1, 1}},
      {"quads", {256, 1, 1}, {{"n", "1048576"}}, {1 << 18, 1, 1}},
      {"follow", {256, 1, 1}, {}, {1 << 20, 1, 1}},
      {"compact", {256, 1, 1}},
      {"smallest", {256, 1, 1}, {{"k", "16"}}},
      {"visit", {256, 1, 1}, {{"frontier", "char:1048576:random"}}},
      {"eliminate", {256, 1, 1}, {{"t", "1"}}},
      {"required", {8, 4, 2}},
  };
  for (const Expectation& expected : expectations) {
    SCOPED_TRACE(expected.kernel);
    const api::Run result =
        run({.file = unseen, .kernel = expected.kernel, .limits = {.budget = 10'000'000}});
    ASSERT_EQ(fault_of(result), "none");
    EXPECT_EQ(result.recipe.grid.local, expected.local);
    EXPECT_THAT(result.guessed.arguments, testing::IsSupersetOf(expected.settings));
    if (expected.global[0] != 0) {
      EXPECT_EQ(result.recipe.grid.global, expected.global);
    }
    EXPECT_GE(total(result, Counter::global_store_requests) + total(result, Counter::global_atomic_requests),
              volume(result.recipe.grid.groups()) * 3 / 4);
  }
}

TEST(Guessing, AgreesWithWhatIsGiven) {
  const auto guess = [](const char* kernel, const LaunchOptions& launch) {
    const api::Run result = run({.file = unseen, .kernel = kernel, .launch = launch});
    EXPECT_EQ(fault_of(result), "none") << kernel;
    return result.guessed;
  };
  EXPECT_THAT(guess("saxpy", {.arguments = {{"n", "1000"}}}).global, ElementsAre(1024));
  EXPECT_THAT(guess("saxpy", {.arguments = {{"y", "float:4096"}}}).arguments, Contains(Setting{"n", "4096"}));
  EXPECT_THAT(guess("saxpy", {.global = {1000}}).local, ElementsAre(250));
  EXPECT_THAT(guess("saxpy", {.groups = {3}, .local = {64}}).arguments, Contains(Setting{"n", "192"}));
  EXPECT_THAT(guess("matmul", {.arguments = {{"M", "32"}, {"N", "64"}, {"K", "8"}}}).global,
              ElementsAre(64, 32));
  EXPECT_THAT(guess("blur", {.global = {64, 48}}).arguments,
              testing::IsSupersetOf({Setting{"w", "64"}, Setting{"h", "48"}}));
  EXPECT_THAT(guess("matvec", {.arguments = {{"rows", "512"}, {"cols", "100"}}}).global, ElementsAre(512));
  EXPECT_THAT(guess("reduce", {.arguments = {{"in", "float:4096"}}}).global, ElementsAre(2048));
}

TEST(Guessing, ItsOptionsRepeatTheRun) {
  Request request{.file = unseen, .kernel = "spmv", .launch = {.global = {8192}}};
  const api::Run guessed = run(request);
  request.launch.local = guessed.guessed.local;
  request.launch.arguments = guessed.guessed.arguments;
  const api::Run pasted = run(request);
  EXPECT_TRUE(pasted.guessed.empty());
  EXPECT_EQ(profile::to_json({{pasted.profile}}), profile::to_json({{guessed.profile}}));
}

TEST(Guessing, FollowsTypedefsIntoHeadersWithoutCode) {
  const toolchain::TemporaryFolder folder;
  const toolchain::TemporaryFolder library;
  library.write("real.h", "typedef T real;\n");
  folder.write("types.h", "#include <real.h>\n");
  const api::Run result =
      run({.file = folder.write("k.cl",
                                "#include \"types.h\"\nkernel void k(global real* x, real f) { *x = f; }"),
           .build = {.include_directories = {library.path("")}, .build_options = "-D T=double"},
           .launch = {.global = {64}}});
  EXPECT_THAT(result.guessed.arguments, Contains(Setting{"f", "0.5"}));
  EXPECT_THAT(result.guessed.arguments[0].value, testing::StartsWith("double:"));
}

TEST(Guessing, GivesBareAssemblyTheDimensionsThatItReads) {
  const toolchain::TemporaryFolder folder;
  const std::pair<std::string, u32> cases[] = {
      {"s_mov_b64 s[4:5], 0\nv_mov_b32 v1, s2\nv_or_b32 v2, s4, v1", 1},
      {"s_lshl_b32 s3, s3, 4", 2},
      {"v_mov_b32 v0, v1", 2},
      {"s_cmp_eq_u32 s4, 0", 3}};
  for (const auto& [code, dimensions] : cases)
    EXPECT_EQ(run({.file = folder.write("k.s", code + "\ns_endpgm")}).recipe.grid.dimensions, dimensions)
        << code;
}

TEST(Nvidia, TakesAnOffsetAndDynamicSharedMemory) {
  const toolchain::TemporaryFolder folder;
  const auto fault = [&](const std::string& file, const LaunchOptions& launch) {
    return fault_of(run({.file = file, .devices = {"h100"}, .launch = launch}));
  };
  const std::string opencl =
      folder.write("k.cl", "kernel void k(global int* p) { p[get_global_id(0) - 100] = 1; }");
  EXPECT_EQ(fault(opencl, {.global = {32}, .arguments = {{"p", "int:32"}}, .offset = {100}}), "none");
  const std::string cuda =
      folder.write("k.cu", "__global__ void k() { extern __shared__ volatile int s[]; s[threadIdx.x] = 1; }");
  const auto with = [](const char* size) {
    return LaunchOptions{.global = {32}, .local = {32}, .arguments = {{"dynamic_shared", size}}};
  };
  EXPECT_EQ(fault(cuda, with("local:128")), "none");
  EXPECT_EQ(fault(cuda, with("local:124")), "out-of-bounds");
}

TEST(Guessing, LeavesRealBugsAsFaults) {
  const char* before =
      "kernel void k(global int* a, int n) { int i = get_global_id(0); if (i < n) a[i] = a[i - 1]; }";
  EXPECT_EQ(fault_of(run_text(before)), "out-of-bounds");
  const char* after = "kernel void k(global int* a) { a[get_global_id(0) + 1] = 1; }";
  EXPECT_EQ(fault_of(run_text(after, {.arguments = {{"a", "int:4096"}}})), "out-of-bounds");
  EXPECT_EQ(fault_of(run_text(after)), "none");
}

// Each wave loads 64 times, or in a triangle from 0 to 127 times.
const char* const looping = R"(
kernel void k(global const float* in, global float* out, int triangle) {
  int trips = triangle ? get_group_id(0) * 128 / get_num_groups(0) : 64;
  float sum = 0;
  for (int j = 0; j < trips; ++j) sum += in[j * 64 + get_local_id(0)];
  out[get_global_id(0)] = sum;
})";

LaunchOptions looping_launch(u32 groups, const char* triangle, const char* out = "4MiB") {
  return {.groups = {groups},
          .local = {64},
          .arguments = {{"in", "32KiB"}, {"out", out}, {"triangle", triangle}}};
}

TEST(Sampling, ScalesASampleToTheWholeLaunch) {
  constexpr u32 groups = 16384;
  const u64 work = run_text(looping, looping_launch(1, "0")).work * groups;
  for (const u64 part : {3, 30, 3000, 100000}) {
    const api::Run sampled = run_text(looping, looping_launch(groups, "0"), {.budget = work / part});
    ASSERT_TRUE(sampled.profile.sample) << part;
    EXPECT_LE(sampled.profile.sample->groups, groups / part + 1);
    EXPECT_EQ(sampled.profile.sample->compute_units == 64, part == 3);
    EXPECT_EQ(total(sampled, Counter::global_load_requests), groups * 64);
  }
  const api::Run uneven = run_text(looping, looping_launch(groups, "1"), {.budget = work / 10});
  ASSERT_TRUE(uneven.profile.sample);
  EXPECT_NEAR(total(uneven, Counter::global_load_requests), groups * 63.5, groups * 2);
  EXPECT_FALSE(run_text(looping, looping_launch(groups, "0"), {.budget = work * 3 / 2}).profile.sample);
  EXPECT_FALSE(run_text(looping, looping_launch(64, "0"), {.full = true, .budget = 1}).profile.sample);
}

TEST(Sampling, FindsWorkThatLiesOnlyAtTheStart) {
  const char* part = R"(
kernel void k(global float* x, uint busy) {
  if (get_group_id(0) >= busy) return;
  float value = x[get_global_id(0)];
  for (int j = 0; j < 200; ++j) value = value * value + 1;
  x[get_global_id(0)] = value;
})";
  for (const u32 busy : {1024, 2344, 3500}) {
    const api::Run sampled = run_text(
        part,
        {.groups = {4096}, .local = {256}, .arguments = {{"x", "4MiB"}, {"busy", std::to_string(busy)}}},
        {.budget = 400'000});
    ASSERT_TRUE(sampled.profile.sample);
    EXPECT_NEAR(total(sampled, Counter::global_load_requests), busy * 4, 400);
  }
}

// Only the groups of the first two columns and rows load: 128 x 2 + 126 x 2 of them.
TEST(Sampling, SeesTheEdgesOfAGrid) {
  const char* edges = R"(
kernel void k(global float* x) {
  const int i = (get_group_id(1) * 128 + get_group_id(0)) * 64 + get_local_id(0);
  float value = get_group_id(0) < 2 || get_group_id(1) < 2 ? x[i] : i;
  for (int j = 0; j < 500; ++j) value = value * value + 1;
  x[i] = value;
})";
  const api::Run sampled = run_text(
      edges, {.groups = {128, 128}, .local = {64, 1}, .arguments = {{"x", "4MiB"}}}, {.budget = 1'000'000});
  ASSERT_TRUE(sampled.profile.sample);
  EXPECT_NEAR(total(sampled, Counter::global_load_requests), 508, 64);  // A sampled group stands for 32.
}

TEST(Sampling, FetchesWhatAllGroupsShareOnlyOnce) {
  for (const u64 budget : {100'000, 10'000'000}) {
    const api::Run sampled = run_text(looping, looping_launch(16384, "0"), {.budget = budget});
    ASSERT_TRUE(sampled.profile.sample);
    const std::vector<profile::Counters> buffers = profile::buffer_totals(sampled.profile);
    EXPECT_EQ(sampled.data.buffer(1).size(), 4 << 20);
    // The groups read half of `in`, which a sample cannot know.
    EXPECT_LE(buffers[0][Counter::dram_read_bytes], 32 * 1024 + 64);
    EXPECT_GE(buffers[0][Counter::dram_read_bytes], 16 * 1024);
    EXPECT_EQ(buffers[1][Counter::dram_write_bytes], 4 << 20);
  }
}

// With rows of 4 KiB, a column lies in one of 16 channels. Groups that take different columns take turns.
TEST(Sampling, TellsAChannelConflictFromIdleChannels) {
  const char* columns = R"(
kernel void k(global const float* in, global float* out, int group_step, int lane_step, int step) {
  float sum = 0;
  for (int j = 0; j < 16; ++j) sum += in[get_group_id(0) * group_step + get_local_id(0) * lane_step + j * step];
  out[get_global_id(0)] = sum;
})";
  const auto busiest_share = [&](const char* group_step, const char* lane_step, const char* step) {
    const api::Run sampled = run_text(columns,
                                      {.groups = {256},
                                       .local = {64},
                                       .arguments = {{"in", "64MiB"},
                                                     {"out", "64KiB"},
                                                     {"group_step", group_step},
                                                     {"lane_step", lane_step},
                                                     {"step", step}}},
                                      {.budget = 16 * 256 * 4});
    EXPECT_LT(sampled.profile.sample.value().compute_units, 8);
    const profile::Counters in = profile::buffer_totals(sampled.profile)[0];
    return 1.0 * in[Counter::busiest_channel_requests] / in[Counter::channel_requests];
  };
  EXPECT_NEAR(busiest_share("65536", "1024", "16"), 1, 0.01);
  EXPECT_NEAR(busiest_share("64", "1", "16384"), 1.0 / 16, 0.01);
}

TEST(Sampling, FindsAnOverrunAtTheEndOfTheGrid) {
  EXPECT_EQ(fault_of(run_text(looping, looping_launch(16384, "0", "float:1048575"), {.budget = 3'000'000})),
            "out-of-bounds");
}

TEST(Sampling, TakesAPrefixOfGroupsThatWaitInAChain) {
  const char* chain = R"(
kernel void k(volatile global int* done, global float* out) {
  float x = get_local_id(0);
  for (int j = 0; j < 4000; ++j) x = x * x + 1;
  out[get_global_id(0)] = x;
  if (get_local_id(0) != 0) return;
  while (get_group_id(0) > 0 && atomic_or(done + get_group_id(0) - 1, 0) == 0) {}
  atomic_xchg(done + get_group_id(0), 1);
})";
  const api::Run result =
      run_text(chain, {.groups = {100000}, .local = {64}, .arguments = {{"done", "1MiB"}, {"out", "32MiB"}}},
               {.budget = 1'000'000});
  EXPECT_EQ(fault_of(result), "none");
  EXPECT_TRUE(result.profile.sample);
}

}  // namespace
}  // namespace wavegrind::api
