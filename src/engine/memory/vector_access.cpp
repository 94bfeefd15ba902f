// From a vector memory instruction's registers to checked addresses.
#include <algorithm>

#include "engine/lanewise.h"
#include "engine/memory/handlers.h"
#include "engine/memory/request.h"
#include "support/bits.h"

namespace wavegrind::engine::memory {
namespace {

constexpr Row zeros{};

struct Addresses {
  Row low;
  Row high;
};

WAVEGRIND_INLINE const u32* offset_row(const MemoryInstruction& instruction, Wave& wave, u32 word) {
  return instruction.offset ? wave.words(instruction.offset.word(word)) : zeros.data();
}

WAVEGRIND_INLINE LaneMask active_lanes(const MemoryInstruction& instruction, Wave& wave) {
  return wave.wide(instruction.mask.offset) & wave.all_lanes;
}

/// Gives the lanes of the wave `word_of(lane)`, and clears the rest.
template <u32 Count>
WAVEGRIND_INLINE void fill_row(Row& row, auto word_of) {
#pragma GCC ivdep
  for (size_t lane = 0; lane < Count; ++lane) row[lane] = word_of(lane);
  for (size_t lane = Count; lane < max_lanes; ++lane) row[lane] = 0;
}

/// Lets the instruction repeat its last event anywhere in `size` bytes.
WAVEGRIND_INLINE void allow_repeats(const Request& request, u64 size) {
  if (request.bytes == request.site.instruction.bytes)
    request.site.last_start = std::min<i64>(size, ~0U - 1) - request.site.extent;
}

/// Whether the event can be repeated at `start`, and if so makes it ready.
WAVEGRIND_INLINE bool repeat_at(SiteState& site, u32 start) {
  if (start % 4 != 0 || start > site.last_start) return false;
  site.event.start = start;
  site.event.repeats = true;
  site.event.continues = false;
  return true;
}

template <u32 Count>
WAVEGRIND_INLINE void access_local(const Request& request, const u32* offsets, LaneMask active) {
  auto& [wave, worker, site, bytes, transfer, registers] = request;
  if (const LaneMask outside = active & beyond<Count>(offsets, bytes, worker.lds_bytes)) {
    const u32 lane = std::countr_zero(outside);
    fail_local(wave, worker, request.bad(lane), offsets[lane]);
  }
  site.describe<Count>(Space::local, 0, offsets, bytes, active);
  site.event.base = 0;
  site.work = 6 + site.runs / 4;
  worker.access_work += site.work;
  complete(site.event, wave.lds, wave, worker, transfer, registers);
}

/// Neighbouring work-groups run on different compute units, so the host sees short runs far apart and its own
/// prefetcher fails. The same wave of the unit's next group most likely repeats the last stride.
WAVEGRIND_INLINE void prefetch_next_group(SiteState& site, const Wave& wave) {
  const std::byte* start = site.memory + site.event.start;
  const std::byte*& last = site.last_addresses[wave.index % site.last_addresses.size()];
  const auto next =
      2 * reinterpret_cast<uintptr_t>(start) - reinterpret_cast<uintptr_t>(std::exchange(last, start));
  for (u32 byte = 0; byte < site.extent; byte += 64) {
    __builtin_prefetch(reinterpret_cast<const void*>(next + byte));  // NOLINT(performance-no-int-to-ptr)
  }
}

/// The host fetches the lanes while the observer is busy with them.
WAVEGRIND_INLINE void prefetch_lanes(const SiteState& site) {
  const std::byte* start = site.memory + site.event.start;
  for (const u32 lane : SetBits(site.event.lanes.run_starts())) __builtin_prefetch(start + site.shape[lane]);
}

WAVEGRIND_INLINE void complete_global(SiteState& site, Wave& wave, Worker& worker, Transfer transfer,
                                      const Registers& registers) {
  constexpr u32 host_cache_bytes = 256 << 10;
  worker.access_work += site.work;
  // Scattered stores, which nothing waits for, would otherwise let one wave run far ahead of the others.
  worker.quantum_left -= site.runs;
  if (site.runs == 1) {
    prefetch_next_group(site, wave);
  } else if (site.extent > host_cache_bytes) {
    prefetch_lanes(site);
  }
  complete(site.event, site.memory, wave, worker, transfer, registers);
}

/// The lanes share the high word of their addresses.
template <u32 Count>
WAVEGRIND_INLINE void access_global(const Request& request, const u32* offsets, u32 high, LaneMask active) {
  auto& [wave, worker, site, bytes, transfer, registers] = request;
  const u64 window = u64{high} << 32;
  const Place place = worker.memory->find(window);
  if (const LaneMask outside = active & beyond<Count>(offsets, bytes, place.room())) {
    const u32 lane = std::countr_zero(outside);
    fail_global(wave, worker, request.bad(lane), window | offsets[lane]);
  }
  site.describe<Count>(Space::global, place.index, offsets, bytes, active);
  site.event.base = place.region->physical + place.offset;
  site.work = 8 + 2 * bytes + 3 * site.runs;
  site.high = high;
  site.memory = place.host();
  allow_repeats(request, place.room());
  complete_global(site, wave, worker, transfer, registers);
}

/// Returns whether any lane went further than LDS.
template <u32 Count>
WAVEGRIND_INLINE bool access_addresses(Request& request, const Addresses& addresses, LaneMask active) {
  const bool generic = request.site.instruction.space == Space::generic;
  bool left_the_unit = false;
  while (active != 0) {
    const u32 high = addresses.high[std::countr_zero(active)];
    const LaneMask together =
        active & lanes_where<Count>([&](size_t lane) { return addresses.high[lane] == high; });
    active &= ~together;
    if (generic && high == local_aperture) {
      access_local<Count>(request, addresses.low.data(), together);
      continue;
    }
    if (generic && high == private_aperture) {
      request.access_scratch(addresses.low.data(), together);
    } else {
      access_global<Count>(request, addresses.low.data(), high, together);
    }
    request.site.event.continues = left_the_unit = true;
  }
  return left_the_unit;
}

/// The lanes that end beyond the limit: their words within it are accessed, and the others read as zero.
[[gnu::noinline]] void access_cut_off(Request& request, Addresses& addresses, const u32* offsets,
                                      LaneMask cut) {
  const MemoryInstruction& instruction = request.site.instruction;
  const u32 limit = *request.wave.words(instruction.limit);
  request.bytes = 4;
  request.transfer = transfer_for(instruction.direction, 4, false, Simd::baseline);
  for (u32 word = 0; word < divide_up(instruction.bytes, 4); ++word) {
    const bool splits = instruction.bytes > 4 && instruction.direction != Direction::atomic;
    const LaneMask inside = splits ? cut & ~beyond<max_lanes>(offsets, 4 * word + 4, limit) : 0;
    request.registers = request.site.registers.from_word(word);
    access_addresses<max_lanes>(request, addresses, inside);
    if (request.registers.result) {
      for (const u32 lane : SetBits(cut & ~inside)) request.wave.words(request.registers.result)[lane] = 0;
    }
    for (u32 lane = 0; lane < max_lanes; ++lane) {
      addresses.low[lane] += 4;
      addresses.high[lane] += addresses.low[lane] < 4;
    }
  }
}

/// Returns whether any lane went further than LDS.
template <u32 Count>
WAVEGRIND_INLINE bool access_each_address(SiteState& site, Wave& wave, Worker& worker) {
  Request request{wave, worker, site};
  const MemoryInstruction& instruction = site.instruction;
  const LaneMask active = active_lanes(instruction, wave);
  const u32* offsets = offset_row(instruction, wave, 0);
  u64 base = instruction.base ? wave.wide(instruction.base.offset) : 0;
  // A private offset wraps at 32 bits, and so does one that is checked against a limit.
  const bool is_private = base >> 32 == private_aperture;
  const bool wraps = instruction.limit || is_private;
  const u32 displacement = wraps ? instruction.displacement : 0;
  if (!wraps) base += instruction.displacement;

  const u32 base_low = base, base_high = base >> 32, carry = !is_private;
  const u32* highs = instruction.wide_offset ? offset_row(instruction, wave, 1) : zeros.data();
  Addresses addresses;
  fill_row<Count>(addresses.low, [&](size_t lane) { return offsets[lane] + displacement + base_low; });
  fill_row<Count>(addresses.high, [&](size_t lane) {
    return highs[lane] + base_high + (all_ones_if(addresses.low[lane] < base_low) & carry);
  });

  LaneMask cut = 0;
  Row limited;
  if (instruction.limit) {
    fill_row<Count>(limited, [&](size_t lane) { return offsets[lane] + displacement; });
    cut = active & beyond<Count>(limited.data(), instruction.bytes, *wave.words(instruction.limit));
  }
  site.event.continues = false;
  const bool left_the_unit = access_addresses<Count>(request, addresses, active & ~cut);
  if (cut != 0) [[unlikely]]
    access_cut_off(request, addresses, limited.data(), cut);
  return left_the_unit;
}

/// Whether the lanes have their last shape, wholly within the limit and the same buffer.
template <u32 Count>
WAVEGRIND_INLINE bool repeats_global(SiteState& site, Wave& wave) {
  const MemoryInstruction& instruction = site.instruction;
  const LaneMask active = active_lanes(instruction, wave);
  const u32* offsets = offset_row(instruction, wave, 0);
  const u32 distance = site.distance_of(offsets);
  if (!site.has_shape<Count>(offsets, distance, active) || distance > ~site.extent) return false;
  u64 address = instruction.base ? wave.wide(instruction.base.offset) : 0;
  if (instruction.limit) {
    const u64 added = static_cast<u32>(distance + instruction.displacement);
    if (added + site.extent > *wave.words(instruction.limit)) return false;
    address += added;
  } else {
    address += distance + instruction.displacement;
  }
  if (instruction.wide_offset) {
    const u32* highs = offset_row(instruction, wave, 1);
    const u32 high = highs[site.first_lane];
    if (!all_zero<Count>(active, [&](size_t lane) { return highs[lane] ^ high; })) return false;
    address += u64{high} << 32;
  }
  return address >> 32 == site.high && repeat_at(site, address);
}

template <u32 Count>
WAVEGRIND_INLINE void access_by_address(const Op& op, Wave& wave, Worker& worker) {
  SiteState& site = worker.sites[op.sources[0]];
  bool left_the_unit = true;
  if (repeats_global<Count>(site, wave)) {
    complete_global(site, wave, worker, site.transfer, site.registers);
  } else {
    left_the_unit = Multiversioned<access_each_address<Count>>::at(worker.program->simd)(site, wave, worker);
  }
  if (site.instruction.counts_as_load)
    note_issue(wave.vector_memory, left_the_unit && site.instruction.result, site.event.instruction);
}

template <u32 Count, Space In>
WAVEGRIND_INLINE void access_each_offset(SiteState& site, u32 base, Wave& wave, Worker& worker) {
  const LaneMask active = active_lanes(site.instruction, wave);
  if (active == 0) return;
  const u32* row = offset_row(site.instruction, wave, 0);
  Row offsets;
  fill_row<Count>(offsets, [&](size_t lane) { return row[lane] + base; });
  Request request{wave, worker, site};
  site.event.continues = false;
  if constexpr (In == Space::local) {
    access_local<Count>(request, offsets.data(), active);
    allow_repeats(request, worker.lds_bytes);
  } else {
    request.access_scratch(offsets.data(), active);
  }
}

template <u32 Count, Space In>
WAVEGRIND_INLINE void access_by_offset(const Op& op, Wave& wave, Worker& worker) {
  SiteState& site = worker.sites[op.sources[0]];
  const MemoryInstruction& instruction = site.instruction;
  const LaneMask active = active_lanes(instruction, wave);
  const u32 base = (instruction.base ? *wave.words(instruction.base) : 0) + instruction.displacement;
  if (instruction.counts_as_load) {
    InFlight& queue = In == Space::local ? wave.local_memory : wave.vector_memory;
    note_issue(queue, active != 0 && instruction.result, site.event.instruction);
  }
  if constexpr (In == Space::local) {
    const u32* offsets = offset_row(instruction, wave, 0);
    const u32 distance = site.distance_of(offsets);
    if (site.has_shape<Count>(offsets, distance, active) && repeat_at(site, distance + base)) {
      worker.access_work += site.work;
      return complete(site.event, wave.lds, wave, worker, site.transfer, site.registers);
    }
  }
  Multiversioned<access_each_offset<Count, In>>::at(worker.program->simd)(site, base, wave, worker);
}

/// Ends the turn. The scheduler calls this handler again between rounds, when no other wave is running.
template <u32 Count, Simd Level>
void ordered_access(const Op* op, Wave& wave, Worker& worker) {
  if (!worker.between_rounds && active_lanes(worker.sites[op->sources[0]].instruction, wave) != 0) {
    wave.resume = op;
    wave.state = WaveState::deferred;
    return;
  }
  Multiversioned<access_by_address<Count>>::template only_at<Level>()(*op, wave, worker);
  if (worker.between_rounds) return;
  WAVEGRIND_CONTINUE_AT(op + 1);
}

template <u32 Count>
Handler handler_for(const MemoryInstruction& instruction, int level) {
  if (is_ordered(instruction)) {
    return std::array{ordered_access<Count, Simd::baseline>, ordered_access<Count, Simd::avx2>,
                      ordered_access<Count, Simd::avx512>}[level];
  }
  switch (instruction.space) {
    case Space::local: return Handlers<access_by_offset<Count, Space::local>>::all[level];
    case Space::scratch: return Handlers<access_by_offset<Count, Space::scratch>>::all[level];
    default: return Handlers<access_by_address<Count>>::all[level];
  }
}

}  // namespace

Handler vector_handler(const MemoryInstruction& instruction, u32 wave_size, Simd simd) {
  const int level = std::to_underlying(simd);
  return wave_size == 32 ? handler_for<32>(instruction, level) : handler_for<64>(instruction, level);
}

}  // namespace wavegrind::engine::memory
