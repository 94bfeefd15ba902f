#include "model/memory_system.h"

#include <algorithm>

#include "model/atomic_passes.h"
#include "model/texture_unit.h"

namespace wavegrind::model {
namespace {

using engine::Direction;
using enum profile::Counter;

Caches make_caches(u32 count, const device::Cache& cache, u32 taken = 0) {
  return {count, (cache.bytes - taken) / cache.line_bytes, cache.ways};
}

}  // namespace

[[gnu::noinline]] void MemorySystem::keep_example(Record& record, u32 cost, const engine::Origin& origin,
                                                  const engine::Access& access) const {
  const engine::Lanes& lanes = access.lanes;
  record.bytes = std::max(record.bytes, lanes.bytes);
  record.example_cost = cost;
  profile::Example& example = record.example;
  example.group = origin.group;
  example.wave = origin.wave;
  example.active = lanes.active;
  example.offsets.assign(wave_size_, 0);
  for (const u32 lane : SetBits(lanes.active)) example.offsets[lane] = access.start + lanes.offsets[lane];
  if (access.space != engine::Space::local) return;
  example.lane_groups = workers_[origin.worker].banks.groups(lanes, access.direction);
}

SiteMemo& MemorySystem::renew_memo(Worker& worker, const engine::Access& access, u32 region) {
  if (access.site >= worker.memos.size()) [[unlikely]]
    worker.memos.resize(access.site + 1);
  SiteMemo& memo = worker.memos[access.site];
  memo.charge();
  memo.key = Key(access.instruction, region, access.direction);
  memo.record = &worker.tally[memo.key].record;
  memo.space = access.space;
  return memo;
}

[[gnu::noinline]] void MemorySystem::local_access(const engine::Origin& origin,
                                                  const engine::Access& access) {
  Worker& worker = workers_[origin.worker];
  if (!access.repeats) {
    renew_memo(worker, access, Key::local_region).banks =
        worker.banks.cost(access.lanes, access.direction, access.combines_lanes);
  }
  SiteMemo& memo = worker.memos[access.site];
  ++memo.times;
  if (memo.record->prefers(memo.banks.cycles, origin.group, origin.wave))
    keep_example(*memo.record, memo.banks.cycles, origin, access);
}

SiteMemo& MemorySystem::trace_lines(MemorySystem& self, Worker& worker, const engine::Access& access) {
  SiteMemo& memo = renew_memo(worker, access, access.region);
  const engine::Lanes& lanes = access.lanes;
  const Direction direction = access.direction;
  memo.address = access.address();
  const std::span<const TouchedLine> touched = worker.coalescer.lines(lanes, memo.address);
  if (touched.size() > memo.lines.size()) [[unlikely]]
    memo.lines.resize(touched.size());
  const std::span lines(memo.lines.data(), touched.size());

  Footprint footprint{.lines = static_cast<u32>(lines.size()),
                      .bytes = std::popcount(lanes.active) * lanes.bytes};
  u32 words = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    const TouchedLine line = touched[i];
    const u8 sectors = touched_sectors(line.words);
    lines[i] = {line.number, line.words, sectors, 0, direction == Direction::read};
    footprint.sectors += std::popcount(sectors);
    footprint.pieces += self.l1_fill_.count(sectors);
    words += std::popcount(line.words);
  }
  const u32 distinct_bytes = std::min(4 * words, footprint.bytes);
  footprint.lines_needed = ((distinct_bytes - 1) >> self.l1_shift_) + 1;
  if (access.texels != 0) {
    footprint.address_cycles = texture_cycles(access, self.wave_size_, lines.size(), footprint.lines_needed);
  } else {
    footprint.address_cycles =
        access.repeats ? memo.footprint.address_cycles : self.address_unit_.cycles(lanes, direction);
  }

  if (direction != Direction::read) footprint.pieces = 0;
  if (direction == Direction::write) {
    footprint.partial_sectors = footprint.sectors;
    for (LineUse& line : lines) {
      const u32 covered = covered_sectors(line.words);
      // Narrow elements that lie apart fill no word, and so no sector.
      if (footprint.bytes >= 4 * words) footprint.partial_sectors -= std::popcount(covered);
      if (!access.coherent) line.filled = self.l1_fill_.rounded_in(covered);
    }
  } else if (direction == Direction::atomic && footprint.bytes > distinct_bytes) {
    footprint.collisions = (footprint.bytes - distinct_bytes) / lanes.bytes;
    if (!access.combines_lanes) {
      const auto passes =
          atomic_passes(lanes, memo.address, touched, 1U << self.l1_shift_, self.atomic_piece_bytes_);
      for (size_t i = 0; i < lines.size(); ++i) lines[i].passes = passes[i];
    }
  }
  memo.footprint = footprint;
  return memo;
}

template <Simd Level, Ways Known>
void MemorySystem::load_lines(const engine::Origin& origin, SiteMemo& memo, u32 distance) {
  const Caches::Handle cache = first_level_of(origin);
  const Moment now = shared_.moment(origin.step);
  const SharedMemorySystem::Sender l2(shared_, origin, memo.key, l1_shift_);
  u32 misses = 0;
  bool late = false;
  for (const LineUse& use : std::span(memo.lines.data(), memo.footprint.lines)) {
    const u32 number = use.number + distance;
    u32 fetched = 0;
    {
      auto line = touch_first_level<Level, Known>(cache, number);
      const u32 lacking = use.sectors & ~line.state();
      if (lacking == 0) {
        late |= line.is_on_its_way(now);
        continue;
      }
      fetched = l1_fill_.rounded_out(lacking);
      line.add_state(fetched);
      line.fetch(now);
    }
    misses += l1_fill_.count(fetched);
    l2.send(number, fetched);
  }
  memo.missed_pieces += misses;
  memo.late_times += late || misses != 0;
}

template <Simd Level, Ways Known>
void MemorySystem::pass_lines_on(const engine::Origin& origin, const SiteMemo& memo, u32 distance) {
  const Caches::Handle cache = first_level_of(origin);
  const SharedMemorySystem::Sender l2(shared_, origin, memo.key, l1_shift_);
  for (const LineUse& use : std::span(memo.lines.data(), memo.footprint.lines)) {
    const u32 number = use.number + distance;
    if (memo.key.direction() != Direction::write) {
      l2.send(number, use.sectors, use.passes);
      continue;
    }
    if (use.filled != 0) touch_first_level<Level, Known>(cache, number).add_state(use.filled);
    l2.send_write(number, use.sectors, use.words);
  }
}

template <Simd Level, Ways Known>
void MemorySystem::global_access(MemorySystem& self, const engine::Origin& origin,
                                 const engine::Access& access) {
  Worker& worker = self.workers_[origin.worker];
  worker.units_seen = std::max(worker.units_seen, origin.unit + 1);
  const u64 address = access.address();
  const bool same_lines =
      access.repeats && ((address - worker.memos[access.site].address) & low_bits(self.l1_shift_)) == 0;
  SiteMemo& memo = same_lines ? worker.memos[access.site] : self.trace_lines_(self, worker, access);
  ++memo.times;
  memo.requests += !access.continues;
  if (memo.record->prefers(memo.footprint.lines, origin.group, origin.wave)) [[unlikely]]
    self.keep_example(*memo.record, memo.footprint.lines, origin, access);

  const u32 distance = (address - memo.address) >> self.l1_shift_;
  if (access.direction == Direction::read) {
    if (!access.coherent) return self.load_lines<Level, Known>(origin, memo, distance);
    memo.missed_pieces += memo.footprint.pieces;
    ++memo.late_times;
  }
  self.pass_lines_on<Level, Known>(origin, memo, distance);
}

template <Simd Level>
void MemorySystem::scalar_lines(MemorySystem& self, const engine::Origin& origin,
                                const engine::ScalarAccess& access, Record& record) {
  Worker& worker = self.workers_[origin.worker];
  worker.units_seen = std::max(worker.units_seen, origin.unit + 1);
  const u32 shift = self.scalar_shift_;
  for (u64 line = access.address >> shift; line <= (access.address + access.bytes - 1) >> shift; ++line) {
    if (self.scalar_caches_.touch<Level>(self.scalar_cache_of_[origin.unit], line).was_present()) {
      ++record.counters[scalar_cache_hits];
      continue;
    }
    ++record.counters[scalar_cache_misses];
    SharedMemorySystem::Sender(self.shared_, origin, Key::scalar(access.instruction, access.region), shift)
        .send(line, low_bits((1U << shift) / sector_bytes));
  }
}

MemorySystem::MemorySystem(const device::Device& device, const engine::ChipShape& chip, u32 wave_size,
                           u32 workers, Simd simd, u32 carve_out)
    : wave_size_(wave_size),
      joined_(device.unit.joined),
      l1_shift_(std::countr_zero(device.l1.line_bytes)),
      scalar_shift_(std::countr_zero(device.scalar_cache.line_bytes)),
      atomic_piece_bytes_(std::min(device.channels.write_request_bytes, device.l1.line_bytes)),
      hashed_sets_(device.l1.hashed_sets),
      l1_fill_(device.l1.fill_bytes),
      address_unit_(device.address_unit, wave_size, device.l1.line_bytes),
      trace_lines_(Multiversioned<trace_lines>::at(simd)),
      first_levels_(make_caches(chip.units * joined_, device.l1, carve_out)),
      scalar_caches_(make_caches(chip.clusters(), device.scalar_cache)),
      shared_(device, chip, workers, simd) {
  with_level(simd, [&]<Simd Level> {
    global_access_ = first_levels_.has_few_ways()
                         ? Multiversioned<global_access<Level, Ways::few>>::template only_at<Level>()
                         : Multiversioned<global_access<Level, Ways::many>>::template only_at<Level>();
    scalar_lines_ = Multiversioned<scalar_lines<Level>>::template only_at<Level>();
  });
  for (u32 i = 0; i < workers; ++i)
    workers_.push_back({.coalescer = Coalescer(device.l1.line_bytes), .banks = LdsBanks(device.lds)});
  for (u32 unit = 0; unit < chip.units; ++unit)
    scalar_cache_of_.push_back(scalar_caches_[chip.cluster_of(unit)]);
}

void MemorySystem::on_access(const engine::Origin& origin, const engine::Access& access) {
  if (access.space == engine::Space::local) return local_access(origin, access);
  global_access_(*this, origin, access);
}

void MemorySystem::on_scalar_access(const engine::Origin& origin, const engine::ScalarAccess& access) {
  Record& record = workers_[origin.worker].tally[Key::scalar(access.instruction, access.region)].record;
  record.bytes = std::max(record.bytes, access.bytes);
  ++record.counters[scalar_requests];
  const u64 line = access.address >> scalar_shift_;
  if (line != (access.address + access.bytes - 1) >> scalar_shift_ ||
      !scalar_caches_.is_latest(scalar_cache_of_[origin.unit], line))
    return scalar_lines_(*this, origin, access, record);
  ++record.counters[scalar_cache_hits];
}

void MemorySystem::on_round_end(u32 steps, engine::Team& team) {
  shared_.serve_round(steps, std::ranges::max_element(workers_, {}, &Worker::units_seen)->units_seen, team);
}

Traffic MemorySystem::finish() {
  first_levels_.clear();
  scalar_caches_.clear();
  Traffic traffic;
  for (Worker& worker : workers_) {
    std::ranges::for_each(worker.memos, &SiteMemo::charge);
    worker.memos.clear();
    worker.tally.move_into(traffic.records);
    worker.units_seen = 0;
  }
  traffic.channels = shared_.finish(traffic.records);
  return traffic;
}

}  // namespace wavegrind::model
