#include "api/buffer_comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/large_files.h"

namespace wavegrind::api {
namespace {

u64 element(std::span<const std::byte> bytes, u64 index, Scalar type) {
  u64 bits = 0;
  std::memcpy(&bits, bytes.data() + index * type.bytes, type.bytes);
  return bits;
}

double mean_size(std::span<const std::byte> bytes, const BufferRecipe& buffer) {
  double mean = 0;
  for (u64 i = 0; i < buffer.count(); ++i) {
    const double value = real_value(element(bytes, i, buffer.type), buffer.type);
    if (std::isfinite(value)) mean += std::abs(value) / static_cast<double>(buffer.count());
  }
  return mean;
}

bool are_close(double a, double b, double floor, double tolerance) {
  if (!std::isfinite(a) || !std::isfinite(b)) return std::isnan(a) && std::isnan(b);
  return std::abs(a - b) <= tolerance * std::max({std::abs(a), std::abs(b), floor});
}

bool hold_the_same(const FileFill& a, const FileFill& b, u64 bytes) {
  constexpr u64 piece = 1 << 20;
  if (a == b) return true;
  for (u64 done = 0; done < bytes; done += piece) {
    if (a.file->read(a.offset + done, piece) != b.file->read(b.offset + done, piece)) return false;
  }
  return a.big_endian == b.big_endian;
}

}  // namespace

bool start_alike(const ArgumentRecipe& a, const ArgumentRecipe& b) {
  const auto *first = std::get_if<ValueArgument>(&a.value), *second = std::get_if<ValueArgument>(&b.value);
  if (first != nullptr && second != nullptr) return first->bytes == second->bytes;
  if (a.buffer() == nullptr || b.buffer() == nullptr) return a.value.index() == b.value.index();
  const BufferRecipe &x = *a.buffer(), &y = *b.buffer();
  const auto *pattern = std::get_if<PatternFill>(&x.fill), *other = std::get_if<PatternFill>(&y.fill);
  if (x.bytes != y.bytes) return false;
  if (pattern != nullptr && other != nullptr) return *pattern->bytes == *other->bytes;
  const auto *file = std::get_if<FileFill>(&x.fill), *other_file = std::get_if<FileFill>(&y.fill);
  if (file != nullptr && other_file != nullptr) return hold_the_same(*file, *other_file, x.bytes);
  return x.fill == y.fill && (x.type == y.type || std::holds_alternative<ZeroFill>(x.fill));
}

OutputComparison compare_buffer(const ArgumentRecipe& argument, std::span<const std::byte> a,
                                std::span<const std::byte> b, double tolerance) {
  if (a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0) return {};
  // An image's texels are compared as bytes.
  const BufferRecipe* declared = argument.buffer();
  const BufferRecipe buffer = declared != nullptr ? *declared : BufferRecipe{uchar_type, a.size()};
  const Scalar type = buffer.type;
  const double floor = type.is_real() ? mean_size(a, buffer) : 0;
  for (u64 i = 0; i < buffer.count(); ++i) {
    const u64 x = element(a, i, type), y = element(b, i, type);
    if (x == y || (type.is_real() && are_close(real_value(x, type), real_value(y, type), floor, tolerance)))
      continue;
    return {false, OutputDifference{argument.name, i, format_scalar(x, type), format_scalar(y, type)}};
  }
  return {.identical = false};
}

}  // namespace wavegrind::api
