#include "advice/evidence.h"

#include <algorithm>
#include <tuple>

#include "advice/gain.h"
#include "device/mode.h"
#include "model/time/estimate.h"
#include "profile/rates.h"
#include "profile/totals.h"

namespace wavegrind::advice {
namespace {

using profile::Space;
using enum profile::Counter;

/// Bank cycles or cache lines, with the waste counted twice so that it decides between equals.
u64 cost(const profile::Counters& counters) {
  return counters[lds_cycles] + counters[lds_conflict_cycles] + 2 * counters[cache_lines] -
         std::min(counters[cache_lines], counters[cache_lines_needed]);
}

}  // namespace

std::string Site::label() const {
  if (!name.empty()) return "`" + name + "`";
  return space == Space::local     ? "local memory"
         : space == Space::scratch ? "private memory"
                                   : "global memory";
}

std::string_view Site::verb() const {
  constexpr std::array verbs{"reads", "writes", "updates"};
  return verbs[static_cast<size_t>(direction)];
}

double Site::each(profile::Counter counter) const {
  return share(counters[counter], profile::requests(counters));
}

Evidence::Evidence(const device::Device& on, const profile::Launch& of)
    : device(device::in_mode(on, {of.device_facts.wave_size, of.device_facts.simds > on.unit.simds})),
      launch(of),
      total(profile::launch_total(of)),
      time(model::estimate_time(device, of)) {
  for (const profile::Instruction& instruction : launch.instructions) {
    const bool has_line = profile::frame_of(launch, instruction).line != 0;
    stacks_.push_back(has_line || stacks_.empty() ? instruction.stack : stacks_.back());
  }
  gather_sites();
}

void Evidence::gather_sites() {
  std::map<std::tuple<u32, u32, Space, profile::Direction, std::optional<u32>, std::string>, size_t> places;
  for (u32 i = 0; i < launch.instructions.size(); ++i) {
    const std::vector<profile::Access>& accesses = launch.instructions[i].accesses;
    for (u32 k = 0; k < accesses.size(); ++k) {
      const profile::Access& access = accesses[k];
      if (access.space == Space::scalar || !access.example) continue;
      const profile::Frame& frame = stack(i).front();
      std::string name = name_of(i, access);
      const auto [place, is_new] = places.try_emplace(
          {frame.file, frame.line, access.space, access.direction, access.buffer, name}, sites_.size());
      if (is_new) sites_.push_back({access.space, access.direction, access.buffer, std::move(name)});
      sites_[place->second].counters += access.counters;
      sites_[place->second].uses.push_back({i, k});
    }
  }
  for (Site& site : sites_) {
    std::ranges::stable_sort(site.uses, std::greater{}, [&](Use use) { return cost(access(use).counters); });
    site.access = &access(site.uses.front());
    profile::Example example = *site.access->example;
    // The lanes' words of scratch are interleaved, and the rules ask about each lane's own offset.
    if (site.space == Space::scratch) {
      for (u32& offset : example.offsets)
        offset = offset / (4 * launch.device_facts.wave_size) * 4 + offset % 4;
    }
    site.pattern = lane_pattern(example);
  }
  std::ranges::stable_sort(sites_, std::greater{}, [](const Site& site) { return cost(site.counters); });
}

// A function may know an array by a parameter's name, so its callers are asked until one has the array
// itself.
std::string Evidence::name_of(u32 instruction, const profile::Access& access) const {
  if (access.buffer) {
    const std::string& name = launch.buffers[*access.buffer].name;
    return name.starts_with('(') ? "" : name;
  }
  const Array* alias = nullptr;
  for (const profile::Frame& frame : stack(instruction)) {
    const Array* array = outline(frame.file).array_at(access.space, frame.line, frame.column);
    if (array != nullptr && array->has_size) return std::string(array->name);
    if (array != nullptr) alias = array;
  }
  const profile::Frame& outermost = stack(instruction).back();
  const auto seen = outline(outermost.file).arrays_seen_from(access.space, outermost.line);
  if (alias != nullptr) return std::string(alias->name);
  return seen.size() == 1 ? std::string(seen.front()->name) : "";
}

const std::vector<profile::Frame>& Evidence::stack(u32 instruction) const {
  return launch.stacks[stacks_[instruction]];
}

const Outline& Evidence::outline(u32 file) const {
  return outlines_.try_emplace(file, launch.files[file].text).first->second;
}

double Evidence::per_wave(u64 events) const { return share(events, launch.waves); }

double Evidence::waves_per_simd() const {
  return share(launch.waves, launch.repeats * device.chip.compute_units * device.unit.simds);
}

bool Evidence::is_written(u32 buffer) const {
  return std::ranges::any_of(sites_, [&](const Site& site) {
    return site.buffer == buffer && site.direction != profile::Direction::read;
  });
}

bool Evidence::is_guessed(std::string_view option) const {
  return std::ranges::contains(launch.guessed, option);
}

std::vector<std::string> Evidence::assumed(std::initializer_list<std::string_view> keys) const {
  std::vector<std::string> found;
  for (const device::Figure& figure : device.figures) {
    if (figure.confidence == device::Confidence::assumed && std::ranges::count(keys, figure.key) != 0)
      found.push_back(figure.key);
  }
  return found;
}

profile::Finding Evidence::finding(profile::Rule rule, u32 instruction, const profile::Gain& gain) const {
  const profile::Frame& frame = stack(instruction).front();
  return {.rule = rule,
          .file = launch.files[frame.file].path,
          .line = frame.line,
          .instructions = {instruction},
          .gain = gain,
          .hidden = is_hidden(gain),
          .guessed = !launch.guessed.empty()};
}

profile::Finding Evidence::finding(profile::Rule rule, const Site& site, const profile::Gain& gain) const {
  profile::Finding result = finding(rule, site.uses.front().instruction, gain);
  for (const Use use : std::span(site.uses).subspan(1)) result.instructions.push_back(use.instruction);
  result.subject = site.name;
  return result;
}

profile::Finding Evidence::finding(profile::Rule rule, const profile::Gain& gain) const {
  const auto weight = [](const profile::Instruction& instruction) { return instruction.share.time; };
  const u32 costliest =
      std::ranges::max_element(launch.instructions, {}, weight) - launch.instructions.begin();
  profile::Finding result = finding(rule, costliest, gain);
  // PTX does not say who called inlined code, but a kernel starts with code of its own.
  const auto first =
      std::ranges::find_if(stacks_, [&](u32 index) { return launch.stacks[index].back().line != 0; });
  if (first == stacks_.end()) return result;
  const profile::Frame& frame = launch.stacks[*first].back();
  const std::optional<u32> parameters = outline(frame.file).parameters_around(frame.line);
  result.file = launch.files[frame.file].path;
  result.line = parameters ? outline(frame.file).tokens()[*parameters].line : frame.line;
  return result;
}

profile::Counters sum(const Sites& sites) {
  profile::Counters counters;
  for (const Site* site : sites) counters += site->counters;
  return counters;
}

std::vector<Sites> by_array(const Sites& sites) {
  // Each costs an estimate of the whole launch.
  constexpr size_t most_arrays = 8;
  std::vector<Sites> arrays;
  for (const Site* site : sites) {
    const auto array = std::ranges::find_if(arrays, [&](const Sites& each) {
      return each.front()->name == site->name && each.front()->buffer == site->buffer;
    });
    if (array != arrays.end()) {
      array->push_back(site);
    } else if (arrays.size() < most_arrays) {
      arrays.push_back({site});
    }
  }
  return arrays;
}

double share(u64 part, u64 whole) { return profile::ratio(part, whole).value_or(0); }

}  // namespace wavegrind::advice
