#include "tuning/shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "api/arguments/options.h"

namespace wavegrind::tuning {
namespace {

constexpr u32 least_items = 32;
constexpr u32 most_items = 1024;
// In three dimensions there would be hundreds of shapes, and narrow or deep ones never coalesce.
constexpr u32 least_width = 4;
constexpr u32 most_layers = 8;

std::vector<Dim3> shapes_where(u32 dimensions, const auto& takes_side) {
  std::vector<Dim3> shapes{{1, 1, 1}};
  for (u32 axis = 0; axis < dimensions; ++axis) {
    std::vector<Dim3> longer;
    for (Dim3 shape : shapes) {
      for (; volume(shape) <= most_items; ++shape[axis]) {
        if (takes_side(axis, shape[axis])) longer.push_back(shape);
      }
    }
    shapes = std::move(longer);
  }
  std::erase_if(shapes, [](const Dim3& shape) { return volume(shape) < least_items; });
  return shapes;
}

}  // namespace

std::vector<std::string> automatic_shapes(u32 dimensions, const std::optional<Dim3>& global) {
  const auto is_usual = [&](u32 axis, u32 side) {
    if (dimensions == 1)
      return side % least_items == 0 && std::has_single_bit(side % 3 == 0 ? side / 3 : side);
    return std::has_single_bit(side) &&
           (dimensions == 2 || (axis == 0 ? side >= least_width : axis == 1 || side <= most_layers));
  };
  const auto is_divisor = [&](u32 axis, u32 side) { return (*global)[axis] % side == 0; };
  const auto is_both = [&](u32 axis, u32 side) { return is_usual(axis, side) && is_divisor(axis, side); };
  const bool is_awkward = global && shapes_where(dimensions, is_both).empty();
  std::vector<std::string> texts;
  for (const Dim3& shape :
       is_awkward ? shapes_where(dimensions, is_divisor) : shapes_where(dimensions, is_usual))
    texts.push_back(fmt::to_string(fmt::join(shape.begin(), shape.begin() + dimensions, "x")));
  return texts;
}

bool divides(std::span<const u32> local, std::span<const u32> global) {
  return std::ranges::equal(api::to_dim3(global), api::to_dim3(local),
                            [](u32 items, u32 side) { return items % side == 0; });
}

}  // namespace wavegrind::tuning
