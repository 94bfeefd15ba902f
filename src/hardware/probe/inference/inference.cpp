#include <fmt/core.h>

#include "device/catalog.h"
#include "hardware/probe/base.h"
#include "hardware/probe/inference/topics.h"
#include "hardware/run.h"
#include "support/error.h"

namespace wavegrind::hardware::probe {

namespace {

Conclusions reported_figures(const Card& card, const device::Device& base) {
  const auto reported = [](const char* key, u64 number, std::string_view unit = {}) {
    if (number == 0) return unclear(key, "the driver does not tell");
    return Conclusion{key, fmt::format("{}{}", number, unit), "the driver says so",
                      device::Confidence::documented};
  };
  return {reported("chip.compute_units", compute_units_of(card, base)),
          reported("chip.clock_mhz", card.clock_mhz),
          reported("dram.bytes", card.memory_bytes >> 20, " MiB")};
}

}  // namespace

std::optional<double> steady(const std::vector<double>& times) {
  constexpr double widest_spread = 0.15;
  if (times.size() < 3) return {};
  const Timing timing = summarise(times);
  if (timing.upper_quartile - timing.lower_quartile >= widest_spread * timing.median) return {};
  return timing.median;
}

bool outgrows_caches(u64 bytes, const device::Device& known) {
  return bytes >=
         3 * std::max(known.l2.bytes * known.chip.partitions, known.last_level ? known.last_level->bytes : 0);
}

Conclusions conclude(const Readings& readings, const std::string& base) {
  Conclusions all;
  std::vector<device::Override> accepted;
  device::Device known = device::load_device(base);
  const bool same_model = is_same_model(readings.card, known);
  const auto accept = [&](const Conclusions& conclusions) {
    for (const Conclusion& conclusion : conclusions) {
      all.push_back(conclusion);
      if (conclusion.value.empty()) continue;
      accepted.push_back({conclusion.key, conclusion.value});
      try {
        known = device::load_device(base, accepted);
      } catch (const InputError& rule) {
        accepted.pop_back();
        all.back() = unclear(conclusion.key, fmt::format("the model cannot take it ({})", rule.what()));
      }
    }
  };
  if (!same_model) accept(reported_figures(readings.card, known));
  for (const auto infer : {infer_banks, infer_lane_groups, infer_channels, infer_caches})
    accept(infer(readings, known));
  accept(infer_bandwidth(readings, known, same_model));
  accept(infer_launch(readings));
  return all;
}

}  // namespace wavegrind::hardware::probe
