// Readings of made-up GPUs, worked out here from what each benchmark does.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <random>

#include "device/catalog.h"
#include "device/values.h"
#include "hardware/probe/base.h"
#include "hardware/probe/device_file.h"
#include "support/bits.h"
#include "support/error.h"
#include "toolchain/process.h"

namespace wavegrind::hardware::probe {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

constexpr u64 kib = 1024, mib = 1024 * kib, gib = 1024 * mib;

Readings readings_of(const std::string& name) {
  const device::Device device = device::load_device(name);
  return {.card = {.name = device.target,
                   .compute_units = device.chip.compute_units,
                   .clock_mhz = device.chip.clock_mhz,
                   .memory_bytes = device.dram.bytes},
          .buffer_bytes = gib};
}

/// The figures that would be written.
std::map<std::string, std::string> figures(const Readings& readings, const std::string& base) {
  std::map<std::string, std::string> written;
  for (const Conclusion& conclusion : conclude(readings, base)) {
    EXPECT_THAT(conclusion.reason, testing::Not(IsEmpty()));
    if (!conclusion.value.empty()) written[conclusion.key] = conclusion.value;
  }
  return written;
}

using Figures = std::map<std::string, std::string>;

/// Each group takes a cycle for each lane of its fuller bank.
std::vector<double> split_times(const device::LaneGroups& groups, u32 lanes) {
  std::vector<double> times;
  for (u32 mask = 0; mask < lanes; ++mask) {
    double cycles = 2;
    for (const LaneMask group : groups) {
      std::array<u32, 2> banks{};
      for (const u32 lane : SetBits(group)) ++banks[std::popcount(lane & mask) % 2];
      cycles += std::max(banks[0], banks[1]);
    }
    times.push_back(cycles);
  }
  return times;
}

Figures groups_found(const std::string& groups, u32 bytes = 16) {
  Readings readings = readings_of("mi300x");
  readings.bank_splits = {{false, bytes, false, split_times(device::parse_lane_groups(groups, 64), 64)}};
  return figures(readings, "mi300x");
}

TEST(Banks, AreTheStrideAtWhichConflictsStopGrowing) {
  const auto banks = [](std::vector<double> times) {
    Readings readings = readings_of("h100");
    readings.bank_stride_microseconds = std::move(times);
    return figures(readings, "h100")["lds.banks"];
  };
  EXPECT_EQ(banks({3, 4, 6, 10, 18, 18, 18, 18}), "16");
  EXPECT_EQ(banks({3, 4, 6, 10, 18, 34, 34, 34}), "32");
  EXPECT_EQ(banks({3, 3, 4, 6, 10, 18, 34, 34}), "64");
  EXPECT_EQ(banks({3, 3, 3, 4, 6, 10, 18, 34}), "") << "still growing";
  EXPECT_EQ(banks({5, 5, 5, 5, 5, 5, 5, 5}), "") << "no conflicts";
  EXPECT_EQ(banks({3, 4, 6, 10, 18, 34, 60, 34}), "") << "a disturbed run";
  EXPECT_EQ(banks({3, 4, 6, 6, 6, 6, 6, 6}), "") << "fewer than the model takes";
}

TEST(LaneGroups, NeedNotBeNeighbours) {
  for (const char* groups : {"4", "8", "0-3,20-23 4-7,16-19 8-11,28-31 12-15,24-27", "0,2,4,6 1,3,5,7"})
    EXPECT_EQ(groups_found(groups), (Figures{{"lds.read_groups.b128", groups}}));
  EXPECT_EQ(groups_found("32", 4), (Figures{{"lds.read_groups.b32", "32"}}));
}

TEST(LaneGroups, AreUnclearIfNoConflictShowsOrTheAccessWasSplit) {
  EXPECT_THAT(groups_found("1"), IsEmpty());
  EXPECT_THAT(groups_found("16"), IsEmpty()) << "16 lanes of 16 bytes are twice what 32 banks hold";
}

RC_GTEST_PROP(LaneGroups, AreRightOrUnclearForAnyPartition, (u32 seed)) {
  std::array<u32, 8> lanes{0, 1, 2, 3, 4, 5, 6, 7};
  std::ranges::shuffle(lanes, std::mt19937(seed));
  const std::string text = fmt::format("{},{},{},{} {},{},{},{}", lanes[0], lanes[1], lanes[2], lanes[3],
                                       lanes[4], lanes[5], lanes[6], lanes[7]);
  for (const auto& [key, found] : groups_found(text)) {
    RC_ASSERT(std::ranges::is_permutation(device::parse_lane_groups(found, 64),
                                          device::parse_lane_groups(text, 64)));
  }
}

/// Each pair is a level's size and its nanoseconds. Past the last level, a load takes `dram`.
std::vector<Chase> staircase(const std::vector<std::pair<u64, double>>& levels, double dram,
                             u64 largest = gib) {
  std::vector<Chase> chases;
  for (u64 bytes = 2 * kib; bytes <= largest; bytes += std::bit_floor(bytes) / 4) {
    const auto level = std::ranges::find_if(levels, [&](const auto& each) { return bytes <= each.first; });
    chases.push_back({bytes, level == levels.end() ? dram : level->second});
  }
  return chases;
}

Figures caches_found(const std::string& base, std::vector<Chase> chases) {
  Readings readings = readings_of(base);
  readings.chases = std::move(chases);
  return figures(readings, base);
}

// The card's clock is 2,560 MHz.
TEST(Caches, AreTheStepsOfTheLatency) {
  EXPECT_EQ(caches_found("rx6900xt",
                         staircase({{16 * kib, 25}, {128 * kib, 50}, {3 * mib, 100}, {96 * mib, 200}}, 300)),
            (Figures{{"latency.l1", "64"},
                     {"l1.bytes", "16 KiB"},
                     {"latency.array_cache", "128"},
                     {"array_cache.bytes", "128 KiB"},
                     {"latency.l2", "256"},
                     {"l2.bytes", "3 MiB"},
                     {"latency.last_level", "512"},
                     {"last_level.bytes", "96 MiB"},
                     {"latency.dram", "768"}}));
}

TEST(Caches, LeaveOutALevelThatTheCardLacks) {
  Figures found = caches_found("rx6900xt", staircase({{16 * kib, 25}, {128 * kib, 50}, {2 * mib, 100}}, 300));
  EXPECT_EQ(found["l2.bytes"], "2 MiB");
  EXPECT_EQ(found["latency.dram"], "768");
  EXPECT_FALSE(found.contains("latency.last_level") || found.contains("last_level.bytes"));
}

TEST(Caches, CountTheLocalMemoryThatIsCarvedOutOfTheFirst) {
  EXPECT_EQ(caches_found("h100", staircase({{320 * kib, 20}, {40 * mib, 140}}, 350))["l1.bytes"], "352 KiB");
}

// An H100's L2 of 50 MiB holds each line 1.5 times.
TEST(Caches, CountTheCopiesThatTheSecondKeeps) {
  EXPECT_EQ(caches_found("h100", staircase({{224 * kib, 20}, {32 * mib, 140}}, 350))["l2.bytes"], "50 MiB");
  EXPECT_EQ(caches_found("h100", staircase({{224 * kib, 20}, {20 * mib, 140}}, 350))["l2.bytes"], "30 MiB");
}

TEST(Caches, DoNotTakeACacheForMemory) {
  EXPECT_FALSE(
      caches_found("mi300x", staircase({{32 * kib, 50}, {4 * mib, 100}, {256 * mib, 200}}, 400, 256 * mib))
          .contains("latency.dram"));
}

TEST(Caches, AreUnclearOnASlope) {
  std::vector<Chase> chases = staircase({}, 0);
  for (double nanoseconds = 10; Chase& chase : chases) chase.nanoseconds = nanoseconds *= 1.06;
  EXPECT_THAT(caches_found("h100", chases), IsEmpty());
}

RC_GTEST_PROP(Caches, SurviveNoiseAndOneDisturbedRun, (u32 seed)) {
  std::mt19937 random(seed);
  std::vector<Chase> chases = staircase({{16 * kib, 100}, {mib, 200}}, 400);
  for (Chase& chase : chases) chase.nanoseconds *= std::uniform_real_distribution(0.97, 1.03)(random);
  chases[random() % chases.size()].nanoseconds *= 1.5;
  // The card's clock is 1,050 MHz.
  const std::map<std::string, double> truth{{"latency.l1", 105}, {"latency.l2", 210}, {"latency.dram", 420}};
  const Figures found = caches_found("r9-fury-x", chases);
  for (const auto& [key, cycles] : truth) RC_ASSERT(std::abs(std::stod(found.at(key)) / cycles - 1) < 0.04);
}

Figures channels_found(const std::string& base, std::vector<double> times, u64 buffer_bytes = gib) {
  Readings readings = readings_of(base);
  readings.column_microseconds = std::move(times);
  readings.buffer_bytes = buffer_bytes;
  return figures(readings, base);
}

TEST(Channels, FollowFromThePitchThatIsSlowestAndFromHowSlowItIs) {
  const auto interleaved = [](const char* count, const char* bytes) {
    return Figures{
        {"channels.map", "interleaved"}, {"channels.count", count}, {"channels.interleave_bytes", bytes}};
  };
  EXPECT_EQ(channels_found("r9-fury-x", {1, 1, 2, 4, 8, 16, 16, 16, 16}), interleaved("16", "256"));
  EXPECT_EQ(channels_found("r9-fury-x", {1, 1, 2, 4, 8, 8, 8, 8, 8}), interleaved("8", "256"));
  EXPECT_EQ(channels_found("r9-fury-x", {1, 1, 1, 2, 4, 8, 16, 16, 16}), interleaved("16", "512"));
  EXPECT_EQ(channels_found("r9-fury-x", {1, 1.1, 1.3, 1.2, 1.5, 1.4, 1.6, 1.5, 1.5}),
            (Figures{{"channels.map", "hashed"}}));
}

TEST(Channels, AreUnclearWithoutThatShape) {
  EXPECT_THAT(channels_found("r9-fury-x", {1, 1, 1, 1, 1, 2, 4, 8, 16}), IsEmpty()) << "still growing";
  EXPECT_THAT(channels_found("r9-fury-x", {1, 1, 1, 1, 9, 1, 1, 1, 1}), IsEmpty()) << "a spike";
  EXPECT_THAT(channels_found("hd7970", {1, 1, 2, 4, 8, 8, 8, 8, 8}), IsEmpty()) << "12 channels";
  EXPECT_THAT(channels_found("r9-fury-x", std::vector(9, 1.0), 16 * mib), IsEmpty()) << "short columns";
}

Readings streaming(const std::string& base, double read_microseconds, double copy_microseconds) {
  Readings readings = readings_of(base);
  readings.buffer_bytes = 1'000'000'000;
  readings.streams = {{1, std::vector(5, 3 * read_microseconds), std::vector(5, 3 * copy_microseconds)},
                      {16, std::vector(5, read_microseconds), std::vector(5, copy_microseconds)}};
  return readings;
}

// A gigabyte is read in 2.5 ms, at 400 GB/s. The copy leaves 4 ms for writing it, at 250 GB/s.
TEST(Bandwidth, IsAShareOfAKnownPeak) {
  EXPECT_EQ(
      figures(streaming("r9-fury-x", 2500, 6500), "r9-fury-x"),
      (Figures{{"throughput.dram_read_efficiency", "0.781"}, {"throughput.dram_write_efficiency", "0.488"}}));
}

TEST(Bandwidth, ReplacesThePeakOfAnotherCardOrOneThatItExceeds) {
  Readings other = streaming("r9-fury-x", 2500, 6500);
  other.card.compute_units = 36;
  Figures found = figures(other, "r9-fury-x");
  EXPECT_EQ(found["chip.compute_units"], "36");
  EXPECT_EQ(found["dram.gigabytes_per_second"], "400");
  EXPECT_EQ(found["throughput.dram_write_efficiency"], "0.625");
  EXPECT_EQ(figures(streaming("r9-fury-x", 1000, 3000), "r9-fury-x")["dram.gigabytes_per_second"], "1000");
}

TEST(Times, ThatScatterGiveNoFigure) {
  Readings readings = streaming("r9-fury-x", 2500, 6500);
  readings.streams[1].read_microseconds = {2500, 2600, 3500, 4000, 5000};
  readings.lone_launch_microseconds = {5, 5, 5};
  readings.queued_launch_microseconds = {0, 0, 0};
  EXPECT_THAT(figures(readings, "r9-fury-x"), IsEmpty());
}

TEST(Base, IsTheNearestBuiltInDevice) {
  const auto nearest = [](const Card& card) { return nearest_device(card).name; };
  EXPECT_EQ(nearest({.name = "NVIDIA GeForce RTX 3090", .compute_capability = 86}), "a100");
  EXPECT_EQ(nearest({.name = "NVIDIA H200", .compute_capability = 90}), "h100");
  EXPECT_EQ(nearest({.name = "gfx90a:sramecc+:xnack-", .compute_units = 110}), "mi250x");
  EXPECT_EQ(nearest({.name = "gfx950"}), "mi300x");
  EXPECT_EQ(nearest({.name = "gfx90c"}), "radeon-vii");
  EXPECT_EQ(nearest({.name = "gfx1102"}), "rx7900xtx");
  EXPECT_EQ(nearest({.name = "Fiji", .compute_units = 56}), "r9-fury");
  EXPECT_EQ(nearest({.name = "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 15.0.6)"}), "rx6900xt");
  for (const char* name : {"Intel(R) Arc(TM) A770 Graphics", "", "gfx", "Cypress"}) {
    EXPECT_THAT([&] { nearest({.name = name}); }, testing::ThrowsMessage<InputError>(HasSubstr("--extends")))
        << name;
  }
}

TEST(Base, CountsAWorkGroupProcessorAsTwoUnits) {
  const Card card{.name = "gfx1030", .compute_units = 40, .simds_per_unit = 4, .memory_bytes = 16 * gib};
  EXPECT_TRUE(is_same_model(card, nearest_device(card)));
}

TEST(DeviceFile, LoadsWithItsMarksWhateverTheCardIsCalled) {
  Readings readings = streaming("mi300x", 250, 650);
  readings.card.name = "My \"card\" \\ \xff\n[chip]";
  readings.card.driver = "1\nextends = 2";
  readings.card.compute_units = 100;
  readings.bank_stride_microseconds = {3, 3, 4, 6, 10, 18, 34, 34};
  const std::string text = device_file(readings.card, "mi300x", conclude(readings, "mi300x"));
  const toolchain::TemporaryFolder folder;
  const device::Device loaded = device::load_device(folder.write("my.toml", text));
  EXPECT_EQ(loaded.title, "My \"card\" \\ \uFFFD [chip]");
  EXPECT_EQ(loaded.lds.banks, 64);
  EXPECT_EQ(loaded.dram.gigabytes_per_second, 4000);
  EXPECT_EQ(std::ranges::find(loaded.figures, "lds.banks", &device::Figure::key)->confidence,
            device::Confidence::measured);
  EXPECT_EQ(loaded.chip.compute_units, 304) << "100 units do not divide among 8 dies";
  EXPECT_THAT(text, HasSubstr("# compute_units is unclear"));
}

RC_GTEST_PROP(DeviceFile, LoadsWhateverTheReadings, ()) {
  const auto number = rc::gen::element(0.0, 1e-9, 1.0, 2.0, 4.0, 1e15);
  const auto times = rc::gen::resize(10, rc::gen::container<std::vector<double>>(number));
  Readings readings{
      .card = {.compute_units = *rc::gen::arbitrary<u32>(), .clock_mhz = *rc::gen::arbitrary<u32>()},
      .bank_stride_microseconds = *times,
      .bank_splits = {{false, *rc::gen::inRange(0U, 20U), false, std::vector(32, *number)}},
      .local_nanoseconds = *times,
      .chases = staircase({{*rc::gen::inRange(kib, mib), *number}, {8 * mib, *number}}, *number),
      .buffer_bytes = gib,
      .streams = {{16, std::vector(3, *number), std::vector(3, *number)}},
      .column_microseconds = *times,
      .lone_launch_microseconds = *times,
      .queued_launch_microseconds = *times};
  const toolchain::TemporaryFolder folder;
  const std::string text = device_file(readings.card, "h100", conclude(readings, "h100"));
  RC_ASSERT(device::load_device(folder.write("my.toml", text)).target == "sm_90");
}

}  // namespace
}  // namespace wavegrind::hardware::probe
