#include "api/pattern.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/expression.h"
#include "model/pattern.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

u32 offset_of(const PatternRequest& request, const device::Device& device, u32 lane) {
  const i64 index = evaluate_index(request.expression, lane);
  if (index < 0) throw InputError(fmt::format("the index is negative in lane {}: {}", lane, index));
  const bool is_local = request.space == profile::Space::local;
  const u64 room = is_local ? device.lds.max_group_bytes : u64{1} << 32;
  if (static_cast<u64>(index) >= room / request.bytes) {
    throw InputError(fmt::format(
        "element {} of lane {} lies beyond the {} {}", index, lane, format_bytes(room),
        is_local ? "of local memory that " + device.name + " gives a group" : "that an array can have here"));
  }
  return index * request.bytes;
}

}  // namespace

std::vector<profile::PatternResult> try_pattern(const PatternRequest& request) {
  if (!std::ranges::contains(std::array{1U, 2U, 4U, 8U, 12U, 16U}, request.bytes)) {
    throw InputError(fmt::format(
        "a lane cannot access {} bytes at once: the widths are 1, 2, 4, 8, 12 and 16, and wider loads are "
        "scalar, for the whole wave",
        request.bytes));
  }
  std::vector<profile::PatternResult> results;
  for (const std::string& name : request.devices) {
    const device::Device device = device::load_device(name, request.overrides, device::Use::pattern);
    if (request.bytes == 12 && (device.pattern_only || device.vendor == "nvidia"))
      throw InputError(device.name + " has no access of 12 bytes: it makes three of 4");
    model::Pattern pattern{
        request.space, request.store ? profile::Direction::write : profile::Direction::read, request.bytes};
    for (u32 lane = 0; lane < std::clamp(request.lanes, 1U, device.chip.wave_size); ++lane)
      pattern.offsets.push_back(offset_of(request, device, lane));
    results.push_back(model::try_pattern(device, pattern));
  }
  return results;
}

}  // namespace wavegrind::api
