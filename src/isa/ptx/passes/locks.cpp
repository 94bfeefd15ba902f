#include "isa/ptx/passes/locks.h"

#include <algorithm>
#include <span>

namespace wavegrind::isa::ptx {
namespace {

bool same_place(const Step& step, const Step& other) {
  return step.kind == Step::Kind::memory && step.sources[0] == other.sources[0] &&
         step.access.displacement == other.access.displacement && step.access.space == other.access.space;
}

bool needs_all_lanes(const Step& step) {
  return step.kind == Step::Kind::barrier || step.kind == Step::Kind::ballot;
}

/// The loop's only access, if that waits for another lane's write: it is the same in every round.
const Step* poll_of(const Routine& routine, const Schedule& schedule, u32 head) {
  const Schedule::Place& place = schedule.places[head];
  if (place.repeat_rank == none) return nullptr;
  const Step* poll = nullptr;
  std::vector<u32> written;
  for (const Stop& stop : std::span(schedule.stops).subspan(place.rank, place.repeat_rank - place.rank)) {
    if (stop.repeats) continue;
    for (const Step& step : routine.blocks[stop.block].steps) {
      if (step.result) written.push_back(step.result.index);
      if (step.kind != Step::Kind::memory && !needs_all_lanes(step)) continue;
      if (poll != nullptr || !step.result || (step.access.atomic == nullptr && !step.access.is_volatile))
        return nullptr;
      poll = &step;
    }
  }
  const auto changes = [&](Ref source) { return std::ranges::contains(written, source.index); };
  return poll == nullptr || std::ranges::any_of(poll->sources, changes) ? nullptr : poll;
}

struct Release {
  u32 block = none;
  u32 instruction = 0;
};

/// The last one that only lanes with the lock reach, before they meet the others or take the lock again.
Release release_of(const Routine& routine, const Schedule& schedule, u32 head) {
  Release release;
  const Step* poll = poll_of(routine, schedule, head);
  if (poll == nullptr) return release;
  const Schedule::Place& loop = schedule.places[head];
  // Compilers often peel the first attempt off the loop.
  const auto skips_lock = [&](u32 block) {
    return schedule.places[block].rank < loop.rank &&
           std::ranges::none_of(
               routine.blocks[block].steps,
               [&](const Step& step) { return step.result && same_place(step, *poll); });
  };
  const u32 end = loop.loop == none ? schedule.stops.size() : schedule.places[loop.loop].repeat_rank;
  for (u32 rank = loop.repeat_rank + 1; rank < end; ++rank) {
    const auto [block, repeats] = schedule.stops[rank];
    const Schedule::Place& place = schedule.places[block];
    if (repeats) continue;
    if (std::ranges::any_of(place.predecessors, skips_lock)) break;
    const bool in_inner_loop = place.loop != loop.loop || place.repeat_rank != none;
    for (const Step& step : routine.blocks[block].steps) {
      if (needs_all_lanes(step) || (in_inner_loop && same_place(step, *poll))) return release;
      if (same_place(step, *poll) && step.access.direction != engine::Direction::read)
        release = {block, step.instruction};
    }
  }
  return release;
}

/// So that lanes meet again for what follows the release, which may be a barrier.
void end_block_at(Routine& routine, Release release) {
  const u32 next = release.instruction + 1;
  if (next == routine.blocks[release.block].end) return;
  const auto renumber = [&](u32& target) { target += target != none && target > release.block ? 1 : 0; };
  for (Block& block : routine.blocks) {
    for (Edge& edge : block.exit.edges) renumber(edge.target);
    renumber(block.exit.otherwise);
  }
  Block& block = routine.blocks[release.block];
  const auto later = std::ranges::lower_bound(block.steps, next, {}, &Step::instruction);
  Block rest{next, block.end, {later, block.steps.end()}, std::move(block.exit)};
  block.steps.erase(later, block.steps.end());
  block.end = next;
  block.exit = {.edges = {{release.block + 1}}};
  routine.blocks.insert(routine.blocks.begin() + release.block + 1, std::move(rest));
}

void extend_loop(Schedule& schedule, u32 head, u32 last) {
  const u32 from = schedule.places[head].repeat_rank, to = schedule.places[last].rank;
  const auto stops = schedule.stops.begin();
  std::rotate(stops + from, stops + from + 1, stops + to + 1);
  for (u32 rank = from; rank <= to; ++rank) {
    const auto [block, repeats] = schedule.stops[rank];
    Schedule::Place& place = schedule.places[block];
    (repeats ? place.repeat_rank : place.rank) = rank;
    if (!repeats && place.loop == schedule.places[head].loop) place.loop = head;
  }
}

}  // namespace

void let_lock_holders_run(Routine& routine, Schedule& schedule) {
  std::vector<Release> releases;
  for (const u32 head : schedule.order)
    if (const Release release = release_of(routine, schedule, head); release.block != none)
      releases.push_back(release);
  if (releases.empty()) return;
  // From the end, so that the numbers of the blocks that remain still hold.
  std::ranges::sort(releases, std::ranges::greater{}, &Release::instruction);
  for (const Release release : releases) end_block_at(routine, release);
  schedule = schedule_blocks(routine);
  for (const u32 head : schedule.order)
    if (const Release release = release_of(routine, schedule, head); release.block != none)
      extend_loop(schedule, head, release.block);
}

}  // namespace wavegrind::isa::ptx
