#include "hardware/images.h"

#include <fmt/core.h>

#include <array>

#include "api/simulation/image_limits.h"
#include "support/error.h"

namespace wavegrind::hardware {
namespace {

using namespace engine::image;

cl_mem_object_type type_of(Geometry geometry) {
  // In the order of Geometry.
  constexpr std::array types{CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE1D,
                             CL_MEM_OBJECT_IMAGE1D_ARRAY,  CL_MEM_OBJECT_IMAGE2D,
                             CL_MEM_OBJECT_IMAGE2D_ARRAY,  CL_MEM_OBJECT_IMAGE3D};
  return types[static_cast<size_t>(geometry)];
}

/// `enqueue` is clEnqueueReadImage or clEnqueueWriteImage.
cl_int transfer(auto enqueue, const Session& session, cl_mem image, const Shape& shape, auto* texels) {
  const std::array<size_t, 3> origin{}, region{shape.size[0], shape.size[1], shape.size[2]};
  // To OpenCL, each layer of a 1D array is a slice.
  const size_t slice_pitch = shape.geometry == Geometry::d1_array    ? shape.row_pitch
                             : coordinate_count(shape.geometry) == 3 ? shape.slice_pitch
                                                                     : 0;
  return enqueue(session.queue.get(), image, CL_TRUE, origin.data(), region.data(), shape.row_pitch,
                 slice_pitch, texels, 0, nullptr, nullptr);
}

}  // namespace

BufferHandle create_image(const Session& session, const api::ImageArgument& image, cl_mem buffer) {
  if (query<cl_bool>(clGetDeviceInfo, session.device, CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE)
    throw InputError(fmt::format("{} has no images", session.info.name));
  const cl_image_format format{CL_R + static_cast<cl_uint>(image.format.order),
                               CL_SNORM_INT8 + static_cast<cl_uint>(image.format.type)};
  const Shape& shape = image.shape;
  const auto size = [&](u32 axis) { return axis < dimensions(shape.geometry) ? shape.size[axis] : 0; };
  cl_image_desc description{type_of(shape.geometry), size(0), size(1), size(2),
                            is_array(shape.geometry) ? shape.size[dimensions(shape.geometry)] : 0};
  description.buffer = buffer;
  return BufferHandle(create("make a " + api::image_title(image.format, shape) + " image", clCreateImage,
                             session.context.get(), CL_MEM_READ_WRITE, &format, &description, nullptr));
}

void write_image(const Session& session, cl_mem image, const Shape& shape,
                 std::span<const std::byte> texels) {
  check(transfer(clEnqueueWriteImage, session, image, shape, texels.data()), "fill an image");
}

void read_image(const Session& session, cl_mem image, const Shape& shape, std::span<std::byte> texels) {
  check(transfer(clEnqueueReadImage, session, image, shape, texels.data()), "read an image");
}

SamplerHandle create_sampler(const Session& session, const api::SamplerArgument& sampler) {
  // In the order of Addressing.
  constexpr std::array modes{CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                             CL_ADDRESS_MIRRORED_REPEAT};
  return SamplerHandle(create("make a sampler", clCreateSampler, session.context.get(),
                              sampler.normalized ? CL_TRUE : CL_FALSE,
                              modes[static_cast<size_t>(sampler.addressing)],
                              sampler.filter == Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));
}

}  // namespace wavegrind::hardware
