#include "isa/ptx/image_handles.h"

#include <algorithm>
#include <cstring>

#include "engine/worker.h"
#include "support/bits.h"

namespace wavegrind::isa::ptx {
namespace {

using namespace engine::image;

constexpr u32 first_order = 0x10b0, first_type = 0x10d0;                     // CL_R and CL_SNORM_INT8.
constexpr u32 normalized_bit = 1, addressing_bits = 0xe, linear_bit = 0x20;  // As in clang's opencl-c-base.h.

[[noreturn]] void refuse(const char* why) { throw engine::Trap{"unknown-instruction", why}; }

u64 handle_in(engine::Wave& wave, engine::Value value, u32 active) {
  const auto of = [&](u32 lane) {
    return u64{wave.lane(value.word(1), lane)} << 32 | wave.lane(value, lane);
  };
  const u64 first = of(active == 0 ? 0 : std::countr_zero(active));
  for (const u32 lane : SetBits(value.is_vector() ? active : 0))
    if (of(lane) != first) refuse("its lanes use different images or samplers, which is not supported");
  return first;
}

template <size_t Count>
std::array<u32, Count> read_words(const engine::Worker& worker, u64 address) {
  std::array<u32, Count> words;
  const engine::Place place = worker.memory->find(address);
  if (place.room() < sizeof words) refuse("its texture is not an OpenCL image, and others are not supported");
  std::memcpy(words.data(), place.host(), sizeof words);
  return words;
}

}  // namespace

std::vector<u32> encode_image(u64 address, const Format& format, const Shape& shape) {
  const u32 row = shape.row_pitch != 0 ? shape.row_pitch : shape.size[0] * format.texel_bytes();
  const u32 rows = shape.slice_pitch != 0 && shape.size[2] > 1 ? shape.slice_pitch / row : shape.size[1];
  return {u32(address),
          u32(address >> 32),
          shape.size[0],
          shape.size[1],
          shape.size[2],
          is_array(shape.geometry) ? shape.size[dimensions(shape.geometry)] : 0,
          first_order + u32(format.order),
          first_type + u32(format.type),
          u32(shape.geometry),
          row,
          rows};
}

u32 encode_sampler(const Sampler& sampler) {
  return sampler.normalized | (u32(sampler.addressing) + 1) << 1 |
         (sampler.filter == Filter::linear ? linear_bit : 0);
}

// A kernel can forge a descriptor, so every field is checked.
Binding ImageHandles::operator()(engine::Wave& wave, engine::Worker& worker) const {
  const u32 active = *wave.words(mask);
  const auto words = read_words<image_words>(worker, handle_in(wave, image, active));
  const Format format{ChannelOrder(words[image_order_word] - first_order),
                      ChannelType(words[image_type_word] - first_type)};
  Shape shape{Geometry(std::min(words[image_geometry_word], u32(Geometry::d3)))};
  bool valid = std::ranges::contains(supported_formats(), format);
  for (u32 axis = 0; axis < 3; ++axis) {
    shape.size[axis] = words[image_size_word + axis];
    valid &= shape.size[axis] - 1 < max_size(shape.geometry, axis);
  }
  shape.row_pitch = words[image_row_pitch_word];
  shape.slice_pitch = shape.row_pitch * words[image_slice_rows_word];
  if (!valid || shape.row_pitch < u64{shape.size[0]} * format.texel_bytes() ||
      words[image_slice_rows_word] < shape.size[1] || shape.slice_pitch > u64{1} << 32)
    refuse("its texture is not an OpenCL image, and others are not supported");
  const u64 handle = sampler ? handle_in(wave, sampler, active) : 0;
  const u32 bits = handle >> 32 == 0 ? handle : read_words<1>(worker, handle)[0];
  const auto addressing = Addressing(std::clamp((bits & addressing_bits) >> 1, 1U, 4U) - 1);
  return {u64{words[image_address_word + 1]} << 32 | words[image_address_word],
          shape,
          format.encoding(),
          {(bits & normalized_bit) != 0, addressing,
           (bits & linear_bit) != 0 ? Filter::linear : Filter::nearest}};
}

}  // namespace wavegrind::isa::ptx
