// Latencies and sizes of the caches. As a chain of loads outgrows one level after another, its time for each
// load climbs a staircase. A step's height is a level's latency, and its end the level's size.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware/probe/inference/topics.h"
#include "hardware/run.h"
#include "support/text.h"

namespace wavegrind::hardware::probe {
namespace {

struct Step {
  std::span<const Chase> chases;

  u64 first() const { return chases.front().bytes; }
  u64 last() const { return chases.back().bytes; }
  double nanoseconds() const {
    std::vector<double> times;
    for (const Chase& chase : chases) times.push_back(chase.nanoseconds);
    return summarise(std::move(times)).median;
  }
};

/// The median of each three neighbours keeps a staircase as it is.
std::vector<Chase> without_spikes(const std::vector<Chase>& chases) {
  std::vector<Chase> smooth = chases;
  for (size_t i = 1; i + 1 < chases.size(); ++i) {
    const auto [low, high] = std::minmax(chases[i - 1].nanoseconds, chases[i + 1].nanoseconds);
    smooth[i].nanoseconds = std::clamp(chases[i].nanoseconds, low, high);
  }
  return smooth;
}

/// A step is level over most of a doubling of the size. Neighbours of nearly one height are one step.
std::vector<Step> find_steps(std::span<const Chase> chases) {
  constexpr double level = 1.1, least_rise = 1.2;
  constexpr size_t least_width = 4;
  std::vector<Step> steps;
  while (!chases.empty()) {
    double low = chases[0].nanoseconds, high = low;
    size_t width = 1;
    for (; width < chases.size(); ++width) {
      low = std::min(low, chases[width].nanoseconds);
      high = std::max(high, chases[width].nanoseconds);
      if (high >= level * low) break;
    }
    const Step step{chases.first(width)};
    chases = chases.subspan(width < least_width ? 1 : width);
    if (width < least_width) continue;
    if (steps.empty() || step.nanoseconds() > least_rise * steps.back().nanoseconds()) {
      steps.push_back(step);
    } else {
      steps.back().chases = {steps.back().chases.begin(), step.chases.end()};
    }
  }
  return steps;
}

struct Level {
  std::string name;
  device::Cache cache;
  u32 slices = 1;
  u64 withheld = 0;   ///< The part of `cache.bytes` that serves as local memory at the least.
  double copies = 1;  ///< Of each line.

  /// What a chain can fill.
  u64 bytes() const { return static_cast<u64>(static_cast<double>(cache.bytes - withheld) / copies); }
  /// The size of a level like this one, of which a chain can fill so much.
  u64 size_for(u64 filled) const {
    return round_up(static_cast<u64>(static_cast<double>(filled) * copies) + withheld,
                    u64{cache.line_bytes} * cache.ways * slices);
  }
};

std::vector<Level> levels_of(const device::Device& known) {
  std::vector<Level> levels{{"l1", known.l1, 1, known.lds.carve_outs.empty() ? 0 : known.lds.carve_outs[0]}};
  if (known.array_cache) levels.push_back({"array_cache", *known.array_cache});
  levels.push_back({"l2", known.l2, known.channels.count, 0, known.l2_copies});
  if (known.last_level) levels.push_back({"last_level", *known.last_level});
  return levels;
}

/// With a step for each level, they go in order. Otherwise a level gets the step that covers a third of its
/// known size, if no other level does.
const Step* step_of(size_t index, std::span<const Level> levels, std::span<const Step> steps) {
  if (steps.size() == levels.size()) return &steps[index];
  const auto covers = [](const Step& step, const Level& level) {
    return step.first() <= level.bytes() / 3 && level.bytes() / 3 <= step.last();
  };
  for (const Step& step : steps) {
    const auto covered = std::ranges::count_if(levels, [&](const Level& each) { return covers(step, each); });
    if (covered == 1 && covers(step, levels[index])) return &step;
  }
  return nullptr;
}

std::string cycles(double nanoseconds, const device::Device& known) {
  return fmt::format("{:.0f}", nanoseconds * known.chip.clock_mhz / 1000);
}

Conclusion latency_of(const std::string& name, const Step& step, const device::Device& known) {
  return {"latency." + name, cycles(step.nanoseconds(), known),
          fmt::format("{:.1f} ns a load, from {} to {}", step.nanoseconds(), format_bytes(step.first()),
                      format_bytes(step.last()))};
}

std::string exact_size(u64 bytes) {
  if (bytes % (1 << 20) == 0) return fmt::format("{} MiB", bytes >> 20);
  return bytes % 1024 == 0 ? fmt::format("{} KiB", bytes >> 10) : std::to_string(bytes);
}

/// Sizes are tried a seventh to a quarter apart, so a known size that fits is more exact than they are.
Conclusion size_of(const Level& level, const Step& step, const Step& next) {
  const std::string key = level.name + ".bytes";
  const std::string evidence =
      fmt::format("hits end between {} and {}", format_bytes(step.last()), format_bytes(next.first()));
  if (step.last() <= level.cache.bytes && level.bytes() <= next.first())
    return {key, exact_size(level.cache.bytes), evidence};
  if (next.first() > 2 * step.last()) return unclear(key, evidence + ", which is too wide a range");
  const double halfway = (step.nanoseconds() + next.nanoseconds()) / 2;
  const Chase* last_hit = &step.chases.back();
  while (last_hit + 1 < next.chases.data() && last_hit[1].nanoseconds < halfway) ++last_hit;
  return {key, exact_size(level.size_for(last_hit->bytes)), evidence};
}

}  // namespace

Conclusions infer_caches(const Readings& readings, const device::Device& known) {
  if (readings.chases.empty()) return {};
  const std::optional<double> local = steady(readings.local_nanoseconds);
  Conclusions conclusions{
      local ? Conclusion{"latency.lds", cycles(*local, known), fmt::format("{:.1f} ns a load", *local)}
            : unclear("latency.lds", unsteady)};

  const std::vector<Chase> chases = without_spikes(readings.chases);
  const std::vector<Step> steps = find_steps(chases);
  const std::vector<Level> levels = levels_of(known);
  const u64 largest = readings.chases.back().bytes;
  const bool reaches_dram =
      steps.size() > 1 && 2 * steps.back().last() >= largest && outgrows_caches(steps.back().last(), known);
  const std::span<const Step> cache_steps(steps.data(), steps.size() - (reaches_dram ? 1 : 0));
  const std::string no_step = "no step of the latency is clearly this level's";
  for (size_t index = 0; index < levels.size(); ++index) {
    const Level& level = levels[index];
    const Step* step = reaches_dram ? step_of(index, levels, cache_steps) : nullptr;
    conclusions.push_back(step ? latency_of(level.name, *step, known)
                               : unclear("latency." + level.name, no_step));
    conclusions.push_back(step ? size_of(level, *step, step[1]) : unclear(level.name + ".bytes", no_step));
  }
  conclusions.push_back(
      reaches_dram ? latency_of("dram", steps.back(), known)
                   : unclear("latency.dram", outgrows_caches(largest, known) ? no_step : too_little_memory));
  return conclusions;
}

}  // namespace wavegrind::hardware::probe
