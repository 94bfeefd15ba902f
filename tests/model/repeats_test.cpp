// Accesses that repeat their instruction's last shape, against the same accesses described afresh.
#include <gtest/gtest.h>

#include <random>

#include "device/catalog.h"
#include "engine/memory/site_state.h"
#include "engine/team.h"
#include "model/memory_system.h"

namespace wavegrind::model {
namespace {

using engine::Direction;
using engine::Space;

/// One instruction, whose lanes mostly keep their shape and move by lines, words or bytes.
class Instruction {
 public:
  Instruction(u32 number, std::mt19937_64& random) : random_(random) {
    const auto direction = static_cast<Direction>(number % 3);
    space_ = std::array{Space::global, Space::local, Space::scratch, Space::global}[number / 3 % 4];
    bytes_ = direction == Direction::atomic ? 4 : std::array{1, 4, 4, 8, 16}[below(5)];
    site_.event = {
        .instruction = number, .direction = direction, .coherent = number >= 9, .site = number + 1};
    reshape();
  }

  /// Returns the event as the engine sends it, and then in full.
  std::pair<engine::Access, engine::Access> next(u32 wave_size) {
    if (below(8) == 0) reshape();
    const u32 start = std::array{128, 128, 4, 1}[below(4)] * below(200);
    for (u32 lane = 0; lane < max_lanes; ++lane) offsets_[lane] = start + shape_[lane];
    const LaneMask active = active_ & low_bits(wave_size);
    site_.describe<max_lanes>(space_, below(20) == 0 ? 5 : 4, offsets_.data(), bytes_, active);
    site_.event.base = space_ == Space::scratch ? 256 * below(100) : 0;
    site_.event.continues = below(4) == 0;
    engine::Access full = site_.event;
    full.start = full.site = 0;
    full.repeats = false;
    full.lanes = engine::describe_lanes(offsets_.data(), bytes_, active);
    return {site_.event, full};
  }

 private:
  u32 below(u32 limit) { return random_() % limit; }
  void reshape() {
    const u32 stride = below(4) * below(20), scatter = below(2) == 0 ? 1 : 300;
    for (u32 lane = 0; lane < max_lanes; ++lane) shape_[lane] = bytes_ * (stride * lane + below(scatter));
    active_ = below(2) == 0 ? ~u64{0} : random_() | 2;
  }

  std::mt19937_64& random_;
  engine::memory::SiteState site_;
  Space space_;
  u32 bytes_;
  LaneMask active_ = 0;
  std::array<u32, max_lanes> shape_{};
  std::array<u32, max_lanes> offsets_{};
};

TEST(Repeats, CountTheSameAsAccessesDescribedAfresh) {
  std::mt19937_64 random(1);
  engine::Team team(1);
  for (const char* name : {"r9-fury-x", "mi300x", "rx7900xtx", "h100"}) {
    const device::Device device = device::load_device(name);
    const engine::ChipShape chip{device.chip.partitions, device.chip.partitions};
    MemorySystem quick(device, chip, device.chip.wave_size, 1, best_simd());
    MemorySystem plain(device, chip, device.chip.wave_size, 1, Simd::baseline);
    std::vector<Instruction> instructions;
    instructions.reserve(12);
    for (u32 number = 0; number < 12; ++number) instructions.emplace_back(number, random);
    u32 repeats = 0;
    for (u64 group = 0; group < 300; ++group) {
      for (Instruction& instruction : instructions) {
        const auto [event, full] = instruction.next(device.chip.wave_size);
        repeats += event.repeats;
        quick.on_access({.group = group}, event);
        plain.on_access({.group = group}, full);
      }
      for (MemorySystem* system : {&quick, &plain}) system->on_round_end(1, team);
    }
    EXPECT_GT(repeats, 1000);
    const Records records = quick.finish().records, expected = plain.finish().records;
    ASSERT_EQ(records.size(), expected.size());
    for (const auto& [key, record] : records) {
      EXPECT_EQ(record.counters.values, expected.at(key).counters.values) << name << ' ' << key.instruction();
      EXPECT_EQ(record.example.offsets, expected.at(key).example.offsets) << name << ' ' << key.instruction();
    }
  }
}

}  // namespace
}  // namespace wavegrind::model
