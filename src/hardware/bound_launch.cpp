#include "hardware/bound_launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "hardware/run.h"
#include "support/error.h"

namespace wavegrind::hardware {
namespace {

constexpr u64 guard_bytes = 4096;
constexpr std::byte guard_value{0xa5};

}  // namespace

BoundLaunch::BoundLaunch(const Program& program, const std::string& kernel, const api::Launch& launch)
    : session_(program.device().session()),
      kernel_(open_kernel(program.handle(), kernel)),
      grid_(launch.grid) {
  const auto count = query<cl_uint>(clGetKernelInfo, kernel_.get(), CL_KERNEL_NUM_ARGS);
  if (count != launch.arguments.size()) {
    throw InputError(fmt::format("{} takes {} arguments, not {}", kernel, count, launch.arguments.size()));
  }
  for (u32 index = 0; index < count; ++index) {
    check(std::visit([&](const auto& argument) { return bind(index, argument); }, launch.arguments[index]),
          fmt::format("set argument {}", index));
  }
  // PoCL leaves this check to its caller, and aborts.
  const auto local =
      query<cl_ulong>(clGetKernelWorkGroupInfo, kernel_.get(), session_.device, CL_KERNEL_LOCAL_MEM_SIZE);
  if (local > session_.info.local_bytes) {
    throw InputError(fmt::format("the launch needs {} bytes of local memory, and the device has {}", local,
                                 session_.info.local_bytes));
  }
}

cl_int BoundLaunch::bind(u32 index, const api::ValueArgument& value) {
  return clSetKernelArg(kernel_.get(), index, value.bytes.size(), value.bytes.data());
}

cl_int BoundLaunch::bind(u32 index, const api::LocalArgument& local) {
  return clSetKernelArg(kernel_.get(), index, local.bytes, nullptr);
}

cl_int BoundLaunch::set_handle(u32 index, const void* handle) const {
  return clSetKernelArg(kernel_.get(), index, sizeof handle, static_cast<const void*>(&handle));
}

cl_int BoundLaunch::bind(u32 index, const api::BufferArgument& buffer) {
  const std::span<std::byte> host = buffer.bytes;
  if (host.empty()) return set_handle(index, nullptr);
  for (const Buffer& other : buffers_) {
    if (!other.shape && other.host.data() == host.data() && other.host.size() == host.size())
      return set_handle(index, other.memory.get());
  }
  // A guard could push a constant buffer past the device's limit, and no kernel writes to one.
  cl_kernel_arg_address_qualifier space = 0;
  clGetKernelArgInfo(kernel_.get(), index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, nullptr);
  const bool guarded =
      space != CL_KERNEL_ARG_ADDRESS_CONSTANT && host.size() + guard_bytes <= session_.info.max_buffer_bytes;
  std::vector<std::byte> guard(guarded ? guard_bytes : 0, guard_value);
  buffers_.push_back({index, host, session_.allocate(host.size() + guard.size()), std::move(guard)});
  const Buffer& added = buffers_.back();
  fill(added);
  write(added, host.size(), added.guard);
  return set_handle(index, added.memory.get());
}

cl_int BoundLaunch::bind(u32 index, const api::ImageArgument& image) {
  Buffer& added = buffers_.emplace_back(Buffer{index, image.bytes});
  if (image.shape.geometry == engine::image::Geometry::buffer) {
    added.memory = session_.allocate(image.bytes.size());
    views_.push_back(create_image(session_, image, added.memory.get()));
  } else {
    added.memory = create_image(session_, image);
    added.shape = image.shape;
  }
  fill(added);
  return set_handle(index, (added.shape ? added.memory : views_.back()).get());
}

cl_int BoundLaunch::bind(u32 index, const api::SamplerArgument& sampler) {
  return set_handle(index, samplers_.emplace_back(create_sampler(session_, sampler)).get());
}

void BoundLaunch::fill(const Buffer& buffer) const {
  if (!buffer.shape) return write(buffer, 0, buffer.host);
  write_image(session_, buffer.memory.get(), *buffer.shape, buffer.host);
}

std::vector<std::byte> BoundLaunch::contents(const Buffer& buffer) const {
  if (!buffer.shape) return read(buffer, 0, buffer.host.size());
  // What lies between padded rows stays as it was.
  std::vector<std::byte> texels(buffer.host.begin(), buffer.host.end());
  read_image(session_, buffer.memory.get(), *buffer.shape, texels);
  return texels;
}

void BoundLaunch::write(const Buffer& buffer, u64 offset, std::span<const std::byte> bytes) const {
  if (bytes.empty()) return;
  check(clEnqueueWriteBuffer(session_.queue.get(), buffer.memory.get(), CL_TRUE, offset, bytes.size(),
                             bytes.data(), 0, nullptr, nullptr),
        fmt::format("fill argument {}", buffer.argument));
}

std::vector<std::byte> BoundLaunch::read(const Buffer& buffer, u64 offset, u64 bytes) const {
  if (bytes == 0) return {};
  std::vector<std::byte> data(bytes);
  check(clEnqueueReadBuffer(session_.queue.get(), buffer.memory.get(), CL_TRUE, offset, bytes, data.data(), 0,
                            nullptr, nullptr),
        fmt::format("read argument {}", buffer.argument));
  return data;
}

void BoundLaunch::collect() {
  for (Buffer& buffer : buffers_) {
    const u64 size = buffer.host.size();
    const std::vector<std::byte> guard = read(buffer, size, buffer.guard.size());
    if (const auto changed = std::ranges::mismatch(guard, buffer.guard).in1; changed != guard.end()) {
      throw OverrunError({buffer.argument, static_cast<i64>(size) + (changed - guard.begin()), 1});
    }
    buffer.result = contents(buffer);
    if (std::memcmp(buffer.result.data(), buffer.host.data(), size) == 0)
      buffer.result = std::vector<std::byte>();
  }
}

void BoundLaunch::restore() const {
  for (const Buffer& buffer : buffers_) {
    if (!buffer.result.empty()) fill(buffer);
  }
}

void BoundLaunch::deliver() const {
  for (const Buffer& buffer : buffers_) std::ranges::copy(buffer.result, buffer.host.begin());
}

}  // namespace wavegrind::hardware
