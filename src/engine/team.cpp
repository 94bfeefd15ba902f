#include "engine/team.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#ifdef WAVEGRIND_RACES
#include <sanitizer/tsan_interface.h>
#endif

namespace wavegrind::engine {
namespace {

constexpr u32 max_workers = 256;

u32 cores() { return tbb::info::default_concurrency(); }

/// Tells ThreadSanitizer, which sees neither oneTBB nor this file, that what a thread did before `leave`
/// happens before what another does after `take`.
struct Handover {
#ifdef WAVEGRIND_RACES
  void leave() { __tsan_release(this); }
  void take() { __tsan_acquire(this); }
#else
  void leave() {}
  void take() {}
#endif
};

}  // namespace

struct Team::Arena {
  // Without this, oneTBB never starts more threads than there are cores.
  tbb::global_control limit;
  tbb::task_arena arena;

  explicit Arena(u32 workers)
      : limit(tbb::global_control::max_allowed_parallelism, std::max(workers, cores())), arena(workers) {}
};

Team::Team(u32 workers) : size_(std::min(workers != 0 ? workers : cores(), max_workers)) {}

Team::~Team() = default;

void Team::run(bool parallel, const std::function<void(u32)>& task) {
  if (!parallel || size_ == 1) {
    for (u32 worker = 0; worker < size_; ++worker) task(worker);
    return;
  }
  if (!arena_) arena_ = std::make_unique<Arena>(size_);
  Handover start;
  Handover end;
  const auto work = [&](u32 worker) {
    start.take();
    task(worker);
    end.leave();
  };
  start.leave();
  arena_->arena.execute([&] { tbb::parallel_for(0U, size_, work, tbb::static_partitioner{}); });
  end.take();
}

}  // namespace wavegrind::engine
