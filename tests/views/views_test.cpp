// Expected values are hand arithmetic, or the examples of the vendors' guides.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "api/diff.h"
#include "api/expression.h"
#include "api/pattern.h"
#include "api/variation.h"
#include "profile/json.h"
#include "profile/rates.h"
#include "profile/totals.h"
#include "profile/waits.h"
#include "report/assembly.h"
#include "report/diff.h"
#include "report/pattern.h"
#include "report/terminal.h"
#include "report/variation.h"
#include "support/error.h"
#include "toolchain/process.h"

namespace wavegrind {
namespace {

using profile::Agreement;
using profile::Space;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::ThrowsMessage;
using enum profile::Counter;

#define AS_IN_C(expression)             \
  for (i64 lane = 0; lane < 64; ++lane) \
  EXPECT_EQ(api::evaluate_index(#expression, lane), expression) << #expression

TEST(Expression, AgreesWithTheCompiler) {
#pragma GCC diagnostic ignored "-Wparentheses"
  AS_IN_C(lane % 8 * 33 + lane / 8 - 3 - 2);
  AS_IN_C(lane ^ lane >> 3 & 7 | 1 << lane % 4 + 1);
  AS_IN_C(-lane / 3 + -lane % 5 + ~lane + !lane);
  AS_IN_C(lane < 4 ? 0x10 : (lane >= 9) == 1 ? 010 : 0b11 + 2L);
  AS_IN_C(lane && 64 / lane != 2 || lane <= 30);
  AS_IN_C(lane == 0 ? 0 : 7 % lane);
}

TEST(Expression, NamesWhatIsWrong) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "ends where"},
      {"lane +", "ends where"},
      {"(lane", "needs ')'"},
      {"lane 2", "'2' at column 6"},
      {"tid * 2", "'tid'"},
      {"1.5", "not a whole number"},
      {"8 / (lane - 5)", "divides by zero in lane 5"},
      {"1 << 64", "shifts by 64"},
      {"0x7fffffffffffffff + lane", "overflows"},
      {std::string(200, '(') + "1" + std::string(200, ')'), "nested"},
      {std::string(5000, '1'), "longer than"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT([&] { api::evaluate_index(text, 5); }, ThrowsMessage<InputError>(HasSubstr(message)));
}

profile::PatternResult pattern(const char* device, Space space, const char* index, u32 bytes,
                               bool store = false, u32 lanes = max_lanes) {
  return api::try_pattern({index, space, bytes, store, lanes, {device}}).at(0);
}

TEST(Pattern, CountsBankCycles) {
  const struct {
    const char* device;
    const char* index;
    u32 bytes, cycles, conflicts;
  } cases[] = {{"r9-fury-x", "lane", 4, 2, 0},
               {"r9-fury-x", "lane * 32", 4, 64, 62},
               {"r9-fury-x", "lane * 33", 4, 2, 0},
               {"r9-fury-x", "lane", 16, 8, 0},
               {"r9-fury-x", "lane", 2, 2, 0},
               {"h100", "lane * 2", 4, 2, 1},
               {"hd5870", "lane", 8, 4, 0},
               {"hd5870", "lane", 16, 16, 8},
               {"hd5870", "lane", 2, 2, 0},
               {"gtx285", "lane", 4, 2, 0},
               {"gtx285", "0", 4, 2, 0},
               {"gtx285", "lane", 1, 8, 6},
               {"gtx285", "lane", 2, 4, 2},
               {"gtx285", "lane", 8, 8, 4},
               {"gtx285", "lane * 16", 4, 32, 30}};
  for (const auto& [device, index, bytes, cycles, conflicts] : cases) {
    const profile::Counters counters = pattern(device, Space::local, index, bytes).counters;
    EXPECT_EQ(std::pair(counters[lds_cycles], counters[lds_conflict_cycles]),
              std::pair(u64{cycles}, u64{conflicts}))
        << device << ' ' << index << ' ' << bytes;
  }
}

TEST(Pattern, CountsLinesAndTransactions) {
  const struct {
    const char* device;
    const char* index;
    u32 bytes;
    std::vector<u32> moved;
  } cases[] = {{"r9-fury-x", "lane", 16, std::vector(16, 64U)}, {"h100", "lane + 1", 4, {128, 32}},
               {"h100", "lane * 32", 4, std::vector(32, 32U)},  {"gtx285", "lane", 4, {64, 64}},
               {"gtx285", "lane + 1", 4, {128, 64, 32}},        {"gtx285", "lane", 1, {32, 32}}};
  for (const auto& [device, index, bytes, expected] : cases) {
    const profile::PatternResult result = pattern(device, Space::global, index, bytes);
    std::vector<u32> moved;
    moved.reserve(expected.size());
    for (const profile::LineUse& line : result.picture.lines) moved.push_back(line.moved_bytes);
    EXPECT_EQ(moved, expected) << device << ' ' << index;
    EXPECT_EQ(result.counters[cache_lines], expected.size());
  }
  EXPECT_EQ(pattern("hd5870", Space::global, "lane", 4, true).counters[address_cycles], 4);
  EXPECT_EQ(pattern("hd5870", Space::global, "lane * 2", 4, true).counters[address_cycles], 8);
}

TEST(Pattern, PicturesAgreeWithTheModel) {
  for (const char* device : {"r9-fury-x", "h100"}) {
    for (u32 seed = 1; seed <= 40; ++seed) {
      const std::string index = fmt::format("(lane * {} ^ lane >> {}) % {}", seed * 7, seed % 5, seed * 23);
      const u32 bytes = 1U << seed % 5;
      const profile::PatternResult local = pattern(device, Space::local, index.c_str(), bytes, seed % 2 == 0);
      u64 cycles = 0;
      for (const profile::BankGroup& group : local.picture.groups) cycles += group.cycles;
      EXPECT_EQ(cycles, local.counters[lds_cycles]) << device << ' ' << index;
      const profile::PatternResult global = pattern(device, Space::global, index.c_str(), bytes);
      EXPECT_EQ(global.picture.lines.size(), global.counters[cache_lines]) << device << ' ' << index;
    }
  }
}

TEST(Pattern, ExplainsItselfAndRefusesWhatCannotBe) {
  const auto text = [](const profile::PatternResult& result) {
    return report::render_pattern("x", {&result, 1}, {});
  };
  EXPECT_THAT(text(pattern("hd5870", Space::local, "lane", 8)),
              AllOf(HasSubstr("no bank conflict"), HasSubstr("count 2 here")));
  EXPECT_THAT(text(pattern("hd5870", Space::local, "lane", 8, false, 16)),
              testing::Not(HasSubstr("profiler")));
  EXPECT_THAT(text(pattern("r9-fury-x", Space::global, "lane", 16)),
              AllOf(HasSubstr("16 cache lines, the minimum"), HasSubstr("100%")));
  EXPECT_THAT([] { pattern("h100", Space::local, "3 - lane", 4); },
              ThrowsMessage<InputError>(HasSubstr("negative in lane 4")));
  EXPECT_THAT([] { pattern("gtx285", Space::local, "4096", 4); },
              ThrowsMessage<InputError>(HasSubstr("16 KiB")));
  EXPECT_THAT([] { device::load_device("HD 5870"); },
              ThrowsMessage<InputError>(HasSubstr("cannot run kernels")));
}

api::Request request(const char* kernel, u32 items, std::vector<std::string> defines = {}) {
  api::Request result{.file = SOURCE_DIR "/tests/views/kernels.cl", .kernel = kernel};
  for (const char* usual : {"STRIDE=1", "FACTOR=3"}) {
    if (defines.empty() || defines[0][0] != usual[0]) defines.emplace_back(usual);
  }
  result.build.defines = defines;
  result.launch = {.global = {items}, .local = {std::min(items, 256U)}};
  result.prove_fixes = false;
  return result;
}

/// By way of its saved form.
profile::Profile saved(const api::Request& wanted) {
  return profile::from_json(profile::to_json(api::profile_request(wanted)), "the profile");
}

profile::Counters line_counters(const profile::Launch& launch, u32 line) {
  const std::vector<profile::LineTotal> lines = profile::line_totals(launch);
  return lines.at(std::ranges::find(lines, line, &profile::LineTotal::line) - lines.begin()).counters;
}

TEST(Line, DrawsLanesAgainstBanks) {
  EXPECT_THAT(
      report::render_assembly(saved(request("strided", 256, {"STRIDE=32"})), {}, 6),
      AllOf(HasSubstr("ds_read_b32"), HasSubstr("16 cycles: 2 needed"), HasSubstr("14 due to bank conflicts"),
            HasSubstr("8······· ········"), HasSubstr("Lanes 0-31 take turns at bank 0"),
            HasSubstr("4 cache lines, the minimum"), HasSubstr("in rows of 8, 128 B apart")));
}

TEST(Line, GivesTheRateOfAPairedRead) {
  // Twice 64 lanes of 8 B, at 128 B a cycle.
  EXPECT_THAT(report::render_assembly(saved(request("pairs", 64)), {}, 85),
              AllOf(HasSubstr("ds_read2"), HasSubstr("128 B a cycle, from 32 banks of 4 B"),
                    HasSubstr("8 cycles for the whole instruction, 8 needed")));
}

TEST(Summary, TellsReuseAndTables) {
  api::Request wanted = request("gathers", 1024);
  wanted.launch.arguments = {{"table", "uint:256"}};
  // One word of each line of 16. Four groups, each on a compute unit of its own, share the other buffer.
  EXPECT_THAT(report::render_report(saved(wanted), {}),
              AllOf(ContainsRegex("sparse +~0.06 +~0.06\n"), ContainsRegex("shared +~1 +~4\n"),
                    HasSubstr("`table`: 256 scalar loads a wave"),
                    HasSubstr("1 KiB against a scalar cache of 16 KiB")));
}

api::Request copy(const char* file, u32 waves) {
  api::Request result{.file = std::string(SOURCE_DIR "/examples/1-copy/") + file};
  const std::string size = fmt::format("{}KiB", 4 * waves);
  result.launch = {.global = {64 * waves}, .local = {64}, .arguments = {{"0", size}, {"1", size}}};
  return result;
}

TEST(Summary, TellsChannelsInStepFromStaggered) {
  // Waves lie 4 KiB apart, which is one turn of 16 channels. An instruction covers one channel, or four.
  EXPECT_THAT(report::render_report(saved(copy("dword.s", 256)), {}),
              AllOf(HasSubstr("~1x with waves staggered"), HasSubstr("~16x if waves kept in step")));
  EXPECT_THAT(report::render_report(saved(copy("dwordx4.s", 256)), {}),
              HasSubstr("~4x if waves kept in step"));
  EXPECT_THAT(report::render_report(saved(request("scaled", 16384)), {}), testing::Not(HasSubstr("in step")));
}

TEST(Diff, CountsRoundsAndBytesInFlight) {
  // With all of a SIMD's registers for one wave, the chip holds 256 waves.
  api::Request crowded = copy("dwordx4.s", 513);
  crowded.overrides = {{"vgprs", "256"}};
  EXPECT_THAT(report::render_diff(api::diff(copy("dword.s", 513), crowded, 0), {}),
              AllOf(ContainsRegex("rounds +1 +3\n"), ContainsRegex("bytes in flight +~4,096 +~4,096\n")));
}

TEST(Diff, SaysWhyAndComparesOutputs) {
  const auto compare = [](const api::Request& a, const api::Request& b, double tolerance = 1e-5) {
    return api::diff(a, b, tolerance).at(0);
  };
  const profile::Comparison twins = compare(request("scaled", 512), request("scaled_again", 512));
  EXPECT_TRUE(twins.same_code);
  EXPECT_EQ(twins.outputs.agreement, Agreement::same);
  EXPECT_EQ(twins.slowdown(), 1);

  const api::Request nearly = request("scaled", 512, {"FACTOR=3.000001f"});
  EXPECT_EQ(compare(request("scaled", 512), nearly).outputs.agreement, Agreement::within_tolerance);
  EXPECT_EQ(compare(request("scaled", 512), nearly, 0).outputs.agreement, Agreement::different);
  api::Request larger = request("scaled", 1024);
  EXPECT_EQ(compare(request("scaled", 512), larger).outputs.agreement, Agreement::not_compared);

  const profile::Comparison banks = compare(request("strided", 256), request("strided", 256, {"STRIDE=32"}));
  EXPECT_FALSE(banks.same_code);
  EXPECT_THAT(report::render_diff({&banks, 1}, {}),
              AllOf(HasSubstr("out[1] is 1 in A and 32 in B"), HasSubstr("below what the model can resolve"),
                    HasSubstr("bank-conflict cycles")));
  EXPECT_EQ(profile::compare(banks.a, banks.b).outputs.agreement, Agreement::different);
}

profile::Variation varied(const api::Request& wanted) {
  const api::Target target = api::build_targets(wanted).at(0);
  return api::vary(wanted, target, api::run_launch(target, wanted.launch, wanted.limits, wanted.host), 4);
}

TEST(Shuffle, MovesBuffersOutOfEachOthersSets) {
  // L2's sets repeat every 128 KiB. Their 16 ways hold one buffer's rows for a second pass, but not both's.
  api::Request wanted = request("rereads", 64);
  wanted.launch.arguments = {{"a", "2MiB"}, {"b", "2MiB"}, {"out", "uint:64"}, {"n", "384"}};
  const profile::Variation variation = varied(wanted);
  ASSERT_EQ(variation.runs.size(), 5);
  const auto read = [](const profile::Variation::Run& run) { return run.total[dram_read_bytes] / 1024; };
  EXPECT_EQ(read(variation.runs[0]), 2 * 96);
  EXPECT_EQ(read(std::ranges::min(variation.runs, {}, read)), 96);
  EXPECT_EQ(variation.differing_output, "");
}

TEST(Shuffle, DealsGroupsToOtherUnitsAndRunsEachOnce) {
  // In rotation, the four groups of each of the 64 compute units read the same lines.
  api::Request wanted = request("columns", 16384);
  wanted.launch.local = {64};
  const profile::Variation variation = varied(wanted);
  EXPECT_EQ(profile::l1_hit_rate(variation.runs.at(0).total), 0.75);
  for (const profile::Variation::Run& run : std::span(variation.runs).subspan(1))
    EXPECT_LT(profile::l1_hit_rate(run.total), 0.75);
  EXPECT_THAT(report::render_variation(variation, {}),
              AllOf(HasSubstr("4 more runs"), ContainsRegex("L1 hits +~75%"), HasSubstr("not modelled")));
  // The second device has eight partitions, which do not divide the groups.
  for (const char* device : {"r9-fury-x", "mi300x"}) {
    wanted.devices = {device};
    wanted.launch.global = {64 * 701};
    const profile::Variation uneven = varied(wanted);
    EXPECT_EQ(uneven.differing_output, "");
    for (const profile::Variation::Run& run : uneven.runs) EXPECT_EQ(run.total[global_store_requests], 701);
  }
}

TEST(Shuffle, LetsGroupsWaitForEarlierOnes) {
  api::Request wanted = request("relay", 256 * 200);
  wanted.overrides = {{"vgprs", "256"}};
  wanted.launch.arguments = {{"turn", "uint:2"}, {"started", "uint:200"}};
  const profile::Variation variation = varied(wanted);
  EXPECT_FALSE(variation.faulted);
  EXPECT_EQ(variation.differing_output, "started");
}

TEST(Analysis, SharesIdleLanesAmongTheirCauses) {
  for (const auto& [device, wave] : {std::pair{"r9-fury-x", 64U}, {"h100", 32U}}) {
    const auto lost = [&](api::Request wanted, u32 line) {
      wanted.devices = {device};
      const profile::Counters counters = line_counters(saved(wanted).launches.at(0), line);
      const auto share = [&](profile::Counter cause) { return 1.0 * counters[cause] / counters[valu_lanes]; };
      return std::array{share(lanes_lost_to_branches), share(lanes_lost_to_loops),
                        share(lanes_lost_to_partial_waves)};
    };
    // Lane i makes i + 1 turns, and the wave as many as its last lane.
    EXPECT_THAT(lost(request("uneven", wave), 23),
                testing::ElementsAre(0, testing::DoubleNear(0.5 - 0.5 / wave, 0.02), 0))
        << device;
    api::Request branching = request("branching", 24);
    branching.launch.arguments = {{"n", "10"}};
    EXPECT_THAT(lost(branching, 33), testing::ElementsAre(8.0 / wave, 0, 1 - 24.0 / wave)) << device;
  }
}

TEST(Analysis, TellsWhatTheCompilerDid) {
  EXPECT_THAT(report::render_report(saved(request("arrays", 256)), {}),
              AllOf(HasSubstr("`few` (line 40) is in registers"),
                    HasSubstr("`many` (line 41) is in scratch, because line 43")));
  EXPECT_THAT(report::render_report(saved(request("one_wave", 64)), {}), HasSubstr("removed on line 49"));
  EXPECT_THAT(report::render_report(saved(request("strided", 64)), {}),
              AllOf(HasSubstr("kept on line 5"), HasSubstr("reqd_work_group_size")));
  EXPECT_THAT(
      report::render_report(saved(request("widths", 64)), {}),
      AllOf(HasSubstr("reads of 4 B became 1 of 16 B"), HasSubstr("a lane's elements are 256 B apart")));
  api::Request spilling = request("spilling", 64);
  spilling.launch.arguments = {{"n", "2"}, {"data", "float:19200"}};
  const profile::Analysis analysis = saved(spilling).launches.at(0).analysis;
  EXPECT_GT(analysis.spill_accesses, 2 * (300 - 256));
  for (const profile::PrivateArray& array : analysis.private_arrays)
    EXPECT_EQ(array.home, profile::Home::registers);
  // Two waves share a SIMD's 256 registers.
  EXPECT_EQ(analysis.register_step.value().registers, 128);
}

/// v[2:3] and s[4:5] hold a buffer's address, and v1 four times the lane's number.
profile::Launch run_assembly(std::string code) {
  code =
      "s_load_dwordx2 s[4:5], s[0:1], 0; s_mov_b32 m0, -1; v_lshlrev_b32 v1, 2, v0; s_waitcnt lgkmcnt(0);"
      "v_mov_b32 v2, s4; v_mov_b32 v3, s5;" +
      code + "; s_endpgm;";
  std::ranges::replace(code, ';', '\n');
  const toolchain::TemporaryFolder folder;
  api::Request wanted{.file = folder.write("code.s", code), .devices = {"radeon-vii"}};
  wanted.launch = {.global = {128}, .local = {64}, .arguments = {{"0", "uint:256"}}};
  return api::profile_request(wanted).launches.at(0);
}

TEST(Analysis, CountsLiveRegisters) {
  std::vector<u32> live;
  for (const profile::Instruction& instruction :
       run_assembly("v_add_u32 v4, v0, v1; v_mov_b32 v9, 1; v_add_u32 v4, v4, v9;"
                    "flat_store_dword v[2:3], v4")
           .instructions)
    live.push_back(instruction.live_registers);
  EXPECT_THAT(live, testing::ElementsAre(1, 1, 2, 2, 3, 4, 4, 4, 4, 3, 0));
}

TEST(Waits, LastUntilTheirLoadsAreBack) {
  const device::Latency latency = device::load_device("radeon-vii").latency;
  const auto cycles = [](const profile::Launch& launch, size_t instruction) {
    return profile::wait_cycles(launch, launch.instructions.at(instruction));
  };
  const std::string four_cycles = "v_mov_b32 v9, 0;", wait = "s_waitcnt vmcnt(0) lgkmcnt(0);";
  const profile::Launch local = run_assembly("ds_read_b32 v4, v1;" + four_cycles + wait + wait);
  // Of two waves, one misses the scalar cache. Two instructions lie between the load and its wait.
  EXPECT_NEAR(cycles(local, 3).value(), (latency.scalar_cache + latency.dram) / 2 - 8, 1);
  EXPECT_EQ(cycles(local, 8), latency.lds + 2 - 4);
  EXPECT_EQ(cycles(local, 9), std::nullopt);
  EXPECT_THAT(report::render_assembly({{local}}, {}, {}),
              HasSubstr(fmt::format("lgkmcnt(0)  ; ~{} cycles", latency.lds + 2 - 4)));

  const std::string load = "global_load_dword v4, v[2:3], off;";
  const profile::Launch covered = run_assembly(load + ".rept 400;" + four_cycles + ".endr;" + wait);
  EXPECT_EQ(cycles(covered, 407), 0);
  // The load at the end of a turn is awaited in the next.
  const profile::Launch ahead = run_assembly("s_mov_b32 s9, 100;" + load + "top:;" + wait + load +
                                             "s_sub_u32 s9, s9, 1; s_cmp_lg_u32 s9, 0; s_cbranch_scc1 top");
  EXPECT_NEAR(cycles(ahead, 8).value(), ahead.instructions[9].share.load_cycles - 8 - latency.branch, 1);
}

TEST(MissingWait, FiresOnlyWhereALoadMayBeInFlight) {
  const std::string load = "global_load_dword v4, v[2:3], off;", other = "global_load_dword v5, v[2:3], off;";
  const std::string use = "v_add_u32 v6, v4, v4;", scalar = "s_load_dword s8, s[4:5], 0;";
  const std::string twice = "s_mov_b32 s9, 2; top:;",
                    again = "s_sub_u32 s9, s9, 1; s_cmp_lg_u32 s9, 0; s_cbranch_scc1 top;";
  const std::pair<std::string, const char*> cases[] = {
      {load + use, "v4 is read"},
      {load + "v_mov_b32 v4, 0", "v4 is overwritten"},
      {load + "s_waitcnt lgkmcnt(0);" + use, "vmcnt(0)"},
      {load + other + "s_waitcnt vmcnt(2);" + use, "vmcnt(1)"},
      {load + "s_barrier; ds_write_b32 v1, v4", "v4 is read"},
      {load + "v_readfirstlane_b32 s8, v4", "v4 is read"},
      {"flat_load_dword v4, v[2:3]; s_waitcnt lgkmcnt(0);" + use, "v4 is read"},
      {scalar + "s_load_dword s9, s[4:5], 4; s_waitcnt lgkmcnt(1); v_mov_b32 v6, s8", "s8 is read"},
      {"ds_read_b32 v4, v1;" + scalar + "s_waitcnt lgkmcnt(1);" + use, "lgkmcnt(0)"},
      {"ds_bpermute_b32 v4, v1, v0;" + use, "v4 is read"},
      {twice + use + load + again, "v4 is read"},
      {load + other + "s_waitcnt vmcnt(1);" + use, ""},
      {load + "global_store_dword v[2:3], v0, off; s_waitcnt vmcnt(1);" + use, ""},
      {load + load + "s_waitcnt vmcnt(0);" + use, ""},
      {"flat_load_dword v4, v[2:3]; s_waitcnt vmcnt(0);" + use, ""},
      {scalar + "ds_read_b32 v4, v1; ds_read_b32 v5, v1; s_waitcnt lgkmcnt(1);" + use, ""},
      {load + twice + other + "s_waitcnt vmcnt(1);" + use + load + again, ""},
      // The load and its wait stand under the same condition.
      {"s_cmp_eq_u32 s2, 0; s_cbranch_scc1 a;" + load + "a:; s_cbranch_scc1 b; s_waitcnt vmcnt(0); b:;" + use,
       ""},
      {"s_mov_b64 exec, 1;" + load + "s_mov_b64 exec, 2;" + use, ""}};
  for (const auto& [code, message] : cases) {
    const std::optional<profile::Fault> fault = run_assembly(code).fault;
    EXPECT_EQ(fault ? fault->rule : "", *message != 0 ? "missing-wait" : "") << code;
    EXPECT_THAT(fault ? fault->message : "", HasSubstr(message)) << code;
  }
  const profile::Launch late = run_assembly("s_mov_b64 exec, 0x60;" + load +
                                            "s_cmp_eq_u32 s2, 1; s_cbranch_scc1 a;"
                                            "s_waitcnt vmcnt(0); a:; s_mov_b64 exec, -1;" +
                                            use);
  const profile::Fault fault = late.fault.value();
  EXPECT_EQ(std::tuple(profile::frame_of(late, late.instructions[fault.instruction]).line, fault.group[0],
                       fault.lane),
            std::tuple(14U, 1U, 5U));
}

}  // namespace
}  // namespace wavegrind
