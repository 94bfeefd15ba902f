#include "engine/memory/request.h"

#include <algorithm>

#include "support/bits.h"

namespace wavegrind::engine::memory {
namespace {

constexpr u32 max_bytes = 16;

/// The words of a wave's lanes are interleaved, so lanes at one private offset touch consecutive addresses.
constexpr u32 interleaved(u32 offset, u32 lane, u32 wave_size) {
  return (offset & ~3U) * wave_size + 4 * lane + (offset & 3);
}

/// For lanes that cross a word, whose bytes are not together in memory.
[[gnu::noinline]] void transfer_bytewise(const Request& request, const u32* offsets, LaneMask active) {
  const u32 wave_size = request.worker.program->wave_size;
  alignas(64) std::array<std::byte, max_lanes * max_bytes> staged{};
  alignas(64) std::array<u32, max_lanes> places{};
  const auto each_byte = [&](auto visit) {
    for (const u32 lane : SetBits(active)) {
      places[lane] = lane * max_bytes;
      for (u32 byte = 0; byte < request.bytes; ++byte) {
        visit(staged[places[lane] + byte],
              request.wave.scratch[interleaved(offsets[lane] + byte, lane, wave_size)]);
      }
    }
  };
  each_byte([](std::byte& copy, std::byte original) { copy = original; });
  request.transfer(staged.data(), {places.data(), request.bytes, active}, request.wave, request.registers);
  each_byte([&](std::byte copy, std::byte& original) {
    request.worker.memory_changed |= copy != original;
    original = copy;
  });
}

WAVEGRIND_INLINE void access_words(const Request& request, const u32* offsets, LaneMask active) {
  Wave& wave = request.wave;
  Worker& worker = request.worker;
  SiteState& site = request.site;
  Access& event = site.event;
  const u32 bytes = request.bytes;
  const u32 element = std::min(bytes, 4U);
  const u32 wave_size = worker.program->wave_size;
  if (const LaneMask outside = active & beyond<max_lanes>(offsets, bytes, worker.scratch_bytes)) {
    const u32 lane = std::countr_zero(outside);
    fail_scratch(wave, worker, request.bad(lane), offsets[lane]);
  }
  const bool by_words =
      all_zero(active, [&](size_t lane) { return ((offsets[lane] & 3) + element - 1) / 4; }) &&
      (event.direction != Direction::atomic || bytes == 4);
  const Transfer transfer =
      bytes == element ? request.transfer : transfer_for(event.direction, 4, false, worker.program->simd);
  event.base =
      worker.memory->regions[scratch_region].physical + u64{wave.slot} * worker.scratch_bytes * wave_size;
  alignas(64) std::array<u32, max_lanes> places;
  for (u32 word = 0; word < divide_up(bytes, 4); ++word) {
    for (u32 lane = 0; lane < max_lanes; ++lane)
      places[lane] = interleaved(offsets[lane] + 4 * word, lane, wave_size);
    site.describe<max_lanes>(Space::scratch, scratch_region, places.data(), element, active);
    constexpr u32 work = 30;
    worker.access_work += work + 4 * site.runs;
    if (by_words) {
      complete(event, wave.scratch, wave, worker, transfer, request.registers.from_word(word));
    } else {
      worker.observer->on_access(worker.origin, event);
    }
    event.continues = true;
  }
  if (!by_words) transfer_bytewise(request, offsets, active);
}

}  // namespace

void transfer_watched(std::byte* memory, const Lanes& lanes, Wave& wave, Worker& worker, Transfer transfer,
                      const Registers& registers) {
  std::array<std::array<std::byte, max_bytes>, max_lanes> before;
  for (const u32 lane : SetBits(lanes.active)) {
    std::memcpy(before[lane].data(), memory + lanes.offsets[lane], lanes.bytes);
  }
  transfer(memory, lanes, wave, registers);
  for (const u32 lane : SetBits(lanes.active)) {
    worker.memory_changed |= std::memcmp(before[lane].data(), memory + lanes.offsets[lane], lanes.bytes) != 0;
  }
}

void Request::access_scratch(const u32* offsets, LaneMask active) {
  Multiversioned<access_words>::at(worker.program->simd)(*this, offsets, active);
}

}  // namespace wavegrind::engine::memory
