#include "api/guessing/guesser.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "api/arguments/options.h"
#include "api/guessing/group_shape.h"
#include "api/sampling.h"

namespace wavegrind::api {
namespace {

using Outcome = Trial::Outcome;
using Role = Meaning::Role;

// A launch of guessed size should answer within a second.
constexpr u64 launch_work = work_per_second / 2;
constexpr u64 max_trial_work = work_per_second / 10;
constexpr u64 glance_work = work_per_second / 300;
constexpr u32 max_corrections = 40;
// Up to here an overrun is a halo or a bug. Beyond it, the grid is too large for the data.
constexpr double far_reach = 1.25;

bool is_same_fault(const Trial& a, const Trial& b) {
  const auto& [first, second] = std::tie(a.result.profile.fault, b.result.profile.fault);
  return first && second && first->instruction == second->instruction;
}

/// After another guess has changed, buffers grow again from the start.
Choices ungrown(Choices choices) {
  for (ArgumentChoice& argument : choices.arguments) argument.bytes = 0;
  return choices;
}

Choices halved(Choices choices) {
  ++choices.halvings;
  return ungrown(std::move(choices));
}

}  // namespace

Guesser::Guesser(Simulator& simulator, const device::Device& device, const loader::Module& module,
                 const loader::Kernel& kernel, const LaunchOptions& options)
    : drafter_(module, kernel, options), trials_(simulator, device, drafter_) {
  choices_.arguments.resize(drafter_.slots().size());
  if (!options.local.empty()) {
    choices_.local = to_dim3(options.local);
  } else if (kernel.required_group_size) {
    choices_.local = *kernel.required_group_size;
  } else {
    const u32 max_items = std::min(kernel.max_group_size, device.chip.max_group_size);
    const std::vector<Dim3> shapes = group_shapes(drafter_.dimensions(), max_items, options.global);
    choices_.local = shapes.front();
    if (kernel.resources.lds_bytes != 0 && shapes.size() > 1) {
      // Groups of a small problem finish, so that they can be compared.
      Choices small = choices_;
      while (drafter_.can_halve(small) && volume(drafter_.extent(small)) > 1 << 14) small = halved(small);
      fit_group_to_arrays(small, shapes, trials_);
      choices_.local = small.local;
    }
  }
  if (!drafter_.guesses_global() && draft().guessed.arguments.empty()) return;
  wake_first_group();
  fit_grid();
  settle();
  if (drafter_.guesses_global()) {
    drop_idle_groups();
    settle();
  }
}

/// A number that is no size, such as the step of an algorithm, may switch the kernel off when it is large.
void Guesser::wake_first_group() {
  std::vector<size_t> doubtful;
  for (size_t position = 0; position < choices_.arguments.size(); ++position) {
    const Drafter::Slot& slot = drafter_.slots()[position];
    const bool is_parameter = slot.meaning.role == Role::unknown || slot.meaning.role == Role::constant;
    if (slot.is_integer() && !slot.given && is_parameter) doubtful.push_back(position);
  }
  if (doubtful.empty() || !is_idle(choices_, first_group)) return;
  for (const u32 number : {1, 0}) {
    for (const size_t position : doubtful) {
      Choices candidate = choices_;
      candidate.arguments[position].number = number;
      if (is_idle(candidate, first_group)) continue;
      choices_ = std::move(candidate);
      return;
    }
  }
}

bool Guesser::is_idle(const Choices& choices, const Dim3& group) {
  return trials_.run(choices, group, glance_work).outcome == Outcome::idle;
}

/// Finds how the grid lies over the problem: the last group should have work, and end where the buffers do.
void Guesser::fit_grid() {
  std::vector<Choices> candidates{choices_};
  const auto add = [&](auto change) { change(candidates.emplace_back(choices_)); };
  const Dim3 extent = drafter_.extent(choices_);
  if (drafter_.dimensions() == 1 && drafter_.has_table()) {
    add([](Choices& choices) { choices.layout = Layout::group_per_row; });
    add([](Choices& choices) { choices.layout = Layout::item_per_row; });
  } else if (drafter_.dimensions() > 1 && extent[0] != extent[1]) {
    add([](Choices& choices) { choices.rows_along_x = true; });
  }
  // A flat group often walks down a square tile, as in a transpose.
  if (const Dim3& local = choices_.local; drafter_.dimensions() == 2 && local[1] > 1 && local[0] > local[1]) {
    add([&](Choices& choices) { choices.divisor[1] = local[0] / local[1]; });
  }
  if (candidates.size() == 1) return;
  for (const Choices& candidate : candidates) {
    const Trial trial = trials_.run(candidate, last_group, glance_work);
    if (trial.outcome == Outcome::ran || trial.outcome == Outcome::too_long ||
        (trial.outcome == Outcome::overran && trial.reach < far_reach)) {
      choices_ = candidate;
      return;
    }
  }
}

/// A kernel that gives each work-item several elements leaves the far groups with nothing to do.
void Guesser::drop_idle_groups() {
  if (!is_idle(choices_, last_group) || is_idle(choices_, first_group)) return;
  for (u32 axis = 0; axis < drafter_.dimensions(); ++axis) {
    Dim3 farthest{};
    farthest[axis] = last_group[axis];
    // Half of the grid must be idle: a border alone is no reason.
    const auto is_half_idle = [&] {
      Dim3 middle{};
      middle[axis] = divide_up(draft().recipe.grid.groups()[axis], 2);
      return is_idle(choices_, farthest) && is_idle(choices_, middle);
    };
    while (draft().recipe.grid.groups()[axis] > 1 && is_half_idle()) choices_.divisor[axis] *= 2;
  }
}

/// One group's share of the work that a launch of guessed size may take.
u64 Guesser::fair_work(const Choices& choices) const {
  return std::max<u64>(launch_work / volume(drafter_.draft(choices).recipe.grid.groups()), 10'000);
}

/// The first trial that fails, or else the longest.
Trial Guesser::try_suspects(Choices& choices) {
  Trial longest;
  for (const Dim3& group : suspects_) {
    Trial trial = trials_.run_growing(choices, group, std::min(8 * fair_work(choices), max_trial_work));
    // Alone, any group but the first may wait for those before it.
    if (trial.outcome == Outcome::hung && group != first_group) continue;
    if (!trial.finished()) return trial;
    if (trial.result.progress.work > longest.result.progress.work) longest = std::move(trial);
  }
  return longest;
}

void Guesser::settle() {
  for (bool may_shorten = true; corrections_ < max_corrections; ++corrections_) {
    const Trial trial = try_suspects(choices_);
    if (trial.outcome == Outcome::too_long && std::exchange(may_shorten, false) && shorten_loops()) continue;
    if (trial.finished() || trial.outcome == Outcome::too_long) {
      const bool heavy = !trial.finished() || trial.result.progress.work > fair_work(choices_);
      if (!heavy || !drafter_.can_halve(choices_)) return;
      choices_ = halved(choices_);
    } else if (!remedy(trial)) {
      return;
    }
  }
}

/// Random integers make long loops where a kernel takes them for the starts of rows, or for lengths.
bool Guesser::shorten_loops() {
  for (const Content content : {Content::row_starts, Content::lengths}) {
    for (size_t position = 0; position < choices_.arguments.size(); ++position) {
      if (!drafter_.slots()[position].is_guessed_buffer()) continue;
      Choices candidate = choices_;
      candidate.arguments[position].content = content;
      if (draft().recipe.arguments[position].buffer()->type.is_real() || !try_suspects(candidate).finished())
        continue;
      choices_ = std::move(candidate);
      return true;
    }
  }
  return false;
}

/// Each differs from the present choices in one guess that might be to blame, likeliest first.
std::vector<Choices> Guesser::alternatives(const Trial& failure) const {
  std::vector<Choices> candidates;
  const Choices base = failure.outcome == Outcome::too_big ? ungrown(choices_) : choices_;
  const auto add = [&](auto change) { change(candidates.emplace_back(base)); };
  const bool overran = failure.outcome == Outcome::overran;
  if (failure.outcome == Outcome::strayed && failure.result.profile.fault->message.contains("local memory")) {
    for (const u32 scale : {2, 4, 8, 16}) add([=](Choices& choices) { choices.local_scale *= scale; });
  }
  for (const bool integers : {choices_.untyped_as_integers, true}) {
    for (const std::optional<u32> limit : {choices_.index_limit, {256}, {16}, {2}}) {
      if (limit > choices_.index_limit.value_or(~0U)) continue;
      add([=](Choices& choices) {
        std::tie(choices.index_limit, choices.untyped_as_integers) = std::pair(limit, integers);
      });
    }
  }
  if (failure.outcome == Outcome::hung) {
    // Locks start free. Zeros would cure many a fault too, but only by leaving the kernel nothing to do.
    add([](Choices& choices) { choices.index_limit = 0; });
    return candidates;
  }
  for (size_t position = 0; position < choices_.arguments.size(); ++position) {
    const Drafter::Slot& slot = drafter_.slots()[position];
    if (!slot.is_integer() || slot.given || choices_.arguments[position].number) continue;
    const auto set = [&](u32 number) {
      add([=](Choices& choices) { choices.arguments[position].number = number; });
    };
    if (slot.meaning.role == Role::offset && !overran) set(2 * drafter_.extent(choices_)[0]);
    // A kernel's only integer is its count: making that small would hide the fault, not explain it.
    if (slot.meaning.role == Role::unknown &&
        std::ranges::count_if(drafter_.slots(), &Drafter::Slot::is_integer) > 1) {
      for (const u32 number : {16, 1}) set(number);
    }
  }
  // A product of two large sizes wraps around.
  for (Choices smaller = choices_; failure.outcome == Outcome::strayed && drafter_.can_halve(smaller);) {
    smaller = halved(smaller);
    if (smaller.halvings % 2 == 0) candidates.push_back(smaller);
  }
  if (overran && failure.reach >= far_reach && drafter_.guesses_global()) {
    for (u32 step = 1; step <= 12; ++step) {
      add([=](Choices& choices) { choices.halvings += step; });
      add([=, this](Choices& choices) { choices.divisor[drafter_.dimensions() - 1] <<= step; });
    }
  }
  return candidates;
}

bool Guesser::remedy(const Trial& failure) {
  if (failure.outcome == Outcome::faulted || failure.outcome == Outcome::refused) return false;
  const bool may_halve = failure.outcome == Outcome::too_big && drafter_.can_halve(choices_);
  // Other causes were ruled out before the first halving.
  if (may_halve && choices_.halvings != 0) {
    choices_ = halved(choices_);
    return true;
  }
  const LaunchOptions present = drafter_.draft(ungrown(choices_)).guessed;
  std::optional<Choices> partial;
  for (Choices& candidate : alternatives(failure)) {
    if (drafter_.draft(ungrown(candidate)).guessed == present) continue;
    const Trial trial = try_suspects(candidate);
    if (trial.finished() || trial.outcome == Outcome::too_long) {
      choices_ = ungrown(std::move(candidate));
      return true;
    }
    const bool got_further = trial.outcome == Outcome::too_big
                                 ? failure.outcome == Outcome::strayed && drafter_.can_halve(candidate)
                                 : trial.result.profile.fault && !is_same_fault(trial, failure) &&
                                       trial.result.progress.work > failure.result.progress.work;
    if (got_further && !partial) partial = std::move(candidate);
  }
  if (may_halve) partial = halved(choices_);
  if (partial) choices_ = ungrown(*partial);
  return partial.has_value();
}

Draft Guesser::take_draft() {
  trials_.release_memory();
  return draft();
}

bool Guesser::correct(const RunResult& result) {
  if (!result.profile.fault || ++corrections_ > max_corrections) return false;
  const Draft before = draft();
  if (!drafter_.guesses_global() && before.guessed.arguments.empty()) return false;
  const Trial trial = judge(result, before.recipe);
  if (trials_.grow(choices_, trial)) return true;
  if (trial.outcome == Outcome::faulted || trial.outcome == Outcome::too_long) return false;
  if (std::ranges::contains(suspects_, result.profile.fault->group)) return false;
  suspects_.push_back(result.profile.fault->group);
  settle();
  return draft().guessed != before.guessed;
}

}  // namespace wavegrind::api
