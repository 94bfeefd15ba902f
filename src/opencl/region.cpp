#include "opencl/region.h"

#include <algorithm>
#include <cstring>

#include "api/arguments/repeat.h"
#include "opencl/entry.h"

namespace wavegrind::opencl {
namespace {

size_t rows_of(const Extent& extent) { return extent[1] * extent[2]; }

/// Rows are numbered through all the slices.
std::byte* row_start(const Region& region, const Extent& extent, size_t row) {
  return region.start + row / extent[1] * region.slice_pitch + row % extent[1] * region.row_pitch;
}

}  // namespace

size_t multiply_add(size_t a, size_t b, size_t c) {
  size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result),
          CL_INVALID_VALUE);
  return result;
}

size_t span_of(const Extent& extent, size_t row_pitch, size_t slice_pitch) {
  return multiply_add(extent[2] - 1, slice_pitch, multiply_add(extent[1] - 1, row_pitch, extent[0]));
}

bool overlap(const Region& a, const Region& b, const Extent& extent) {
  // The rows of each region rise in address, so they can be merged like sorted lists.
  for (size_t a_row = 0, b_row = 0; a_row < rows_of(extent) && b_row < rows_of(extent);) {
    const auto a_start = reinterpret_cast<uintptr_t>(row_start(a, extent, a_row));
    const auto b_start = reinterpret_cast<uintptr_t>(row_start(b, extent, b_row));
    if (std::max(a_start, b_start) - std::min(a_start, b_start) < extent[0]) return true;
    ++(a_start < b_start ? a_row : b_row);
  }
  return false;
}

void copy(const Region& to, const Region& from, const Extent& extent) {
  for (size_t row = 0; row < rows_of(extent); ++row) {
    std::byte* target = row_start(to, extent, row);
    const std::byte* source = row_start(from, extent, row);
    // They are the same when a program reads a buffer into the host memory that it uses.
    if (target != source) std::memmove(target, source, extent[0]);
  }
}

void fill(const Region& to, std::span<const std::byte> pattern, const Extent& extent) {
  api::fill_with_copies({to.start, extent[0]}, pattern);
  copy(to, {.start = to.start}, extent);
}

}  // namespace wavegrind::opencl
