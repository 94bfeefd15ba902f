#include "isa/amdgcn/image_descriptor.h"

#include <algorithm>

#include "engine/addresses.h"
#include "engine/image/layout.h"
#include "engine/program.h"
#include "isa/amdgcn/statement.h"

namespace wavegrind::isa::amdgcn {
namespace {

using namespace engine::image;

/// Bits of a descriptor, which may go on in the next word.
struct Field {
  u32 word = 0;
  u32 offset = 0;
  u32 bits = 0;

  u64 get(const u32* words) const {
    return ((offset + bits > 32 ? u64{words[word + 1]} << 32 : 0) | words[word]) >> offset & low_bits(bits);
  }
  void set(std::vector<u32>& words, u64 value) const {
    const u64 placed = (value & low_bits(bits)) << offset;
    words[word] |= static_cast<u32>(placed);
    words[word + 1] |= placed >> 32;
  }
};

/// The fields that move from one generation to the next. Sizes are stored less one.
struct Fields {
  Generation first;
  Field format;
  Field width;
  Field last_layer;
  Field pitch;  ///< In texels.
  Field buffer_format;
};

constexpr Fields all_fields[] = {
    {Generation::gfx12, {1, 17, 8}, {1, 30, 16}, {4, 0, 13}, {}, {3, 12, 6}},
    {Generation::gfx11, {1, 20, 8}, {1, 30, 14}, {4, 0, 13}, {}, {3, 12, 6}},
    {Generation::gfx10, {1, 20, 9}, {1, 30, 14}, {4, 0, 13}, {}, {3, 12, 7}},
    {Generation::gfx9, {1, 20, 10}, {2, 0, 14}, {4, 0, 13}, {4, 13, 16}, {3, 12, 7}},
    {Generation::gfx6, {1, 20, 10}, {2, 0, 14}, {5, 13, 13}, {4, 13, 14}, {3, 12, 7}},
};

constexpr Field image_address{0, 0, 40}, height_field{2, 14, 14}, type_field{3, 28, 4}, depth_field{4, 0, 13};
constexpr Field buffer_address{0, 0, 48}, stride_field{1, 16, 14}, records_field{2, 0, 32};
constexpr Field selector(u32 component) { return {3, 3 * component, 3}; }
constexpr u32 image_address_shift = 8;

// Two words that hardware keeps for compression say how the caller's memory lies. Without them, an image is
// one that the kernel described itself, over a buffer.
constexpr Field host_row_pitch{6, 0, 32}, host_slice_rows{7, 0, 32};
// ROCm's runtime puts these after a descriptor.
constexpr Field channel_type_field{8, 0, 32}, channel_order_field{9, 0, 32}, library_width{10, 0, 32};
constexpr u32 image_words = 12;

// Indexed by the numbers of the HSA image extension, and of the hardware.
constexpr std::optional<ChannelOrder> channel_orders[] = {ChannelOrder::a,
                                                          ChannelOrder::r,
                                                          {},
                                                          ChannelOrder::rg,
                                                          {},
                                                          ChannelOrder::ra,
                                                          {},
                                                          {},
                                                          ChannelOrder::rgba,
                                                          ChannelOrder::bgra,
                                                          ChannelOrder::argb,
                                                          {},
                                                          {},
                                                          {},
                                                          {},
                                                          {},
                                                          ChannelOrder::intensity,
                                                          ChannelOrder::luminance};
constexpr u32 channel_type_number(ChannelType type) {
  return static_cast<u32>(type) + (type >= ChannelType::sint8 ? 1 : 0);
}
constexpr u32 first_image_type = 8;
constexpr std::optional<Geometry> image_types[] = {Geometry::d1,       Geometry::d2,       Geometry::d3, {},
                                                   Geometry::d1_array, Geometry::d2_array, {},           {}};
constexpr std::optional<Addressing> clamp_modes[] = {
    Addressing::repeat, Addressing::mirror, Addressing::clamp_to_edge, {}, {}, {}, Addressing::border, {}};

constexpr Field clamp_mode(u32 axis) { return {0, 3 * axis, 3}; }
constexpr Field unnormalized_field{0, 15, 1}, magnifying_filter{2, 20, 1}, minifying_filter{2, 22, 1};
constexpr u32 sampler_words = 8;

template <class T, size_t Count>
u32 number_in(const std::optional<T> (&table)[Count], T value) {
  return std::ranges::find(table, std::optional(value)) - table;
}

/// Before gfx10 a format is a pair of numbers. Since then it is one, counted from the first of its width.
constexpr struct Width {
  u8 channel_bytes, channels;
  u8 data_format, first_in_gfx10, first_in_gfx11;
} widths[] = {{1, 1, 1, 1, 1},    {2, 1, 2, 7, 7},    {1, 2, 3, 14, 14},  {4, 1, 4, 20, 20},
              {2, 2, 5, 23, 23},  {1, 4, 10, 56, 42}, {4, 2, 11, 62, 48}, {2, 4, 12, 65, 51},
              {4, 3, 13, 72, 58}, {4, 4, 14, 75, 61}};

constexpr u32 format_number(Generation generation, const Width& width, Number number, bool of_buffer) {
  constexpr u32 number_formats[] = {0, 1, 4, 5, 7};
  const u32 kind = number_formats[static_cast<u32>(number)];
  if (generation < Generation::gfx10)
    return of_buffer ? width.data_format << 3 | kind : kind << 6 | width.data_format;
  const u32 first = generation == Generation::gfx10 ? width.first_in_gfx10 : width.first_in_gfx11;
  return first + std::min(kind, 6U) - (width.channel_bytes == 4 ? 4 : 0);
}

constexpr bool exists(const Width& width, Number number) {
  return width.channel_bytes == 4 ? number >= Number::uint
                                  : width.channel_bytes == 2 || number != Number::real;
}

struct Kind {
  Number number = Number::unorm;
  u8 channel_bytes = 0;  ///< 0 for a format that is not supported.
  u8 channels = 0;
};

/// By a row of `all_fields`, then for images and for buffers, then by a format's number.
constexpr auto kinds = [] {
  std::array<std::array<std::array<Kind, 1024>, 2>, std::size(all_fields)> table{};
  for (u32 row = 0; row < table.size(); ++row) {
    for (const Width& width : widths) {
      for (const Number number : {Number::unorm, Number::snorm, Number::uint, Number::sint, Number::real}) {
        if (!exists(width, number)) continue;
        for (const bool of_buffer : {false, true}) {
          table[row][of_buffer][format_number(all_fields[row].first, width, number, of_buffer)] = {
              number, width.channel_bytes, width.channels};
        }
      }
    }
  }
  return table;
}();

const Fields& fields_of(Generation generation) {
  return *std::ranges::find_if(all_fields, [=](const Fields& fields) { return generation >= fields.first; });
}

[[noreturn]] void refuse(const char* what) {
  throw engine::Trap{unknown_instruction,
                     std::string("its descriptor has ") + what + " that is not supported"};
}

Encoding decode_encoding(const Fields& fields, const u32* words, bool of_buffer) {
  const Kind kind =
      kinds[&fields - all_fields][of_buffer][(of_buffer ? fields.buffer_format : fields.format).get(words)];
  if (kind.channel_bytes == 0) refuse("a format");
  Encoding encoding{kind.number, kind.channel_bytes, kind.channels};
  for (u32 component = 0; component < 4; ++component) {
    encoding.swizzle[component] = static_cast<Source>(selector(component).get(words));
  }
  return encoding;
}

void encode_encoding(Generation generation, const Encoding& encoding, bool of_buffer,
                     std::vector<u32>& words) {
  const Fields& fields = fields_of(generation);
  const Width& width = *std::ranges::find_if(widths, [&](const Width& row) {
    return row.channel_bytes == encoding.channel_bytes && row.channels == encoding.channels;
  });
  (of_buffer ? fields.buffer_format : fields.format)
      .set(words, format_number(generation, width, encoding.number, of_buffer));
  for (u32 component = 0; component < 4; ++component) {
    selector(component).set(words, static_cast<u32>(encoding.swizzle[component]));
  }
}

void encode_shape(const Fields& fields, const Shape& shape, u32 texel_bytes, std::vector<u32>& words) {
  const u32 axes = dimensions(shape.geometry);
  const Layout rows = row_layout(shape, texel_bytes);
  type_field.set(words, first_image_type + number_in(image_types, shape.geometry));
  fields.width.set(words, shape.size[0] - 1);
  if (axes > 1) height_field.set(words, shape.size[1] - 1);
  if (axes > 2) depth_field.set(words, shape.size[2] - 1);
  if (is_array(shape.geometry)) fields.last_layer.set(words, shape.size[axes] - 1);
  host_row_pitch.set(words, rows.row_pitch);
  host_slice_rows.set(words, rows.slice_pitch / rows.row_pitch);
}

/// Only gfx8 gives the size of a buffer with a stride in bytes.
u32 record_units(Generation generation, u32 stride) { return generation == Generation::gfx8 ? stride : 1; }

}  // namespace

std::vector<u32> encode_image(Generation generation, u64 address, const Format& format, const Shape& shape) {
  std::vector<u32> words(image_words);
  const Encoding encoding = format.encoding();
  const bool of_buffer = shape.geometry == Geometry::buffer;
  encode_encoding(generation, encoding, of_buffer, words);
  if (of_buffer) {
    buffer_address.set(words, address);
    stride_field.set(words, encoding.texel_bytes());
    records_field.set(words, u64{shape.size[0]} * record_units(generation, encoding.texel_bytes()));
  } else {
    image_address.set(words, address >> image_address_shift);
    encode_shape(fields_of(generation), shape, encoding.texel_bytes(), words);
  }
  channel_type_field.set(words, channel_type_number(format.type));
  channel_order_field.set(words, number_in(channel_orders, format.order));
  library_width.set(words, shape.size[0]);
  return words;
}

std::vector<u32> encode_sampler(const Sampler& sampler) {
  std::vector<u32> words(sampler_words);
  for (u32 axis = 0; axis < 3; ++axis)
    clamp_mode(axis).set(words, number_in(clamp_modes, sampler.addressing));
  unnormalized_field.set(words, !sampler.normalized);
  for (const Field& filter : {magnifying_filter, minifying_filter})
    filter.set(words, sampler.filter == Filter::linear);
  return words;
}

Binding decode_image(Generation generation, const u32* words) {
  const Fields& fields = fields_of(generation);
  const u32 type = type_field.get(words);
  const std::optional<Geometry> geometry =
      type >= first_image_type ? image_types[type - first_image_type] : std::nullopt;
  if (!geometry) refuse("a type of image");
  // The device library rounds a coordinate down to a texel's edge, and leaves the texture unit to round away
  // the error of normalising it again.
  Binding binding{.address = image_address.get(words) << image_address_shift,
                  .shape = {*geometry},
                  .encoding = decode_encoding(fields, words, false),
                  .snaps_to_texels = true};
  Shape& shape = binding.shape;
  const u32 axes = dimensions(*geometry);
  shape.size[0] += fields.width.get(words);
  if (axes > 1) shape.size[1] += height_field.get(words);
  if (axes > 2) shape.size[2] += depth_field.get(words);
  if (is_array(*geometry)) shape.size[axes] += fields.last_layer.get(words);
  shape.row_pitch = host_row_pitch.get(words);
  shape.slice_pitch = std::min(shape.row_pitch * host_slice_rows.get(words), max_image_bytes);
  binding.tiled = shape.row_pitch != 0;
  if (!binding.tiled) {
    shape.row_pitch =
        std::max<u64>(fields.pitch.get(words) + 1, shape.size[0]) * binding.encoding.texel_bytes();
  }
  return binding;
}

Binding decode_texel_buffer(Generation generation, const u32* words) {
  const Encoding encoding = decode_encoding(fields_of(generation), words, true);
  if (stride_field.get(words) != encoding.texel_bytes()) refuse("a stride");
  const u32 texels = records_field.get(words) / record_units(generation, encoding.texel_bytes());
  // An empty buffer may have any address, but the engine reads the first texel for lanes that are outside.
  const u64 address =
      texels != 0 ? buffer_address.get(words) : engine::region_address(engine::dispatch_region);
  return {address, {Geometry::buffer, {texels, 1, 1}}, encoding};
}

Sampler decode_sampler(const u32* words) {
  const std::optional<Addressing> addressing = clamp_modes[clamp_mode(0).get(words)];
  if (!addressing || clamp_mode(1).get(words) != clamp_mode(0).get(words)) refuse("an addressing mode");
  return {unnormalized_field.get(words) == 0, *addressing,
          magnifying_filter.get(words) != 0 ? Filter::linear : Filter::nearest};
}

}  // namespace wavegrind::isa::amdgcn
