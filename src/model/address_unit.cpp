#include "model/address_unit.h"

#include <algorithm>

#include "support/bits.h"

namespace wavegrind::model {
namespace {

/// The most distinct items that any one bank holds.
class BusiestBank {
 public:
  void add(u32 bank, u32 item) {
    // Few scattered items share a hash, so this spares nearly all of them the search.
    const u32 hash = item * 0x9e37'79b1 >> (32 - hash_bits);
    const u64 bit = u64{1} << hash % 64;
    if ((seen_[hash / 64] & bit) != 0) {
      for (u32 i = count_; i-- > 0;) {
        if (items_[i] == item) return;
      }
    }
    seen_[hash / 64] |= bit;
    items_[count_++] = item;
    most_ = std::max(most_, ++loads_[bank]);
  }
  u32 most() const { return most_; }

 private:
  static constexpr u32 max_banks = 32;
  static constexpr u32 hash_bits = 10;
  std::array<u64, (1 << hash_bits) / 64> seen_{};
  std::array<u8, max_banks> loads_{};
  std::array<u32, max_lanes> items_;
  u32 count_ = 0;
  u8 most_ = 1;
};

}  // namespace

AddressUnit::AddressUnit(const device::AddressUnit& unit, u32 wave_size, u32 line_bytes)
    : unit_(unit),
      wave_size_(wave_size),
      line_shift_(std::countr_zero(line_bytes)),
      slow_(divide_up(run, unit.lanes_per_cycle)),
      fast_(divide_up(run, unit.fast_lanes_per_cycle)),
      has_fast_path_(unit.fast_lanes_per_cycle > unit.lanes_per_cycle) {}

// The cost depends on the pattern alone, as if the first lane began a line, so that it can be remembered.
u32 AddressUnit::banked_cycles(const engine::Lanes& lanes, LaneMask slow_lanes) const {
  const u32 element_shift = std::countr_zero(std::bit_ceil(std::max(lanes.bytes, 4U)));
  const u32 words = lanes.bytes <= 4 && unit_.narrow_banks != 0 ? unit_.narrow_banks : unit_.banks;
  const u32 banks = std::max(4 * words >> element_shift, 1U);
  const u32 together = std::min(unit_.lanes_per_cycle, banks);
  const u32 origin = lanes.offsets[std::countr_zero(lanes.active)] & ~3U;
  u32 cycles = 0;
  for (u32 first = 0; first < wave_size_; first += together) {
    if ((slow_lanes & low_bits(together) << first) == 0) continue;
    BusiestBank data, tags;
    for (const u32 lane : SetBits(lanes.active & low_bits(together) << first)) {
      const u32 offset = lanes.offsets[lane] - origin;
      const u32 element = offset >> element_shift, line = offset >> line_shift_;
      data.add(element & (banks - 1), element);
      tags.add((unit_.hashed_tags ? folded(line) : line) & (unit_.tag_banks - 1), line);
    }
    cycles += std::max(data.most(), tags.most());
  }
  return cycles;
}

}  // namespace wavegrind::model
