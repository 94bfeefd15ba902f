#include "api/arguments/image.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/simulation/image_limits.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

using namespace engine::image;

Scalar channel_scalar(const Encoding& encoding) {
  using enum Scalar::Kind;
  const bool is_signed = encoding.number == Number::snorm || encoding.number == Number::sint;
  return {encoding.number == Number::real ? real
          : is_signed                     ? signed_integer
                                          : unsigned_integer,
          encoding.channel_bytes};
}

/// A type such as `float4` or `uint` stands for the format that holds it unchanged.
std::optional<Format> format_of_type(std::string_view name) {
  const std::optional<VectorType> type = parse_type(lower_case(name));
  if (!type) return std::nullopt;
  for (const Format& format : supported_formats()) {
    const Encoding encoding = format.encoding();
    if (encoding.number >= Number::uint && channel_scalar(encoding) == type->scalar &&
        encoding.channels == type->lanes) {
      return format;
    }
  }
  return std::nullopt;
}

Format parse_format(std::string_view name) {
  if (const std::optional<Format> format = find_format(name)) return *format;
  if (const std::optional<Format> format = format_of_type(name)) return *format;
  throw InputError(
      fmt::format("unknown image format '{}': write r, rg or rgba, then 8, 16, 16f or 32f for read_imagef, "
                  "or 8, 16 or 32 with i or ui for integers, as in rgba8 or r32ui",
                  name));
}

Shape parse_shape(std::string_view text, std::optional<Geometry> geometry) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> sizes = split(lower, 'x');
  Shape shape{geometry.value_or(sizes.size() == 1   ? Geometry::d1
                                : sizes.size() == 2 ? Geometry::d2
                                                    : Geometry::d3)};
  if (sizes.size() != coordinate_count(shape.geometry)) {
    throw InputError(fmt::format("its size is written {}{}",
                                 std::array{"W", "WxH", "WxHxD"}[dimensions(shape.geometry) - 1],
                                 is_array(shape.geometry) ? "xLAYERS" : ""));
  }
  for (size_t axis = 0; axis < sizes.size(); ++axis)
    shape.size[axis] = std::min<u64>(parse_count(sizes[axis]), ~0U);
  return shape;
}

template <class T>
struct Word {
  std::string_view name;
  std::string_view constant;  ///< OpenCL C's.
  T value;
};

constexpr Word<bool> coordinate_words[] = {{"unnormalized", "clk_normalized_coords_false", false},
                                           {"normalized", "clk_normalized_coords_true", true}};
constexpr Word<Filter> filter_words[] = {{"nearest", "clk_filter_nearest", Filter::nearest},
                                         {"linear", "clk_filter_linear", Filter::linear}};
constexpr Word<Addressing> addressing_words[] = {
    {"clamp_to_edge", "clk_address_clamp_to_edge", Addressing::clamp_to_edge},
    {"clamp", "clk_address_clamp", Addressing::border},
    {"none", "clk_address_none", Addressing::border},
    {"repeat", "clk_address_repeat", Addressing::repeat},
    {"mirrored_repeat", "clk_address_mirrored_repeat", Addressing::mirror}};

/// Removes the word that is in the table, if one is.
template <class T, size_t Count>
void take_word(std::vector<std::string_view>& given, const Word<T> (&table)[Count], T& value) {
  u32 found = 0;
  for (const Word<T>& word : table) {
    if (std::erase(given, word.name) + std::erase(given, word.constant) == 0) continue;
    if (++found > 1) throw InputError(fmt::format("`{}` contradicts another of its words", word.name));
    value = word.value;
  }
}

}  // namespace

std::optional<Geometry> geometry_of(std::string_view type) {
  constexpr std::pair<std::string_view, Geometry> types[] = {{"image1d_buffer", Geometry::buffer},
                                                             {"image1d_array", Geometry::d1_array},
                                                             {"image1d", Geometry::d1},
                                                             {"image2d_array", Geometry::d2_array},
                                                             {"image2d", Geometry::d2},
                                                             {"image3d", Geometry::d3}};
  const auto* row = std::ranges::find_if(types, [&](const auto& each) { return type.contains(each.first); });
  return row != std::end(types) ? std::optional(row->second) : std::nullopt;
}

BufferRecipe parse_image(std::string_view size, std::string_view format, std::optional<Geometry> geometry) {
  const ImageRecipe image{parse_format(format), parse_shape(size, geometry)};
  const Encoding encoding = image.format.encoding();
  BufferRecipe buffer{
      .type = channel_scalar(encoding), .bytes = check_image(image.format, image.shape), .image = image};
  for (u32 axis = coordinate_count(image.shape.geometry); axis-- > 0;)
    buffer.shape.push_back(image.shape.size[axis]);
  if (encoding.channels > 1) buffer.shape.push_back(encoding.channels);
  return buffer;
}

SamplerArgument parse_sampler(std::string_view text) {
  const std::string lower = lower_case(text);
  std::vector<std::string_view> given = words(lower, ":,| ");
  std::erase(given, "sampler");
  Sampler sampler;
  take_word(given, coordinate_words, sampler.normalized);
  take_word(given, filter_words, sampler.filter);
  take_word(given, addressing_words, sampler.addressing);
  if (!given.empty()) {
    throw InputError(
        "a sampler is written as in sampler:linear,normalized,repeat. It is nearest or linear; unnormalized "
        "or normalized; and clamp_to_edge, clamp, none, repeat or mirrored_repeat");
  }
  if (sampler.addressing >= Addressing::repeat && !sampler.normalized) {
    throw InputError("only a normalized sampler can repeat");
  }
  return sampler;
}

}  // namespace wavegrind::api
