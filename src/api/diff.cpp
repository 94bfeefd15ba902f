#include "api/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "advice/advice.h"
#include "api/analysis/analysis.h"
#include "api/arguments/options.h"
#include "api/buffer_comparison.h"
#include "api/capture.h"
#include "api/sim_file.h"
#include "profile/json.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

using profile::Agreement;

/// The launches that one input offers.
class Side {
 public:
  Side(Request request, const Observer& observer) : request_(std::move(request)), observer_(observer) {
    if (is_saved_profile(request_.file)) {
      saved_ = profile::read_profile(request_.file).launches;
      std::erase_if(saved_, [&](const profile::Launch& launch) {
        return !request_.kernel.empty() && launch.kernel != request_.kernel;
      });
      if (saved_.empty() && !request_.kernel.empty())
        throw InputError(fmt::format("{} has no launch of a kernel '{}'", request_.file, request_.kernel));
      return;
    }
    unwrap_capture(request_);
    sim_ = unwrap_sim(request_);
    targets_ = build_targets(request_);
    if (observer.on_built) observer.on_built(targets_);
  }

  bool runs() const { return !targets_.empty(); }

  std::vector<profile::LaunchName> names() const {
    std::vector<profile::LaunchName> names;
    names.reserve(saved_.size() + targets_.size());
    for (const profile::Launch& launch : saved_) names.emplace_back(launch.kernel, launch.device);
    for (const Target& target : targets_) names.emplace_back(target.kernel->name, target.device.name);
    return names;
  }

  /// `hints` stand in for what the request leaves out, unless the kernel cannot run with them.
  Run take(size_t index, LaunchOptions hints = {}) {
    if (!runs()) return {std::move(saved_[index])};
    const Target& target = targets_[index];
    const loader::Kernel& kernel = *target.kernel;
    const LaunchOptions given =
        sim_ ? merged(kernel, request_.launch, launch_options(*sim_, kernel)) : request_.launch;
    std::erase_if(hints.arguments, [&](const Setting& each) { return !position_of(kernel, each.name); });
    if (hints.empty()) return run(target, given, given);
    try {
      Run hinted = run(target, given, merged(kernel, given, hints));
      if (!hinted.profile.fault) return hinted;
    } catch (const InputError&) {
      return run(target, given, given);
    }
    return run(target, given, given);
  }

 private:
  Run run(const Target& target, const LaunchOptions& given, const LaunchOptions& options) const {
    Run result = run_launch(target, options, request_.limits, request_.host, [&](const Progress& progress) {
      if (observer_.on_progress) observer_.on_progress(target, progress);
    });
    LaunchOptions guessed = merged(*target.kernel, options, result.guessed);
    if (!given.global.empty() || !given.groups.empty()) guessed.global = guessed.groups = {};
    if (!given.local.empty()) guessed.local = {};
    std::erase_if(guessed.arguments,
                  [&](const Setting& each) { return std::ranges::contains(given.arguments, each); });
    result.profile.guessed = to_words(guessed);
    result.profile.analysis = analyse(target.device, result.profile);
    result.profile.advice = advice::advise(target.device, result.profile);
    return result;
  }

  Request request_;
  const Observer& observer_;
  std::vector<profile::Launch> saved_;
  std::optional<SimFile> sim_;
  std::vector<Target> targets_;
};

bool have_same_buffers(const Run& a, const Run& b) {
  const auto sizes = [](const Run& run) {
    std::vector<size_t> bytes(run.recipe.arguments.size());
    for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = run.data.buffer(i).size();
    while (!bytes.empty() && bytes.back() == 0) bytes.pop_back();
    return bytes;
  };
  return sizes(a) == sizes(b);
}

/// Of two full runs. It replaces a verdict from their digests.
void compare_elements(profile::OutputVerdict& verdict, const Run& a, const Run& b, double tolerance) {
  Recipe common = a.recipe;
  common.arguments.resize(std::min(a.recipe.arguments.size(), b.recipe.arguments.size()));
  if (verdict.agreement == Agreement::same) return;
  if (!have_same_buffers(a, b)) {
    verdict = {Agreement::not_compared, "their buffers differ in order or size"};
    return;
  }
  const OutputComparison found = compare_outputs(common, a.data, b.data, tolerance);
  if (!found.difference) {
    const bool wrote = std::ranges::any_of(
        a.profile.buffers, [](const profile::Buffer& each) { return each.digest.has_value(); });
    if (wrote || !found.identical)
      verdict = {found.identical ? Agreement::same : Agreement::within_tolerance};
    return;
  }
  const auto other = std::ranges::mismatch(common.arguments, b.recipe.arguments, start_alike).in1;
  const auto& [buffer, element, first, second] = *found.difference;
  verdict = other != common.arguments.end()
                ? profile::OutputVerdict{Agreement::not_compared,
                                         fmt::format("they were given different values of `{}`", other->name)}
                : profile::OutputVerdict{Agreement::different, fmt::format("{}[{}] is {} in A and {} in B",
                                                                           buffer, element, first, second)};
}

}  // namespace

bool is_saved_profile(const std::string& path) {
  std::error_code unknown;
  // A pipe can be read only once, and holds a profile more often than a kernel.
  if (std::filesystem::is_fifo(path, unknown) || lower_case(path).ends_with(".json")) return true;
  std::string start(64, ' ');
  std::ifstream(path).read(start.data(), static_cast<std::streamsize>(start.size()));
  const size_t first = start.find_first_not_of(std::string_view(" \t\r\n\xef\xbb\xbf\xff\xfe\0", 10));
  return first != std::string::npos && start[first] == '{';
}

std::vector<profile::Comparison> diff(const Request& a, const Request& b, double tolerance,
                                      const Observer& observer) {
  Side first(a, observer), second(b, observer);
  std::vector<profile::Comparison> comparisons;
  for (const auto& [i, k] : profile::pair_launches(first.names(), second.names())) {
    const Run before = first.take(i), after = second.take(k, before.guessed);
    profile::Comparison& comparison =
        comparisons.emplace_back(profile::compare(before.profile, after.profile));
    const auto is_whole = [](const Run& run) { return !run.profile.fault && !run.profile.sample; };
    if (first.runs() && second.runs() && is_whole(before) && is_whole(after))
      compare_elements(comparison.outputs, before, after, tolerance);
  }
  return comparisons;
}

}  // namespace wavegrind::api
