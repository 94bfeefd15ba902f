#include <algorithm>

#include "engine/memory/bounds.h"
#include "engine/memory/handlers.h"

namespace wavegrind::engine::memory {
namespace {

/// A load that ends beyond its descriptor's limit or its buffer. Returns the bytes that it read.
[[gnu::noinline]] u32 load_partly(const Site<ScalarLoad>& site, u64 address, u32 offset, Wave& wave,
                                  const Worker& worker) {
  const ScalarLoad& load = site.description;
  u32 wanted = load.bytes;
  if (load.limit) {
    const u32 limit = *wave.words(load.limit);
    wanted = std::min(wanted, limit > offset ? (limit - offset) & ~3U : 0);
  }
  const Place place = worker.memory->find(address);
  // Compilers read a whole word for a byte or a short at its start.
  if (wanted > round_up(place.room(), 4)) {
    fail_global(wave, worker, {site.instruction, max_lanes, Direction::read, wanted}, address);
  }
  std::fill_n(wave.words(load.result), divide_up(load.bytes, 4), 0);
  if (wanted != 0) std::memcpy(wave.words(load.result), place.host(), std::min<u64>(wanted, place.room()));
  return wanted;
}

[[gnu::noinline]] void load_scalars(const Site<ScalarLoad>& site, Wave& wave, Worker& worker) {
  const ScalarLoad& load = site.description;
  const u64 offset = (load.offset ? *wave.words(load.offset) : 0) + load.displacement;
  const u64 address = (wave.wide(load.base.offset) + offset) & -u64{std::min(load.bytes, 4U)};
  const Place place = worker.memory->find(address);
  u32 bytes = load.bytes;
  if (load.limit || bytes > place.room() || bytes < 4) [[unlikely]] {
    bytes = load_partly(site, address, offset, wave, worker);
    if (bytes == 0) return;
  } else {
    u32* result = wave.words(load.result);
    const std::byte* source = place.host();
#pragma GCC novector
    for (u32 word = 0; word < bytes / 4; ++word) std::memcpy(result + word, source + 4 * word, 4);
  }
  constexpr u32 work = 4;
  worker.access_work += work;
  wave.scalar_load_in_flight = true;
  worker.observer->on_scalar_access(
      worker.origin, {site.instruction, place.index, bytes, place.region->physical + place.offset});
}

}  // namespace

void scalar_handler(const Op* op, Wave& wave, Worker& worker) {
  load_scalars(worker.program->scalar_loads[op->sources[0]], wave, worker);
  WAVEGRIND_CONTINUE_AT(op + 1);
}

}  // namespace wavegrind::engine::memory
