#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "../loader/scratch.h"
#include "api/fixes/prover.h"
#include "profile/json.h"
#include "profile/patch.h"
#include "report/sarif.h"
#include "report/terminal.h"

namespace wavegrind {
namespace {

using profile::Finding;
using profile::Method;
using profile::Outputs;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A kernel that fills a tile by rows and reads it by columns, in groups of 32x8.
std::string tile_kernel(std::string_view declaration, std::string_view write, std::string_view read) {
  return fmt::format(R"(#define N 32
kernel void turn(global const float* in, global float* out) {{
  {}
  const int x = get_local_id(0), first = get_group_id(0) * 1024;
  for (int y = get_local_id(1); y < N; y += 8) {} = in[first + y * N + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int y = get_local_id(1); y < N; y += 8) out[first + y * N + x] = {};
}})",
                     declaration, write, read);
}

const std::string plain_tile = tile_kernel("local float tile[N][N];", "tile[y][x]", "tile[x][y]");

class Fixes : public InScratchFolder {
 protected:
  static api::Request request(const std::string& path, const std::string& text,
                              const char* device = "r9-fury-x") {
    return {.file = save(path, text),
            .devices = {device},
            .launch = {.global = {2048, 8},
                       .local = {32, 8},
                       .arguments = {{"in", "float:64K:random"}, {"out", "float:64K"}}},
            .prove_fixes = true};
  }

  static Finding first_finding(const api::Request& request) {
    return api::profile_request(request).launches.at(0).advice.findings.at(0);
  }

  static std::string apply(const std::string& patch, const std::string& path) {
    run({"git", "apply", "--whitespace=nowarn", save("fix.patch", patch)});
    return read_file(path, 1 << 20);
  }

  /// The file after the request's fixes. None may then be left to make.
  static std::string fixed(const api::Request& request) {
    const std::string before = read_file(request.file, 1 << 20);
    const profile::Profile saved = profile::from_json(profile::to_json(api::profile_request(request)), "");
    EXPECT_EQ(read_file(request.file, 1 << 20), before);
    const std::string after = apply(profile::combined_patch(saved), request.file);
    const profile::Profile again = api::profile_request(request);
    EXPECT_TRUE(std::ranges::none_of(again.launches[0].advice.findings, api::has_mechanical_fix))
        << report::render_report(again, {});
    return after;
  }
};

TEST_F(Fixes, PaddingIsMeasuredOnARerun) {
  const profile::Profile profile = api::profile_request(request("turn.cl", plain_tile));
  const Finding& finding = profile.launches[0].advice.findings.at(0);
  EXPECT_EQ(finding.message, "Lanes 0-31 of `tile` are 128 B apart, all in one bank.");
  // Four writes of 2 cycles, and four reads of 2 x 32 that become 2.
  EXPECT_THAT(
      report::render_report(profile, {.columns = 200}),
      AllOf(HasSubstr("Line 7 reads local memory with a 32-way bank conflict."),
            HasSubstr("Fix: Declare `tile[N][N + 1]` on line 3 (+128 B, same occupancy)."),
            HasSubstr("Re-run: 264 -> 16 cycles per wave, same output."), HasSubstr("0 channel conflicts"),
            HasSubstr("DRAM banks and run-to-run variation are not modelled.")));
}

TEST_F(Fixes, PadsArraysAsTheyAreWritten) {
  const std::array<std::array<const char*, 4>, 5> rows{{
      {"__local float /* [8] */ tile[32][32];", "tile[y][x]", "tile[x][y]", "tile[32][33];"},
      {"local float tile[N][1 << 5];", "tile[y][x]", "tile[x][y]", "tile[N][(1 << 5) + 1];"},
      {"local float tile[N * N];", "tile[y * N + x]", "tile[y + N * x]", "= tile[y + (N + 1) * x];"},
      {"local float tile[1024];", "tile[(y << 5) | x]", "tile[(x << 5) | y]",
       "= tile[tile_padded((x << 5) | y)];"},
      {"local float tile[N * N];\n#define AT(r, c) tile[(r) * N + (c)]", "AT(y, x)", "AT(x, y)",
       "tile[(r) * (N + 1) + (c)]"},
  }};
  for (const auto [declaration, write, read, expected] : rows)
    EXPECT_THAT(fixed(request("turn.cl", tile_kernel(declaration, write, read))), HasSubstr(expected));
}

TEST_F(Fixes, PadsTwoArraysOfOneLineInHipAndCuda) {
  const std::string source = R"(template <int N> __device__ void swap_tiles(const float* in, float* out) {
  __shared__ float a[N][N], b[N][N];
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < N; y += 8) a[y][x] = in[y * N + x], b[y][x] = 2 * in[y * N + x];
  __syncthreads();
  for (int y = threadIdx.y; y < N; y += 8) out[y * N + x] = a[x][y] * b[x][N - 1 - y];
}
__global__ void turn(const float* in, float* out) { swap_tiles<32>(in + blockIdx.x * 1024, out + blockIdx.x * 1024); }
)";
  for (const auto& [path, device] : {std::pair{"turn.hip", "mi210"}, {"turn.cu", "h100"}})
    EXPECT_THAT(fixed(request(path, source, device)), HasSubstr("a[N][N + 1], b[N][N + 1];"));
}

TEST_F(Fixes, APatchKeepsTheFilesOwnBytes) {
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : plain_tile) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  std::string expected = saved;
  expected.insert(expected.find("];"), " + 1");
  EXPECT_EQ(fixed(request("my kernels/tür \"1\".cl", saved)), expected);
}

TEST_F(Fixes, AnEditThatChangesTheOutputIsNotOffered) {
  // The reads run past the end of a row, so they depend on its length.
  const Finding overrun = first_finding(
      request("a.cl", tile_kernel("local float tile[N][N];", "tile[y][x]", "tile[0][x * N + y]")));
  const Finding cast = first_finding(request(
      "b.cl", tile_kernel("local float tile[N][N];", "tile[y][x]", "((local float*)tile)[x * N + y]")));
  for (const Finding& finding : {overrun, cast}) {
    EXPECT_EQ(finding.proof->method, Method::replay);
    EXPECT_EQ(finding.proof->patch, "");
  }
}

TEST_F(Fixes, OutputsOfASampleAreNotCompared) {
  api::Request sampled = request("turn.cl", plain_tile);
  sampled.limits.budget = 20'000;
  const Finding finding = first_finding(sampled);
  EXPECT_EQ(finding.proof->method, Method::rerun);
  EXPECT_EQ(finding.proof->outputs, Outputs::not_compared);
}

TEST_F(Fixes, MarksATable) {
  api::Request table =
      request("table.cl", R"(kernel void curves(global const float* in, global float* out, int n) {
  for (int k = 0; k < n; k++) out[get_global_id(0)] = in[k] * get_global_id(0) + out[get_global_id(0)];
})");
  table.launch = {.global = {65536},
                  .local = {256},
                  .arguments = {{"in", "float:64:random"}, {"out", "float:64K"}, {"n", "16"}}};
  EXPECT_THAT(fixed(table), HasSubstr("global const float* restrict in,"));
}

TEST_F(Fixes, DeclaresTheGroupSizeOfAKernelThatSpills) {
  api::Request spills = request("wide.hip", R"(__global__ void wide(const float* in, float* out, int n) {
  float sums[80];
#pragma unroll
  for (int i = 0; i < 80; i++) sums[i] = in[i * 256 + threadIdx.x];
  for (int k = 0; k < n; k++)
#pragma unroll
    for (int i = 0; i < 80; i++) sums[i] = sums[i] * 0.5f + sums[(i + 1) % 80];
  float total = 0;
#pragma unroll
  for (int i = 0; i < 80; i++) total += sums[i];
  out[blockIdx.x * 256 + threadIdx.x] = total;
})");
  spills.launch = {.global = {65536},
                   .local = {256},
                   .arguments = {{"in", "float:64K:random"}, {"out", "float:64K"}, {"n", "4"}}};
  EXPECT_EQ(first_finding(spills).rule, profile::Rule::spill);
  EXPECT_THAT(fixed(spills), HasSubstr("void __launch_bounds__(256) wide("));
}

TEST_F(Fixes, GitAppliesRandomEdits) {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    std::string text;
    std::vector<profile::Edit> edits;
    for (u32 line = 0, lines = 1 + random() % 24; line < lines; ++line) {
      if (random() % 5 == 0 || line == lines / 2)
        edits.push_back({text.size(), random() % 2, random() % 2 == 0 ? "new\n" : "-"});
      text += fmt::format("a{}{}", line,
                          line + 1 == lines && round % 2 == 0 ? ""
                          : random() % 3 == 0                 ? "\r\n"
                                                              : "\n");
    }
    profile::Profile profile{{{}}};
    profile.launches[0].advice.findings.push_back(
        {.proof = profile::Proof{.patch = profile::make_patch("a b.cl", text, edits)}});
    EXPECT_EQ(apply(profile::combined_patch(profile), save("a b.cl", text)), profile::edited(text, edits));
  }
}

TEST_F(Fixes, AnIdleLaunchGetsNoCleanBill) {
  const profile::Profile profile =
      api::profile_request(request("idle.cl", R"(kernel void idle(global float* in, global float* out) {
  if (get_global_id(0) > 9999) out[0] = in[0];
})"));
  EXPECT_THAT(report::render_report(profile, {.columns = 200}),
              AllOf(HasSubstr("next to no work"), Not(HasSubstr("Fine")), Not(HasSubstr("No flaw"))));
}

TEST_F(Fixes, SarifPutsAFindingOnItsLine) {
  const profile::Profile profile =
      api::profile_request(request(std::filesystem::absolute("gpu code/turn.cl"), plain_tile));
  const auto log =
      nlohmann::json::parse(report::render_sarif(profile, {{profile::Rule::bank_conflict}}, "1.0"));
  EXPECT_EQ(log["version"], "2.1.0");
  EXPECT_EQ(log["runs"][0]["tool"]["driver"]["rules"].size(), 13);
  const nlohmann::json& result = log["runs"][0]["results"][0];
  EXPECT_EQ(result["ruleId"], "bank-conflict");
  EXPECT_EQ(result["level"], "error");
  EXPECT_EQ(result["locations"][0]["physicalLocation"],
            R"({"artifactLocation": {"uri": "gpu%20code/turn.cl"}, "region": {"startLine": 7}})"_json);
}

TEST(Outputs, FloatsAgreeWithinTheTolerance) {
  const auto filled = [](double start) {
    return api::Recipe{.arguments = {{"out", api::BufferRecipe{api::float_type, 16,
                                                               api::RangeFill{std::bit_cast<u64>(start),
                                                                              std::bit_cast<u64>(100.0)}}}}};
  };
  const api::LaunchData exact(filled(0)), near(filled(0.001)), far(filled(0.01));
  EXPECT_TRUE(api::compare_outputs(filled(0), exact, exact, 0).identical);
  // The mean element is 150, which allows 0.0015.
  EXPECT_FALSE(api::compare_outputs(filled(0), exact, near, 1e-5).difference);
  EXPECT_EQ(api::compare_outputs(filled(0), exact, far, 1e-5).difference->second, "0.01");
}

}  // namespace
}  // namespace wavegrind
