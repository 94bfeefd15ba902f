#include "tuning/confirmation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "api/guessing/draft.h"
#include "hardware/signature.h"
#include "support/error.h"
#include "tuning/output_check.h"
#include "tuning/picker.h"

namespace wavegrind::tuning {
namespace {

using profile::Failure;
using profile::Variant;

constexpr size_t max_programs = 256;

/// Runs variants on the device. The first that works there is the one that the others are checked against.
class Bench {
 public:
  Bench(const profile::Ranking& ranking, const DeviceOptions& options)
      : ranking_(ranking),
        options_(options),
        files_(ranking),
        device_(options.platform),
        timer_(device_, options.timing) {
    check_device_input(files_.kernel_path(), ranking.files.front().name);
  }

  const hardware::DeviceInfo& info() const { return device_.info(); }
  bool has_reference() const { return reference_.has_value(); }

  /// Gives the variant a trial or a failure.
  void run(Variant& variant, u32 order) {
    const auto fail = [&](const std::exception& error) {
      variant.failure = {Failure::Stage::device, error.what()};
    };
    if (is_spoilt_) reopen();
    try {
      variant.trial = time(variant.launch, order);
    } catch (const InputError& error) {
      fail(error);
    } catch (const hardware::OverrunError& error) {
      fail(error);
    }
  }

 private:
  struct Compiled {
    hardware::Program program;
    loader::Kernel kernel;
  };

  struct Result {
    api::Recipe recipe;
    api::LaunchData data;
    std::vector<u32> written;

    Outputs outputs() const { return {recipe, data, written}; }
  };

  /// After a kernel fails, a driver may refuse all else in the same context.
  void reopen() {
    programs_.clear();
    device_ = hardware::Device(options_.platform);
    timer_ = hardware::Timer(device_, options_.timing);
    is_spoilt_ = false;
  }

  const Compiled& compile(const profile::VariantLaunch& launch) {
    const auto key = std::tuple(launch.kernel, launch.defines, launch.build_options);
    if (const auto found = programs_.find(key); found != programs_.end()) return found->second;
    if (programs_.size() == max_programs) programs_.clear();
    const hardware::Program program = hardware::Program::from_file(
        device_, files_.kernel_path(), {launch.defines, files_.include_folders(), launch.build_options});
    return programs_.emplace(key, Compiled{program, describe_kernel(program, launch.kernel)}).first->second;
  }

  api::Recipe recipe_of(const profile::VariantLaunch& launch, const loader::Kernel& kernel) const {
    const Grid& grid = launch.grid;
    api::LaunchOptions options{.global = {grid.global.begin(), grid.global.begin() + grid.dimensions},
                               .local = {grid.local.begin(), grid.local.begin() + grid.dimensions},
                               .offset = {grid.offset.begin(), grid.offset.begin() + grid.dimensions}};
    const std::vector<std::string>& shared = ranking_.first->launch.arguments;
    for (size_t i = 0; i < launch.arguments.size(); ++i) {
      const std::string& value =
          launch.arguments[i].empty() && i < shared.size() ? shared[i] : launch.arguments[i];
      options.arguments.push_back({std::to_string(i), files_.argument(value)});
    }
    const api::Draft draft =
        api::Drafter({}, kernel, options)
            .draft({.local = grid.local,
                    .arguments = std::vector<api::ArgumentChoice>(kernel.arguments.size())});
    if (!draft.guessed.arguments.empty())
      throw InputError("the device's compiler gives the kernel more arguments");
    return draft.recipe;
  }

  profile::Trial time(const profile::VariantLaunch& launch, u32 order) {
    const auto& [program, kernel] = compile(launch);
    const api::Recipe recipe = recipe_of(launch, kernel);
    Result result{recipe, api::LaunchData(recipe), launch.written};
    is_spoilt_ = true;
    const hardware::Timing timing = timer_.measure(program, kernel.name, result.data.launch());
    is_spoilt_ = false;
    const profile::OutputVerdict verdict =
        check_outputs(ranking_, (reference_ ? *reference_ : result).outputs(), result.outputs());
    if (!reference_) reference_ = std::move(result);
    return {order, timing.median, timing.lower_quartile, timing.upper_quartile, verdict};
  }

  const profile::Ranking& ranking_;
  const DeviceOptions& options_;
  Unpacked files_;
  hardware::Device device_;
  hardware::Timer timer_;
  std::map<std::tuple<std::string, std::vector<std::string>, std::string>, Compiled> programs_;
  std::optional<Result> reference_;
  bool is_spoilt_ = false;
};

void forget_device(profile::Ranking& ranking) {
  ranking.measured_on.reset();
  for (Variant& variant : ranking.variants) {
    variant.trial.reset();
    if (variant.failure && variant.failure->stage == Failure::Stage::device) variant.failure.reset();
  }
  settle_ranks(ranking);
}

/// The earliest in the sweep that may win.
std::optional<size_t> earliest(const std::vector<Variant>& variants) {
  const auto found = std::ranges::min_element(
      variants, {}, [](const Variant& each) { return std::pair(!each.may_win(), each.index); });
  return found != variants.end() && found->may_win() ? std::optional(found - variants.begin()) : std::nullopt;
}

}  // namespace

u32 default_top(size_t variants) {
  return std::max(4U, static_cast<u32>(std::sqrt(static_cast<double>(variants) / 2)));
}

void check_device_input(const std::string& path, const std::string& name) {
  const api::Language language = api::language_of(path);
  if (language == api::Language::opencl || language == api::Language::ptx ||
      language == api::Language::binary)
    return;
  throw InputError(fmt::format(
      "an OpenCL driver cannot build {}: --on takes OpenCL C, PTX or a binary for the device", name));
}

void confirm(profile::Ranking& ranking, const DeviceOptions& options, const SweepListener& listener) {
  if (ranking.shard.count > 1)
    throw InputError("--on takes a whole sweep: merge the shards first, with --merge");
  forget_device(ranking);
  std::vector<Variant>& variants = ranking.variants;
  const auto candidates = static_cast<u32>(std::ranges::count_if(variants, &Variant::may_win));
  if (candidates == 0) return;
  Bench bench(ranking, options);
  Picker picker(variants);
  SweepProgress progress{.total = std::min(options.top.value_or(default_top(candidates)), candidates)};
  std::optional<Failure> first_failure;
  // A variant that fails or is wrong is replaced by another, but not for ever.
  for (u32 order = 1; progress.done < progress.total && order <= 2 * progress.total; ++order) {
    const std::optional<size_t> position = bench.has_reference() ? picker.next() : earliest(variants);
    if (!position) break;
    Variant& variant = variants[*position];
    bench.run(variant, order);
    if (!first_failure) first_failure = variant.failure;
    picker.record(*position, variant.may_win() ? std::optional(variant.trial->microseconds) : std::nullopt);
    progress.done += variant.may_win() ? 1 : 0;
    if (listener) listener(progress);
  }
  if (!bench.has_reference())
    throw InputError(fmt::format("no variant ran on {}: {}", bench.info().name, first_failure->message));
  ranking.measured_on = {bench.info().name, bench.info().platform, bench.info().driver,
                         options.timing.caches == hardware::Caches::cold};
  settle_ranks(ranking);
}

}  // namespace wavegrind::tuning
