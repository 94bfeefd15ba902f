// The time model on launches made by hand, and the rules that were measured on NVIDIA's and CDNA's memory.
// Expected values are arithmetic from data sheets, or what the cards gave.
#include <gtest/gtest.h>

#include <random>

#include "device/catalog.h"
#include "model/address_unit.h"
#include "model/atomic_passes.h"
#include "model/lds_banks.h"
#include "model/occupancy.h"
#include "model/time/estimate.h"
#include "model/time/perfect_cache.h"
#include "profile/totals.h"

namespace wavegrind::model {
namespace {

using engine::Direction;
using profile::Limit;
using enum profile::Counter;
using PerWave = std::vector<std::pair<profile::Counter, u64>>;

profile::Launch launch_of(const device::Device& device, u32 groups, u32 waves,
                          const std::vector<PerWave>& code, u32 lds_bytes = 0) {
  const u32 size = waves * device.chip.wave_size;
  profile::Launch launch{.device_facts = {.wave_size = device.chip.wave_size},
                         .grid = {.global = {groups * size, 1, 1}, .local = {size, 1, 1}},
                         .occupancy = occupancy(device, {waves, 16, 16, lds_bytes}, groups),
                         .waves = u64{groups} * waves};
  for (const PerWave& counts : code) {
    profile::Counters& counters = launch.instructions.emplace_back().counters;
    counters[instructions] = launch.waves;
    for (const auto& [counter, count] : counts) counters[counter] = count * launch.waves;
  }
  return launch;
}

/// Loads of 64 bytes from DRAM, one at a time.
PerWave misses(u64 count) {
  return {{global_load_requests, count}, {awaited_loads, count},       {l1_misses, count},
          {l1_late_requests, count},     {l2_misses, count},           {channel_requests, count},
          {l2_read_bytes, 64 * count},   {dram_read_bytes, 64 * count}};
}

TEST(Time, OneBusyUnitTakesItsCycles) {
  const device::Device mi210 = device::load_device("mi210");
  // 1,000 waves for each of 104 units at 1.7 GHz, with 17,000 cycles a wave.
  for (const auto& [counter, limit, microseconds] : {std::tuple{valu_cycles, Limit::valu, 2500},
                                                     {lds_cycles, Limit::lds, 10'000},
                                                     {address_cycles, Limit::address_unit, 10'000}}) {
    const profile::Time time = estimate_time(mi210, launch_of(mi210, 104 * 250, 4, {{{counter, 17'000}}}));
    EXPECT_NEAR(time.microseconds, microseconds, 0.01 * microseconds);
    EXPECT_EQ(time.limiter, limit);
  }
}

TEST(Time, ALoneWaveTakesTheLatencyOfEachLoadAndAPerfectCacheShortensIt) {
  const device::Device mi210 = device::load_device("mi210");
  profile::Launch launch = launch_of(mi210, 1, 1, {misses(10'000)});
  for (const auto& [cache, cycles] : {std::pair{device::PerfectCache::none, 690},
                                      {device::PerfectCache::l2, 250},
                                      {device::PerfectCache::l1, 125}}) {
    assume_hits(launch, cache);
    add_time(mi210, launch);
    EXPECT_NEAR(launch.time.value_or(profile::Time{}).cycles / 10'000, cycles, 3);
    EXPECT_NEAR(launch.instructions[0].share.load_cycles, cycles, 3);
  }
  EXPECT_EQ(estimate_time(mi210, launch).limiter, Limit::latency);
}

TEST(Time, OneGroupTooManyCostsASecondRound) {
  const device::Device mi210 = device::load_device("mi210");
  const auto cycles = [&](u32 groups) {
    return estimate_time(mi210, launch_of(mi210, groups, 1, {misses(1000)}, 64 << 10)).cycles;
  };
  EXPECT_NEAR(cycles(104) / cycles(1), 1, 0.02);
  EXPECT_NEAR(cycles(105) / cycles(1), 2, 0.04);
}

TEST(Time, EmptyGroupsStartAsFastAsOnAnH100AndDoNotFillIt) {
  const device::Device h100 = device::load_device("h100");
  profile::Launch launch = launch_of(h100, 65536, 8, {{{dependent_cycles, 20}}});
  add_time(h100, launch);
  EXPECT_NEAR(estimate_time(h100, launch).microseconds, 41.44, 1.5);
  EXPECT_EQ(estimate_time(h100, launch).limiter, Limit::dispatch);
  EXPECT_LT(launch.occupancy.reached, 0.2);
}

TEST(Time, PartsAddUpAndMoreWorkIsNeverFaster) {
  std::mt19937 random(1);
  for (const device::Device& device : device::built_in_devices()) {
    for (int trial = 0; trial < 40; ++trial) {
      const auto some = [&] { return u64{random() % (1U << random() % 12)}; };
      const std::vector<PerWave> code{misses(some()),
                                      {{valu_cycles, some()}, {dependent_cycles, 1 + some()}},
                                      {{lds_cycles, some()}, {barriers, some() / 16}}};
      profile::Launch launch = launch_of(device, 1 + some() * 8, 1 + random() % 8, code);
      add_time(device, launch);
      const profile::Time time = estimate_time(device, launch);
      EXPECT_NEAR(time.launch_microseconds + time.transfer_microseconds + time.latency_microseconds,
                  time.microseconds, 1e-9 * time.microseconds);
      EXPECT_LE(time.high, 2 * time.low);
      EXPECT_LE(launch.occupancy.reached, launch.occupancy.possible);
      double shares = 0;
      for (const profile::Instruction& instruction : launch.instructions) shares += instruction.share.time;
      EXPECT_NEAR(shares, 1, 1e-9);

      profile::Launch thrice = launch;
      for (profile::Instruction& instruction : thrice.instructions) profile::scale(instruction.counters, 3);
      EXPECT_GE(estimate_time(device, thrice).microseconds, time.microseconds);
      thrice.waves *= thrice.repeats = 3;
      EXPECT_NEAR(estimate_time(device, thrice).microseconds, time.microseconds, 1e-9 * time.microseconds);
    }
  }
}

class Pattern {
 public:
  /// Lane l accesses element `element(l)`.
  Pattern(u32 wave_size, u32 bytes, const auto& element) {
    for (u32 lane = 0; lane < wave_size; ++lane) offsets_[lane] = element(lane) * bytes;
    lanes = engine::describe_lanes(offsets_.data(), bytes, low_bits(wave_size));
  }
  engine::Lanes lanes;

 private:
  std::array<u32, max_lanes> offsets_{};
};

// validation/h100-micro, and RRZE-HPC/gpu-benches for the MI210.
TEST(FirstLevel, StridesCostWhatTheCardsTook) {
  using Row = std::tuple<const char*, u32, u32, u32>;
  for (const auto& [name, bytes, stride, cycles] : std::initializer_list<Row>{{"h100", 4, 1, 1},
                                                                              {"h100", 4, 2, 2},
                                                                              {"h100", 4, 3, 1},
                                                                              {"h100", 4, 5, 2},
                                                                              {"h100", 4, 17, 5},
                                                                              {"h100", 4, 32, 32},
                                                                              {"h100", 4, 33, 8},
                                                                              {"h100", 4, 129, 8},
                                                                              {"h100", 8, 0, 2},
                                                                              {"h100", 16, 2, 8},
                                                                              {"mi210", 4, 1, 4},
                                                                              {"mi210", 4, 2, 32},
                                                                              {"mi210", 4, 3, 16},
                                                                              {"mi210", 4, 12, 64},
                                                                              {"mi210", 8, 2, 16},
                                                                              {"mi210", 8, 4, 32},
                                                                              {"mi210", 8, 17, 32},
                                                                              {"mi210", 8, 24, 64},
                                                                              {"fiji", 4, 4, 16}}) {
    const device::Device device = device::load_device(name);
    const AddressUnit unit(device.address_unit, device.chip.wave_size, device.l1.line_bytes);
    const Pattern pattern(device.chip.wave_size, bytes, [&](u32 lane) { return lane * stride; });
    EXPECT_EQ(unit.cycles(pattern.lanes, Direction::read), cycles) << name << ' ' << bytes << ' ' << stride;
  }
}

// The banks_w8_* and banks_w16_* cases of validation/h100.
TEST(SharedMemory, LoadsPairUpOnAnH100AndStoresDoNot) {
  const device::Device h100 = device::load_device("h100");
  LdsBanks banks(h100.lds);
  using Row = std::tuple<u32, u32, u32, u32>;
  for (const auto& [bytes, kept_bits, load, store] : std::initializer_list<Row>{
           {8, 31, 2, 2}, {8, 15, 2, 2}, {8, 14, 1, 2}, {8, 13, 1, 2}, {16, 0, 2, 4}, {16, 7, 4, 4}}) {
    const Pattern pattern(32, bytes, [&](u32 lane) { return lane & kept_bits; });
    EXPECT_EQ(banks.cost(pattern.lanes, Direction::read).cycles, load) << bytes << ' ' << kept_bits;
    EXPECT_EQ(banks.cost(pattern.lanes, Direction::write).cycles, store) << bytes << ' ' << kept_bits;
  }
  const Pattern one_word(32, 4, [](u32) { return 0U; });
  EXPECT_EQ(banks.cost(one_word.lanes, Direction::atomic).cycles, 32);
  EXPECT_EQ(banks.cost(one_word.lanes, Direction::atomic, true).cycles, 1);
}

TEST(Atomics, ASectorTakesAPassForEachLaneOnItsMostWantedWord) {
  for (const auto& [words, passes] : {std::pair{1U, 32}, {8U, 4}, {16U, 4}, {32U, 4}, {3U, 11}}) {
    const Pattern pattern(32, 4, [&](u32 lane) { return lane % words; });
    Coalescer coalescer(128);
    EXPECT_EQ(atomic_passes(pattern.lanes, 0, coalescer.lines(pattern.lanes, 0), 128, 32)[0], passes)
        << words;
  }
}

// What Nsight Compute reported for launches of validation/h100.
TEST(Occupancy, OnAnH100) {
  const device::Device h100 = device::load_device("h100");
  using Row = std::tuple<GroupDemand, double, const char*, u32>;
  for (const auto& [demand, share, limiter, carved_kib] :
       std::initializer_list<Row>{{{1, 16, 0, 0}, 0.5, "groups", 32},
                                  {{2, 44, 0, 0}, 0.625, "vgprs", 32},
                                  {{4, 126, 0, 0}, 0.25, "vgprs", 32},
                                  {{2, 16, 0, 40960}, 0.15625, "lds", 228},
                                  {{8, 32, 0, 16384}, 1, "slots", 164}}) {
    EXPECT_EQ(occupancy(h100, demand, 1).possible, share);
    EXPECT_EQ(occupancy(h100, demand, 1).limiter, limiter);
    EXPECT_EQ(carve_out(h100, demand), carved_kib << 10);
  }
}

}  // namespace
}  // namespace wavegrind::model
