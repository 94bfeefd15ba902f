#include "tuning/ranker.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>
#include <variant>

#include "api/arguments/options.h"
#include "engine/team.h"
#include "support/error.h"
#include "support/files.h"
#include "toolchain/cache.h"
#include "tuning/json.h"
#include "tuning/merge.h"
#include "tuning/output_check.h"
#include "tuning/variant_run.h"

namespace wavegrind::tuning {
namespace {

using profile::Failure;
using profile::Variant;
using Role = Parameter::Role;

// Builds that are held in memory at a time.
constexpr size_t builds_per_worker = 16;

/// The kernels, or the compiler's message.
using Built = std::variant<std::vector<api::Target>, std::string>;

Built try_build(const Sweep& sweep, const api::Request& request) try {
  std::vector<api::Target> kernels = build_kernels(request);
  // The source's own value would win, and the variants would tie for being the same.
  for (const Parameter& parameter : sweep.parameters) {
    if (kernels.front().build.log.contains(fmt::format("'{}' macro redefined", parameter.name)))
      return fmt::format("the source defines {0} itself: put `#ifndef {0}` and `#endif` around that",
                         parameter.name);
  }
  return kernels;
} catch (const InputError& error) {
  return error.what();
}

/// On threads of its own, since a task waits for a compiler, and may use oneTBB's for a launch.
void for_each_index(size_t count, u32 workers, const std::function<void(size_t)>& task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) task(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (u32 i = 1; i < std::min<size_t>(workers, count); ++i)
    helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

/// Each worker has a copy of the buffers, and all share half of the host's memory.
u32 workers_that_fit(const api::Recipe& recipe) {
  u64 bytes = 1;
  for (const api::ArgumentRecipe& argument : recipe.arguments)
    bytes += argument.buffer() != nullptr ? argument.buffer()->bytes : 0;
  const u64 memory = static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::clamp<u64>(memory / 2 / bytes, 1, ~u32{0});
}

std::string describe_device(const device::Device& device) {
  std::string figures = device.target;
  for (const device::Figure& figure : device.figures) figures += figure.key + '=' + figure.value + '\n';
  return fmt::format("--device {} with figures of the digest {:016x}", device.name, digest(figures));
}

class Ranker {
 public:
  Ranker(const Plan& plan, profile::Shard shard, Journal& journal, const SweepListener& listener)
      : plan_(plan),
        journal_(journal),
        listener_(listener),
        threads_(engine::Team(plan.sweep.request.host.threads).size()) {
    ranking_ = {.definition = define(plan),
                .parameters = parameter_names(plan.sweep),
                .tolerance = plan.sweep.request.tolerance,
                .shard = shard,
                .total = static_cast<u32>(plan.space.points.size()),
                .excluded = plan.space.excluded,
                .files = plan.sources.files,
                .include_folders = plan.sources.include_folders};
    progress_.total = (ranking_.total + shard.count - shard.number) / shard.count;
  }

  profile::Ranking run() {
    const u32 rest = find_reference();
    std::map<std::string, std::vector<u32>> by_build;
    for (u32 index = rest; index < ranking_.total; ++index) {
      if (!is_ours(index)) continue;
      if (const std::optional<api::Request> request = request_or_failure(index))
        by_build[build_key(*request)].push_back(index);
    }
    std::vector<std::vector<u32>> batch;
    for (auto& [key, indices] : by_build) {
      batch.push_back(std::move(indices));
      if (batch.size() == builds_per_worker * threads_) run_batch(std::exchange(batch, {}));
    }
    if (!batch.empty()) run_batch(batch);
    settle_ranks(ranking_);
    refuse_edits();
    complete_exhibits();
    return std::move(ranking_);
  }

 private:
  bool is_ours(u32 index) const { return index % ranking_.shard.count == ranking_.shard.number - 1; }
  api::Request request_of(u32 index) const { return request_at(plan_.sweep, plan_.space.points[index]); }

  /// Each variant reads the files afresh, so an edit would mix two kernels in one ranking.
  void refuse_edits() const {
    if (const std::optional<std::string> path = changed_file(plan_.sources))
      throw InputError(fmt::format("{} changed during the sweep: run the command again", *path));
  }

  std::optional<api::Request> request_or_failure(u32 index) try {
    return request_of(index);
  } catch (const InputError& error) {
    keep(index, Variant{.failure = Failure{Failure::Stage::launch, error.what()}});
    return std::nullopt;
  }

  /// Runs variants in their order until one works. Returns the index of the first that it has not tried.
  u32 find_reference() {
    std::map<std::string, Built> builds;
    u32 index = 0;
    for (; index < ranking_.total && !reference_; ++index) {
      const std::optional<api::Request> request = request_or_failure(index);
      if (!request) continue;
      const std::string key = build_key(*request);
      if (!builds.contains(key)) builds.emplace(key, try_build(plan_.sweep, *request));
      const Built& built = builds.at(key);
      // Every variant would fail for a mistyped name, each after its own build.
      if (built.index() == 0 && find_role(plan_.sweep, Role::kernel) == nullptr &&
          request->kernel == plan_.sweep.request.kernel)
        choose_compared(*bind_kernel(plan_, *request, std::get<0>(built)).target.kernel);
      run_variant(index, *request, built);
    }
    return index;
  }

  void choose_compared(const loader::Kernel& kernel) {
    if (!plan_.sweep.compared) return;
    ranking_.compared.emplace();
    for (const std::string& name : *plan_.sweep.compared)
      ranking_.compared->push_back(api::find_argument(kernel, name));
  }

  void adopt_reference(u32 index, const api::Request& request, const Bound& bound, Simulated simulated) {
    const api::Target& target = bound.target;
    ranking_.device = target.device.name;
    ranking_.device_title = target.device.title;
    ranking_.default_device = target.default_device;
    ranking_.compiler = target.build.compiler;
    ranking_.definition.insert(ranking_.definition.end(),
                               {describe_device(target.device), "the compiler " + target.build.compiler});
    ranking_.guessed = api::to_words(simulated.run.guessed);
    ranking_.first = labelled(index, simulated.variant);
    ranking_.blank_outputs = !simulated.run.profile.sample &&
                             is_blank({simulated.run.recipe, simulated.run.data,
                                       ranking_.compared.value_or(simulated.variant.launch.written)});
    // Another build of wavegrind may have another model.
    shared_key_.add_installed("/proc/self/exe").add(describe_device(target.device));
    for (const std::string& setting : target.device.what_if.settings) shared_key_.add(setting);
    const api::Limits& limits = request.limits;
    shared_key_.add(fmt::format("{} {} {} {} {} {}", limits.full, limits.budget,
                                limits.max_group_work.value_or(~u64{0}), request.tolerance,
                                ranking_.compared.has_value(),
                                fmt::join(ranking_.compared.value_or(std::vector<u32>{}), ",")));
    for (const profile::Attachment& file : ranking_.files) {
      if (file.name.starts_with('@')) shared_key_.add(file.name).add(std::to_string(file.digest));
    }
    shared_key_ = key_of(request, bound);
    reference_ = {std::move(simulated), build_key(request)};
  }

  /// The binary stands for the source, its headers and the compiler.
  toolchain::CacheKey key_of(const api::Request& request, const Bound& bound) const {
    toolchain::CacheKey key = shared_key_;
    key.add(bound.target.build.binary).add(bound.target.kernel->symbol).add(build_key(request));
    for (const std::string& word : api::to_words(bound.launch)) key.add(word);
    return key;
  }

  void run_batch(const std::vector<std::vector<u32>>& batch) {
    std::vector<Built> builds(batch.size());
    for_each_index(batch.size(), threads_, [&](size_t i) {
      builds[i] = try_build(plan_.sweep, request_of(batch[i].front()));
      const std::scoped_lock lock(mutex_);
      if (listener_) listener_(progress_);
    });
    std::vector<std::pair<u32, const Built*>> tasks;
    for (size_t i = 0; i < batch.size(); ++i) {
      for (const u32 index : batch[i]) tasks.emplace_back(index, &builds[i]);
    }
    const u32 workers =
        std::min<size_t>({threads_, tasks.size(), workers_that_fit(reference_->simulated.run.recipe)});
    for_each_index(tasks.size(), workers, [&](size_t i) {
      api::Request request = request_of(tasks[i].first);
      request.host.threads = threads_ / workers;
      run_variant(tasks[i].first, request, *tasks[i].second);
      refuse_edits();
    });
  }

  bool is_unsuitable(const Bound& bound) const {
    const Parameter* local = find_role(plan_.sweep, Role::local);
    if (local == nullptr || !local->is_automatic) return false;
    const loader::Kernel& kernel = *bound.target.kernel;
    const Dim3 shape = api::to_dim3(bound.launch.local);
    return shape != kernel.required_group_size.value_or(shape) ||
           volume(shape) > std::min(kernel.max_group_size, bound.target.device.chip.max_group_size);
  }

  void run_variant(u32 index, const api::Request& request, const Built& built) try {
    if (const auto* message = std::get_if<std::string>(&built))
      return keep(index, Variant{.failure = Failure{Failure::Stage::build, *message}});
    const Bound bound = bind_kernel(plan_, request, std::get<0>(built));
    if (is_unsuitable(bound)) return keep(index, std::nullopt);
    if (!reference_) {
      choose_compared(*bound.target.kernel);
      Simulated first = simulate(request, bound, ranking_, nullptr);
      keep(index, first.variant, &first.run.profile);
      if (!first.variant.failure) adopt_reference(index, request, bound, std::move(first));
      return;
    }
    const std::string key = key_of(request, bound).name();
    if (const std::optional<std::string> record = journal_.find(key))
      return keep(index, from_record(*record), nullptr, true);
    const Simulated simulated = simulate(request, bound, ranking_, &*reference_);
    if (!changed_file(plan_.sources)) journal_.add(key, to_record(simulated.variant));
    keep(index, simulated.variant, &simulated.run.profile);
  } catch (const InputError& error) {
    keep(index, Variant{.failure = Failure{Failure::Stage::launch, error.what()}});
  }

  Variant labelled(u32 index, Variant variant) const {
    variant.index = index;
    variant.values = plan_.space.points[index];
    if (variant.failure) return variant;
    const std::vector<std::string> chosen = options_at(plan_.sweep, variant.values);
    variant.options.insert(variant.options.begin(), chosen.begin(), chosen.end());
    return variant;
  }

  /// Without a variant, its group shape was unsuitable.
  void keep(u32 index, std::optional<Variant> variant, const profile::Launch* launch = nullptr,
            bool resumed = false) {
    if (!is_ours(index)) return;
    if (variant) variant = labelled(index, *std::move(variant));
    const std::scoped_lock lock(mutex_);
    if (variant && variant->may_win() && launch != nullptr) keep_exhibit(index, *launch);
    ranking_.unsuitable += variant ? 0 : 1;
    if (variant) ranking_.variants.push_back(*std::move(variant));
    ++progress_.done;
    progress_.resumed += resumed ? 1 : 0;
    if (listener_) listener_(progress_);
  }

  /// Keeps the profiles of the fastest and the slowest so far.
  void keep_exhibit(u32 index, const profile::Launch& launch) {
    std::vector<profile::Exhibit>& exhibits = ranking_.exhibits;
    exhibits.push_back({index, launch});
    std::ranges::sort(exhibits, {}, [](const profile::Exhibit& each) {
      return std::pair(each.launch.time->microseconds, each.index);
    });
    if (exhibits.size() > 2) exhibits.erase(exhibits.begin() + 1);
  }

  /// A journal holds no profiles, so a resumed variant that explains the result runs again.
  void complete_exhibits() {
    if (!reference_) return;
    ranking_.exhibits.push_back({ranking_.first->index, reference_->simulated.run.profile});
    const auto [fastest, slowest] = ranking_.extremes();
    for (const Variant* variant : {fastest, slowest}) {
      if (variant == nullptr || ranking_.exhibit(*variant) != nullptr) continue;
      const api::Request request = request_of(variant->index);
      const Bound bound = bind_kernel(plan_, request, build_kernels(request));
      ranking_.exhibits.push_back(
          {variant->index, simulate(request, bound, ranking_, &*reference_).run.profile});
    }
    trim_exhibits(ranking_);
  }

  const Plan& plan_;
  Journal& journal_;
  const SweepListener& listener_;
  u32 threads_;
  std::optional<Reference> reference_;
  toolchain::CacheKey shared_key_;  ///< With the reference's own key, since every verdict rests on that.
  std::mutex mutex_;                ///< For the results in `ranking_`, and `progress_`.
  profile::Ranking ranking_;
  SweepProgress progress_;
};

}  // namespace

profile::Ranking rank(const Plan& plan, profile::Shard shard, Journal& journal,
                      const SweepListener& listener) {
  return Ranker(plan, shard, journal, listener).run();
}

std::string journal_name(const Plan& plan, profile::Shard shard) {
  return fmt::format("{:016x}-{}-of-{}", plan.sources.files.front().digest, shard.number, shard.count);
}

}  // namespace wavegrind::tuning
