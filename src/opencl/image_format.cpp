#include "opencl/image_format.h"

#include <algorithm>

#include "opencl/entry.h"

namespace wavegrind::opencl {
namespace {

/// By the rules under tables 5.6 and 5.7 of the OpenCL 1.2 specification.
bool is_valid(const cl_image_format& format) {
  const cl_channel_type type = format.image_channel_data_type;
  const bool packed = type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010;
  const bool integer = type >= CL_SIGNED_INT8 && type <= CL_UNSIGNED_INT32;
  if (type < CL_SNORM_INT8 || type > CL_FLOAT) return false;
  switch (format.image_channel_order) {
    case CL_RGB:
    case CL_RGBx: return packed;
    case CL_INTENSITY:
    case CL_LUMINANCE: return !packed && !integer;
    case CL_ARGB:
    case CL_BGRA:
      return type == CL_UNORM_INT8 || type == CL_SNORM_INT8 || type == CL_SIGNED_INT8 ||
             type == CL_UNSIGNED_INT8;
    default: return !packed && format.image_channel_order >= CL_R && format.image_channel_order <= CL_RGx;
  }
}

}  // namespace

cl_image_format to_opencl(const engine::image::Format& format) {
  return {CL_R + static_cast<cl_uint>(format.order), CL_SNORM_INT8 + static_cast<cl_uint>(format.type)};
}

engine::image::Format from_opencl(const cl_image_format* format) {
  require(format != nullptr && is_valid(*format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  const engine::image::Format own{
      static_cast<engine::image::ChannelOrder>(format->image_channel_order - CL_R),
      static_cast<engine::image::ChannelType>(format->image_channel_data_type - CL_SNORM_INT8)};
  require(std::ranges::contains(engine::image::supported_formats(), own), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  return own;
}

}  // namespace wavegrind::opencl
