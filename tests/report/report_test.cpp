#include <gmock/gmock.h>

#include <random>

#include "device/catalog.h"
#include "profile/access_cost.h"
#include "profile/json.h"
#include "profile/sample.h"
#include "report/assembly.h"
#include "report/devices.h"
#include "report/page.h"
#include "report/progress.h"
#include "report/terminal.h"
#include "report/time.h"
#include "report/wording.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

using profile::counters_of;
using profile::Direction;
using profile::Launch;
using profile::sample_launch;
using profile::Space;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using enum profile::Counter;

std::string report_of(const Launch& launch) { return render_report({{launch}}, {.columns = 200}); }

/// The sample with a load of `bytes` a wave in place of its own.
Launch with_load(u64 bytes, u64 sectors, u64 lines, u64 needed) {
  Launch launch = sample_launch();
  set_access(launch.instructions[0], {Space::global, Direction::read, 4, 0,
                                      counters_of({{global_load_requests, 10},
                                                   {global_load_bytes, 10 * bytes},
                                                   {global_load_sectors, 10 * sectors},
                                                   {cache_lines, 10 * lines},
                                                   {cache_lines_needed, 10 * needed}})});
  return launch;
}

TEST(Report, WholePage) {
  EXPECT_EQ("\n" + render_report({{sample_launch()}}, {.columns = 80}), R"(
scale on Radeon R9 Fury X (gfx803) · clang 19.1.7 -O3 · simulated
64x10 items in groups of 64x1 · 10 waves, all run

line  source                    instr  lanes  access       per wave  needed
   1  float twice(float x) { …    25%    50%
   4  float x = in[i];            25%         in[] read    4 lines        4
   5  y = twice(tile[32 * i]);    50%         local read  64 cycles       2  32x

Resources  40 VGPRs · 16 SGPRs · 4 KiB local · no scratch
Occupancy  6 of 10 waves per SIMD possible, limited by VGPRs
           ~2.5 reached (the grid allows 2.5) · 1 round
Allowed    waves per compute unit: 40 by the group size · 24 by VGPRs
           10 by the grid
Per wave   4 instructions, with 1 VALU, 1 VMEM, 1 LDS · 50% of lanes active
Hit rates  L1 ~0% · L2 ~25%
DRAM       ~1.88 KiB read · ~0 B written
Channels   2 of 2 used · the busiest has ~1.5x an even share at one time
           ~1.5x with waves staggered

buffer     size   loaded  L1 hits  L2 hits  DRAM read
in      2.5 KiB  2.5 KiB      ~0%     ~25%  ~1.88 KiB

bytes used for a byte fetched  from DRAM
in                                  ~1.3

function  instr per wave  share  self  lanes  bank cycles  cache lines
scale                  4   100%   75%    50%           64            4
twice                  1    25%   25%    50%

rocprof    Wavefronts 10 · VALUInsts 1 · SALUInsts 0 · SFetchInsts 0
           VFetchInsts 0 · VWriteInsts 0 · FlatVMemInsts 1 · LDSInsts 1
           VALUUtilization 50% · FetchSize ~1.9 KiB · WriteSize ~0 KiB
           CacheHit ~25% · LDSBankConflict 96.9%

Instructions and addresses are counted. Bank cycles and occupancy are modelled
by known rules. Time, hit rates, traffic and channels are estimated (~).
)");
}

TEST(Report, TellsScatteredAccessFromSoundAccess) {
  const auto stands_out = [](const Launch& launch) {
    return access_cost(Space::global, launch.instructions[0].accesses[0].counters, launch.device_facts)
        .stands_out;
  };
  EXPECT_TRUE(stands_out(with_load(256, 64, 64, 4)));
  EXPECT_TRUE(stands_out(with_load(256, 16, 8, 4)));  // Every second float.
  EXPECT_FALSE(stands_out(with_load(256, 9, 5, 4)));  // Floats, one element off a line.
  EXPECT_FALSE(stands_out(with_load(64, 3, 2, 1)));   // Bytes, likewise.
  EXPECT_FALSE(stands_out(with_load(256, 4, 4, 1)));  // A 16x16 group, each row of which reads one float.
  EXPECT_FALSE(stands_out(with_load(64, 4, 4, 1)));   // A 16x16 group of bytes.
  EXPECT_FALSE(stands_out(with_load(256, 8, 8, 4)));  // An 8x8 group of floats.
  EXPECT_FALSE(stands_out(with_load(4, 1, 1, 1)));    // One lane.
  EXPECT_TRUE(is_coalesced(with_load(256, 8, 4, 2)));
  EXPECT_FALSE(is_coalesced(with_load(256, 16, 4, 2)));
}

TEST(Report, MarksFindingsThatAreHiddenOrInDoubt) {
  Launch launch = sample_launch();
  launch.advice.findings = {{.file = "src/scale.cl",
                             .line = 5,
                             .headline = "is slow.",
                             .message = "Why.",
                             .fix = "How.",
                             .gain = {.next_limit = profile::Limit::dram},
                             .hidden = true,
                             .guessed = true,
                             .assumed = {"lds.banks"}}};
  EXPECT_THAT(report_of(launch),
              AllOf(HasSubstr("Line 5 is slow. Another limit hides the cost."), HasSubstr(R"(
1. scale.cl:5 bank-conflict (hidden): Why.
   Fix: How.
   Hidden behind another limit (DRAM): mending this alone gains next to nothing.
   This depends on the guessed launch and on assumed figures (lds.banks).
)")));
}

TEST(Report, NamesLinesThatNeverRan) {
  Launch launch = sample_launch();
  launch.instructions[0].accesses.clear();
  launch.instructions[0].counters = {};
  EXPECT_THAT(report_of(launch), HasSubstr("Never ran: scale.cl:4."));
}

TEST(Report, SaysWhatWasSampledAndGuessed) {
  Launch launch = sample_launch();
  launch.sample = profile::Sample{4, 2};
  launch.given = {"it's here.cl"};
  launch.guessed = {"--arg", "in=float:640:random"};
  launch.default_device = true;
  EXPECT_THAT(report_of(launch),
              AllOf(HasSubstr("4 of 10 groups ran, on 2 of 64 compute units"), Not(HasSubstr("all run")),
                    HasSubstr("  wavegrind profile 'it'\\''s here.cl' --arg in=float:640:random\n"),
                    HasSubstr("default device")));
}

TEST(Report, AFaultFollowsTheStaticFacts) {
  Launch launch = sample_launch();
  launch.fault = profile::Fault{"out-of-bounds", "reads past `in`", 2, {0, 7, 0}, 0, 5, {5, 0, 0}};
  EXPECT_THAT(
      report_of(launch),
      AllOf(
          ContainsRegex(
              "40 VGPRs.*scale.cl:1: out-of-bounds in kernel scale.*reads past `in`.*Called at  scale.cl:5"),
          HasSubstr("group (0, 7), wave 0, lane 5"), Not(HasSubstr("reached")), Not(HasSubstr("rocprof"))));
  EXPECT_THAT(render_assembly({{launch}}, {}), ContainsRegex("fault> 108 +50% +v_add_f32"));
}

TEST(Assembly, ShowsCountsBesideInstructions) {
  const profile::Profile profile{{sample_launch()}};
  EXPECT_THAT(render_assembly(profile, {}), ContainsRegex("104 +1 +ds_read_b32 v1, v2 +64 cycles +2 +32x\n"));
  EXPECT_THAT(render_assembly(profile, {}, 5), AllOf(HasSubstr("v_add_f32"), Not(HasSubstr("flat_load"))));
  EXPECT_THROW(render_assembly(profile, {}, 3), InputError);
}

TEST(Assembly, NumbersTheLinesOfAnAssemblyFile) {
  Launch launch = sample_launch();
  launch.files[0].path = "scale.s";
  EXPECT_THAT(render_assembly({{launch}}, {}),
              AllOf(ContainsRegex("\n +5 +104 +1 +ds_read"), Not(HasSubstr("scale.s:"))));
}

std::string every_view(const profile::Profile& profile, const Style& style) {
  return render_report(profile, style) + render_assembly(profile, style) +
         render_device_list(device::built_in_devices(), style) +
         render_device_sheet(device::load_device("mi300x"), style);
}

TEST(Views, FitTheirColumns) {
  Launch launch = with_load(256, 64, 64, 4);
  launch.files[0].text = "\n\n\n" + std::string(300, 'x') + "\n";
  for (int i = 0; i < 100; ++i) launch.files[0].text += "漢";
  launch.buffers[0].name = std::string(40, 'b');
  for (const int columns : {80, 120}) {
    const std::string text = every_view({{launch}}, {.columns = columns});
    for (const std::string_view line : split(text, '\n')) EXPECT_LE(display_width(line), columns) << line;
  }
}

TEST(Views, PassOnNoControlCharacters) {
  const std::string odd = "a\x1b[2J\a\r\xc2\x9b\x9b\u202e";
  Launch launch = sample_launch();
  launch.kernel = launch.compiler = launch.device_facts.title = launch.occupancy.limiter = odd;
  launch.files[0] = {odd, odd};
  launch.buffers[0].name = launch.instructions[0].text = launch.stacks[1][0].function = odd;
  launch.guessed = {odd};
  launch.advice = {{{.file = odd, .line = 5, .headline = odd, .message = odd, .fix = odd}}, {odd}};
  Launch faulted = launch;
  faulted.fault = profile::Fault{odd, odd, 2};
  const std::string text =
      every_view({{launch, faulted}}, {}) + render_progress(odd, 1, 2, 1, {}).substr(erase_progress.size());
  for (const char* control : {"\x1b", "\a", "\r", "\xc2\x9b", "\u202e"})
    EXPECT_THAT(text, Not(HasSubstr(control)));
  EXPECT_THAT(render_report({{launch}}, {.colour = true}), HasSubstr("\x1b[1;31mLine 5"));
}

TEST(Views, ShowWhateverTheReaderAccepts) {
  const std::string saved = profile::to_json({{sample_launch()}});
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = saved;
    const size_t start = text.find_first_of("0123456789", random() % text.size());
    if (start == std::string::npos) continue;
    const std::array numbers{"0", "1", "3", "4294967295", "18446744073709551615"};
    text.replace(start, text.find_first_not_of("0123456789", start) - start,
                 numbers[random() % numbers.size()]);
    try {
      const profile::Profile profile = profile::from_json(text, "p.json");
      ++accepted;
      EXPECT_THAT(render_report(profile, {}) + render_assembly(profile, {}), Not(ContainsRegex("nan|inf")));
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("p.json "));
    }
  }
  EXPECT_GT(accepted, 500);
}

TEST(Devices, SheetCitesEachFigure) {
  EXPECT_THAT(
      render_device_sheet(device::load_device("r9-fury-x"), {}),
      AllOf(ContainsRegex("channels.map +interleaved +assumed +\\[[0-9]+\\]"), HasSubstr("GcnTimings.md")));
  EXPECT_THAT(render_device_list(device::built_in_devices(), {}),
              ContainsRegex("mi300x +Instinct MI300X +gfx942 +304 "));
}

TEST(Progress, DrawsTheShareAndTheTimeLeft) {
  EXPECT_EQ(render_progress("scale", 250, 1000, 10, {}),
            "\r\x1b[Kscale █████░░░░░░░░░░░░░░░ 250 of 1,000 groups · 30 s left");
  EXPECT_THAT(render_progress("scale", 0, 0, 2, {}), HasSubstr("2 s so far"));
  EXPECT_EQ(display_width(render_progress("scale", 1, 2, 1, {.columns = 20}).substr(erase_progress.size())),
            19);
}

TEST(Wording, NumbersNeverRoundToNothingOrEverything) {
  EXPECT_THAT((std::vector{amount(0), amount(0.001), amount(0.25), amount(2.04), amount(10), amount(99.96),
                           amount(1234567.8)}),
              testing::ElementsAre("0", "<0.01", "0.25", "2", "10", "100", "1,234,568"));
  EXPECT_THAT((std::vector{percent(0), percent(0.001), percent(0.999), percent(1), percent({})}),
              testing::ElementsAre("0%", "<1%", ">99%", "100%", ""));
  EXPECT_THAT((std::vector{format_bytes(0), format_bytes(1023), format_bytes(1536), format_bytes(1 << 30)}),
              testing::ElementsAre("0 B", "1023 B", "1.5 KiB", "1 GiB"));
}

TEST(TimeView, RoundsToTwoDigitsAndNamesTheLimits) {
  for (const auto& [microseconds, text] : {std::pair{0.456, "0.46 us"},
                                           {9.96, "10 us"},
                                           {456.0, "460 us"},
                                           {996.0, "1.0 ms"},
                                           {2.54e6, "2.5 s"}})
    EXPECT_EQ(duration(microseconds), text);
  profile::Launch launch = sample_launch();
  profile::Time time{.microseconds = 30, .low = 24.6, .high = 40.4, .measured_microseconds = 120};
  time.busy[profile::Limit::lds] = 0.8;
  time.busy[profile::Limit::dram] = 0.5;
  rank_limits(time);
  launch.time = time;
  EXPECT_THAT(render_report({{launch}}, {.columns = 100}),
              AllOf(HasSubstr("~25-40 us · limited by LDS, then DRAM"), HasSubstr("LDS ████████░░ 80%"),
                    HasSubstr("90 us (75%) is unexplained")));
}

}  // namespace
}  // namespace wavegrind::report
