// Passes each access of a launch through a device's memory system. This is the part that is private to a
// compute unit: LDS, the address unit, the first-level cache and the scalar cache.
//
// Assumptions: the first-level cache is write-through, and keeps what a store writes whole. Atomics and
// coherent loads go past it. Every launch starts with empty caches.
#pragma once

#include "model/address_unit.h"
#include "model/coalescer.h"
#include "model/shared_memory_system.h"
#include "model/site_memo.h"

namespace wavegrind::model {

struct Traffic {
  Records records;
  profile::ChannelLoad channels;
};

class MemorySystem final : public engine::Observer {
 public:
  /// Of `chip`, only the units and how they are arranged matter. The device must outlive this. Local memory
  /// takes `carve_out` bytes from the first-level cache.
  MemorySystem(const device::Device& device, const engine::ChipShape& chip, u32 wave_size, u32 workers,
               Simd simd, u32 carve_out = 0);

  void on_access(const engine::Origin& origin, const engine::Access& access) override;
  void on_scalar_access(const engine::Origin& origin, const engine::ScalarAccess& access) override;
  void on_round_end(u32 steps, engine::Team& team) override;

  /// Returns the launch's traffic, and makes ready for another launch.
  Traffic finish();

 private:
  struct alignas(128) Worker {
    std::vector<SiteMemo> memos;  ///< By site.
    u32 units_seen = 0;
    Tally tally;
    Coalescer coalescer;
    LdsBanks banks;
  };

  /// Charges what the site's memo has counted, and opens it for this access.
  WAVEGRIND_INLINE static SiteMemo& renew_memo(Worker& worker, const engine::Access& access, u32 region);
  WAVEGRIND_INLINE static SiteMemo& trace_lines(MemorySystem& self, Worker& worker,
                                                const engine::Access& access);
  void local_access(const engine::Origin& origin, const engine::Access& access);
  template <Simd Level, Ways Known>
  WAVEGRIND_INLINE static void global_access(MemorySystem& self, const engine::Origin& origin,
                                             const engine::Access& access);
  template <Simd Level>
  WAVEGRIND_INLINE static void scalar_lines(MemorySystem& self, const engine::Origin& origin,
                                            const engine::ScalarAccess& access, Record& record);
  /// The memo's lines lie `distance` lines further on.
  template <Simd Level, Ways Known>
  WAVEGRIND_INLINE void load_lines(const engine::Origin& origin, SiteMemo& memo, u32 distance);
  template <Simd Level, Ways Known>
  WAVEGRIND_INLINE void pass_lines_on(const engine::Origin& origin, const SiteMemo& memo, u32 distance);
  /// The waves of joined compute units take their caches in turn, each group from a start of its own.
  WAVEGRIND_INLINE Caches::Handle first_level_of(const engine::Origin& origin) const {
    return first_levels_[origin.unit * joined_ +
                         ((origin.wave + std::popcount(origin.group)) & (joined_ - 1))];
  }
  template <Simd Level, Ways Known>
  WAVEGRIND_INLINE Caches::Line<Level> touch_first_level(Caches::Handle cache, u32 number) {
    // Without the hint, GCC folds every number and then chooses.
    if (hashed_sets_) [[unlikely]]
      number = folded(number);
    return first_levels_.touch<Level, Known>(cache, number);
  }
  void keep_example(Record& record, u32 cost, const engine::Origin& origin,
                    const engine::Access& access) const;

  u32 wave_size_;
  u32 joined_;
  u32 l1_shift_;
  u32 scalar_shift_;
  u32 atomic_piece_bytes_;
  bool hashed_sets_;
  Pieces l1_fill_;
  AddressUnit address_unit_;
  void (*global_access_)(MemorySystem&, const engine::Origin&, const engine::Access&) = nullptr;
  decltype(&trace_lines) trace_lines_;
  void (*scalar_lines_)(MemorySystem&, const engine::Origin&, const engine::ScalarAccess&, Record&) = nullptr;
  std::vector<Worker> workers_;
  Caches first_levels_;  ///< By unit, `joined_` for each.
  Caches scalar_caches_;
  std::vector<Caches::Handle> scalar_cache_of_;  ///< By unit.
  SharedMemorySystem shared_;
};

}  // namespace wavegrind::model
