#include "library/result.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/arguments/options.h"
#include "profile/counter_names.h"
#include "profile/json.h"
#include "profile/rates.h"
#include "profile/totals.h"
#include "report/html/html.h"
#include "report/terminal.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind {
namespace {

bool path_ends_in(std::string_view path, std::string_view end) {
  return path == end || path.ends_with(fmt::format("/{}", end));
}

/// The file of the first outermost frame: the kernel's own.
u32 kernel_file(const profile::Launch& launch) {
  for (const profile::Instruction& instruction : launch.instructions) {
    if (const profile::Frame& frame = launch.stacks[instruction.stack].back(); frame.line != 0)
      return frame.file;
  }
  throw Error(fmt::format("{} has no source lines: compile it with -gline-tables-only", launch.kernel));
}

u32 find_file(const profile::Launch& launch, std::string_view name) {
  std::vector<std::string> paths(launch.files.size());
  std::ranges::transform(launch.files, paths.begin(), &profile::SourceFile::path);
  const auto fits = [&](const std::string& path) { return path_ends_in(path, name); };
  if (std::ranges::count_if(paths, fits) != 1)
    throw Error(
        fmt::format("'{}' must name just one of the kernel's files: {}", name, fmt::join(paths, ", ")));
  return std::ranges::find_if(paths, fits) - paths.begin();
}

}  // namespace

struct Counters::State : profile::Counters {};

Counters::Counters(std::shared_ptr<const State> state) : state_(std::move(state)) {}

u64 Counters::operator[](std::string_view name) const {
  const auto entry = std::ranges::find(profile::counter_names, name, &profile::CounterName::name);
  if (entry != profile::counter_names.end()) return (*state_)[entry->counter];
  std::vector<std::string> names{"lane_utilization()", "l1_hit_rate()", "l2_hit_rate()"};
  for (const profile::CounterName& known : profile::counter_names) names.emplace_back(known.name);
  throw Error(fmt::format("there is no counter '{}'{}", name, did_you_mean(name, names)));
}

double Counters::lane_utilization() const { return profile::lane_utilization(*state_).value_or(NAN); }
double Counters::l1_hit_rate() const { return profile::l1_hit_rate(*state_).value_or(NAN); }
double Counters::l2_hit_rate() const { return profile::l2_hit_rate(*state_).value_or(NAN); }

Result::Result(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Counters Result::total() const {
  return Counters(std::make_shared<Counters::State>(profile::launch_total(state_->launch())));
}

Counters Result::line(unsigned number, std::string_view file) const {
  const profile::Launch& launch = state_->launch();
  const u32 index = file.empty() ? kernel_file(launch) : find_file(launch, file);
  std::shared_ptr<Counters::State> sum;
  for (const profile::Instruction& instruction : launch.instructions) {
    const profile::Frame& frame = profile::frame_of(launch, instruction);
    if (frame.file != index || frame.line != number) continue;
    if (!sum) sum = std::make_shared<Counters::State>();
    *sum += instruction.counters;
  }
  if (!sum)
    throw Error(fmt::format("{}:{} has no code in {}", launch.files[index].path, number, launch.kernel));
  return Counters(sum);
}

std::vector<Finding> Result::findings(std::string_view rule) const {
  if (!rule.empty() && std::ranges::count(profile::rule_names, rule) == 0)
    throw Error(fmt::format("there is no rule '{}', only {}", rule, fmt::join(profile::rule_names, ", ")));
  std::vector<Finding> findings;
  for (const profile::Finding& finding : state_->launch().advice.findings) {
    if (!rule.empty() && rule != name_of(finding.rule)) continue;
    findings.push_back({std::string(name_of(finding.rule)), finding.file, finding.line, finding.message,
                        finding.fix, finding.gain.likely, finding.hidden});
  }
  return findings;
}

double Result::microseconds() const { return profile::total_microseconds(state_->launch()); }
double Result::occupancy() const { return state_->launch().occupancy.possible; }
unsigned Result::vgprs() const { return state_->launch().resources.vgprs; }
unsigned Result::sgprs() const { return state_->launch().resources.sgprs; }
unsigned Result::lds_bytes() const { return state_->launch().resources.lds_bytes; }
unsigned Result::scratch_bytes() const { return state_->launch().resources.scratch_bytes; }
bool Result::sampled() const { return state_->launch().sample.has_value(); }
std::string Result::printed() const { return state_->printed; }

std::string_view Result::buffer_bytes(std::string_view argument, size_t element_bytes) const try {
  if (sampled()) throw Error("a sampled launch has no outputs: leave out allow_sampling()");
  const size_t position = api::find_argument(*state_->target.kernel, argument);
  const std::vector<api::Argument>& arguments = state_->data.launch().arguments;
  if (position >= arguments.size() || !(std::holds_alternative<api::BufferArgument>(arguments[position]) ||
                                        std::holds_alternative<api::ImageArgument>(arguments[position]))) {
    throw Error(fmt::format("argument `{}` is not a global buffer or an image", argument));
  }
  const std::span<const std::byte> bytes = state_->data.buffer(position);
  if (bytes.size() % element_bytes != 0) {
    throw Error(fmt::format("argument `{}` has {} bytes, which is no whole number of {}-byte elements",
                            argument, bytes.size(), element_bytes));
  }
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
} catch (const InputError& error) {
  throw Error(error.what());
}

std::string Result::report() const { return report::render_report(state_->profile, {}); }
std::string Result::json() const { return profile::to_json(state_->profile); }
std::string Result::html() const { return report::render_html(state_->profile); }

}  // namespace wavegrind
