// The model's fast paths against plain versions of the same rules, on seeded random accesses.
#include <gtest/gtest.h>

#include <algorithm>
#include <list>
#include <map>
#include <random>
#include <set>

#include "device/catalog.h"
#include "model/address_unit.h"
#include "model/cache.h"
#include "model/channel_map.h"
#include "model/coalescer.h"
#include "model/lds_banks.h"
#include "model/sectors.h"

namespace wavegrind::model {
namespace {

using engine::Direction;

class Reference : public testing::Test {
 protected:
  u32 below(u32 limit) { return random_() % limit; }

  /// A mixture of runs, repeats, strides and jumps, mostly aligned and often on every lane.
  engine::Lanes random_lanes() {
    const u32 bytes = std::array{1, 2, 4, 4, 8, 12, 16}[below(7)];
    const u32 unit = below(8) == 0 ? 1 : bytes;
    const u32 stride = unit * below(40);
    const u32 breaks = 1 + below(40);
    const u32 range = 1U << (4 + below(8));
    u32 step = below(2) == 0 ? bytes : stride;
    offsets_[0] = unit * below(range);
    for (u32 lane = 1; lane < max_lanes; ++lane) {
      offsets_[lane] = below(breaks) == 0 ? unit * below(range) : offsets_[lane - 1] + step;
      if (below(breaks) == 0) step = std::array{0U, bytes, stride}[below(3)];
    }
    return engine::describe_lanes(offsets_.data(), bytes,
                                  below(2) == 0 ? ~u64{0} : random_() | u64{1} << below(64));
  }

  /// Lanes that seldom share a line or cross one.
  engine::Lanes scattered_lanes() {
    const u32 bytes = std::array{1, 2, 4, 8, 16}[below(5)];
    for (u32& offset : offsets_) offset = bytes * below(1 << 26);
    if (below(3) == 0) offsets_[below(max_lanes)] = offsets_[below(max_lanes)] ^ bytes;
    return engine::describe_lanes(offsets_.data(), bytes, low_bits(std::array{32, 50, 64}[below(3)]));
  }

  std::mt19937_64 random_{1};
  std::array<u32, max_lanes> offsets_{};
};

TEST_F(Reference, CoalescerFindsEveryWordOfEveryLineOnce) {
  for (const u32 line_bytes : {32, 64, 128}) {
    Coalescer coalescer(line_bytes);
    for (int trial = 0; trial < 1500; ++trial) {
      const engine::Lanes lanes = trial % 3 == 0 ? scattered_lanes() : random_lanes();
      const u64 base = (u64{below(8)} << 32) + 4 * below(1000);
      std::vector<TouchedLine> expected;
      for (const u32 lane : SetBits(lanes.active)) {
        for (u64 address = base + offsets_[lane]; address < base + offsets_[lane] + lanes.bytes; ++address) {
          const u32 number = address / line_bytes;
          auto line = std::ranges::find(expected, number, &TouchedLine::number);
          if (line == expected.end()) line = expected.insert(line, {number, 0});
          line->words |= 1U << (address % line_bytes / 4);
        }
      }
      ASSERT_TRUE(std::ranges::equal(coalescer.lines(lanes, base), expected)) << "trial " << trial;
    }
  }
}

BankCost plain_bank_cost(const device::LaneGroups& groups, const engine::Lanes& lanes, Direction direction) {
  const bool atomic = direction == Direction::atomic;
  // The addresses of a store take two cycles of the port.
  BankCost cost{.port_cycles = static_cast<u32>(groups.size()) + (direction == Direction::read ? 0 : 2)};
  for (const LaneMask group : groups) {
    std::map<u32, std::multiset<u32>> banks;
    for (const u32 lane : SetBits(group & lanes.active)) {
      for (u32 word = lanes.offsets[lane] / 4; 4 * word < lanes.offsets[lane] + lanes.bytes; ++word) {
        banks[word % 32].insert(word);
      }
    }
    size_t distinct = 1, all = 1;
    for (const auto& [bank, words] : banks) {
      distinct = std::max(distinct, std::set(words.begin(), words.end()).size());
      all = std::max(all, words.size());
    }
    cost.cycles += atomic ? all : distinct;
    cost.conflict_cycles += distinct - 1;
    cost.queue_cycles += atomic ? all - distinct : 0;
  }
  return cost;
}

TEST_F(Reference, BankCostsAreThoseOfCountingEachWord) {
  const device::Device device = device::load_device("mi300x");
  LdsBanks banks(device.lds);
  for (int trial = 0; trial < 500; ++trial) {
    const engine::Lanes lanes = random_lanes();
    const auto direction = static_cast<Direction>(below(lanes.bytes == 4 || lanes.bytes == 8 ? 3 : 2));
    ASSERT_EQ(banks.cost(lanes, direction),
              plain_bank_cost(banks.groups(lanes, direction), lanes, direction));
  }
}

TEST_F(Reference, AddressUnitIsFastOnlyWhereEveryQuadIsUniformOrConsecutive) {
  const AddressUnit unit({.lanes_per_cycle = 4, .fast_lanes_per_cycle = 16}, 64, 64);
  for (int trial = 0; trial < 2000; ++trial) {
    const u32 bytes = random_lanes().bytes;
    u32 expected = 0;
    for (u32 run = 0; run < 64; run += 16) {
      bool fast = bytes <= 4;
      for (u32 quad = run; quad < run + 16; quad += 4) {
        const auto has_stride = [&](u32 stride) {
          return std::ranges::all_of(std::array{1U, 2U, 3U}, [&](u32 i) {
            return offsets_[quad + i] == offsets_[quad] + i * stride;
          });
        };
        fast &= has_stride(0) || has_stride(bytes);
      }
      expected += fast ? 1 : 4;
    }
    const engine::Lanes lanes = engine::describe_lanes(offsets_.data(), bytes, ~u64{0});
    ASSERT_EQ(unit.cycles(lanes, Direction::read), expected);
    ASSERT_EQ(unit.cycles(lanes, Direction::write), 16);
  }
}

template <Simd Level>
void check_caches(auto below) {
  for (const auto& [sets, ways] : {std::pair{1U, 16U}, {3U, 16U}, {4U, 64U}, {5U, 48U}, {2U, 32U}}) {
    Caches caches(2, sets * ways, ways);
    for (int launch = 0; launch < 2; ++launch) {
      std::vector<std::list<u32>> recent(2 * sets);
      std::map<std::pair<u32, u32>, std::pair<u64, u32>> place_and_fetch;
      std::map<u64, std::pair<u32, u32>> holders;
      for (u32 access = 0; access < 6000; ++access) {
        const u32 cache = below(2), number = below(sets * ways * 3 / 2), step = access / 100;
        std::list<u32>& set = recent[cache * sets + number % sets];
        if (caches.is_latest(caches[cache], number)) {
          ASSERT_EQ(set.front(), number);
        }
        const bool present = set.remove(number) != 0;
        set.push_front(number);
        if (set.size() > ways) set.pop_back();
        auto line = caches.touch<Level>(caches[cache], number);
        ASSERT_EQ(line.was_present(), present);
        ASSERT_EQ(line.state(), present ? (number | 1) & 0xff : 0);
        line.add_state((number | 1) & 0xff);
        auto& [place, fetch] = place_and_fetch[{cache, number}];
        ASSERT_EQ(line.is_on_its_way(Moment(step)), present && fetch == step);
        if (present) {
          ASSERT_EQ(caches.place_of(line), place);
          ASSERT_EQ(holders[place], std::pair(cache, number));
          continue;
        }
        place = caches.place_of(line);
        ASSERT_LT(place, caches.places());
        holders[place] = {cache, number};
        fetch = step;
        line.fetch(Moment(step));
      }
      caches.clear();
    }
  }
}

TEST_F(Reference, CacheEvictsTheLeastRecentlyUsedLineAndKeepsItsState) {
  for (int level = 0; level <= std::to_underlying(best_simd()); ++level) {
    with_level(static_cast<Simd>(level),
               [&]<Simd Level> { check_caches<Level>([&](u32 limit) { return below(limit); }); });
  }
}

TEST_F(Reference, SectorMasksAgreeWithTheirWords) {
  for (int trial = 0; trial < 1000; ++trial) {
    u32 words = 0, touched = 0, covered = 0, whole = 0;
    for (u32 sector = 0; sector < 4; ++sector) {
      const u32 part = std::array{0U, 0xffU, below(256), 1U << below(8)}[below(4)];
      words |= part << 8 * sector;
      touched |= (part != 0) << sector;
      covered |= (part == 0xff) << sector;
      whole |= (part != 0 ? 0xffU : 0) << 8 * sector;
    }
    ASSERT_EQ(touched_sectors(words), touched);
    ASSERT_EQ(covered_sectors(words), covered);
    ASSERT_EQ(words_of_sectors(touched), whole);
  }
}

TEST_F(Reference, ChannelMapsSpreadALinearSweepEvenlyAndLoseNoLine) {
  for (const auto map :
       {device::ChannelMap::interleaved, device::ChannelMap::hashed, device::ChannelMap::quadrants}) {
    const ChannelMap channels({.count = 12, .interleave_bytes = 256, .map = map}, 64);
    std::map<u32, std::set<u32>> lines;
    for (u32 line = 0; line < 12 * 400; ++line) {
      const ChannelLine place = channels.locate(line);
      lines[place.channel].insert(place.line);
      if (map == device::ChannelMap::interleaved) {
        ASSERT_EQ(place.channel, line / 4 % 12);
      }
    }
    ASSERT_EQ(lines.size(), 12);
    for (const auto& [channel, own] : lines) EXPECT_EQ(own.size(), 400);
  }
}

}  // namespace
}  // namespace wavegrind::model
