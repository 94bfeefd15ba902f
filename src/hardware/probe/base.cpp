#include "hardware/probe/base.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "device/catalog.h"
#include "support/error.h"
#include "support/gfx.h"
#include "support/text.h"

namespace wavegrind::hardware::probe {
namespace {

/// ROCm names the target, AMD's older drivers the chip, and Mesa the card with its chip in brackets.
std::string target_of(const Card& card) {
  if (card.compute_capability != 0) return fmt::format("sm_{}", card.compute_capability);
  for (const std::string_view piece : words(card.name, "(),:")) {
    std::string name(trim(piece));
    if (name.starts_with("gfx")) return name;
    if (const auto known = device::device_for_target(name))
      return device::load_device(*known, {}, device::Use::pattern).target;
  }
  return {};
}

/// A scale on which related targets lie close together, and the two vendors far apart. Throws InputError
/// for what is no target.
double position_of(const std::string& target) {
  if (target.starts_with("sm_")) {
    const std::div_t version = std::div(static_cast<int>(std::strtol(target.c_str() + 3, nullptr, 10)), 10);
    return -1e6 - 100.0 * version.quot - version.rem;
  }
  const Gfx gfx(target);
  const bool is_cdna = gfx.has_unified_registers();
  return 1000.0 * gfx.major + 100.0 * is_cdna + 16.0 * gfx.minor + gfx.step;
}

}  // namespace

device::Device nearest_device(const Card& card) try {
  const double position = position_of(target_of(card));
  return std::ranges::min(device::built_in_devices(), {}, [&](const device::Device& each) {
    return std::pair(std::abs(position_of(each.target) - position),
                     std::abs(i64{each.chip.compute_units} - compute_units_of(card, each)));
  });
} catch (const InputError&) {
  throw InputError(fmt::format(
      "no built-in device is known to be like '{}': name the nearest of `wavegrind devices` with --extends",
      card.name));
}

u32 compute_units_of(const Card& card, const device::Device& base) {
  const bool joined = card.simds_per_unit == base.unit.joinable * base.unit.simds;
  return card.compute_units * (joined ? base.unit.joinable : 1);
}

bool is_same_model(const Card& card, const device::Device& base) {
  // A driver keeps some of the memory for itself.
  const double memory_share = static_cast<double>(card.memory_bytes) / static_cast<double>(base.dram.bytes);
  return target_of(card) == base.target && compute_units_of(card, base) == base.chip.compute_units &&
         memory_share > 0.85 && memory_share < 1.1;
}

}  // namespace wavegrind::hardware::probe
