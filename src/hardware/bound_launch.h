#pragma once

#include <optional>
#include <span>
#include <vector>

#include "api/launch.h"
#include "hardware/images.h"
#include "hardware/program.h"
#include "hardware/session.h"

namespace wavegrind::hardware {

/// A kernel with its arguments set and its buffers on the device.
class BoundLaunch {
 public:
  BoundLaunch(const Program& program, const std::string& kernel, const api::Launch& launch);

  double execute() const { return session_.execute(kernel_.get(), grid_); }
  /// Fetches the buffers that now differ from the caller's. Throws OverrunError.
  void collect();
  /// Gives those buffers the caller's data again.
  void restore() const;
  /// Puts what was collected in the caller's buffers.
  void deliver() const;

 private:
  struct Buffer {
    u32 argument;
    std::span<std::byte> host;
    BufferHandle memory;
    std::vector<std::byte> guard;               ///< What lies behind the buffer on the device.
    std::vector<std::byte> result;              ///< Empty if the kernel left the buffer as it was.
    std::optional<engine::image::Shape> shape;  ///< If `memory` is an image.
  };

  cl_int bind(u32 index, const api::ValueArgument& value);
  cl_int bind(u32 index, const api::LocalArgument& local);
  cl_int bind(u32 index, const api::BufferArgument& buffer);
  cl_int bind(u32 index, const api::ImageArgument& image);
  cl_int bind(u32 index, const api::SamplerArgument& sampler);
  cl_int set_handle(u32 index, const void* handle) const;
  void fill(const Buffer& buffer) const;
  std::vector<std::byte> contents(const Buffer& buffer) const;
  void write(const Buffer& buffer, u64 offset, std::span<const std::byte> bytes) const;
  std::vector<std::byte> read(const Buffer& buffer, u64 offset, u64 bytes) const;

  const Session& session_;
  KernelHandle kernel_;
  Grid grid_;
  std::vector<Buffer> buffers_;
  std::vector<BufferHandle> views_;  ///< Images that lie in one of the buffers.
  std::vector<SamplerHandle> samplers_;
};

}  // namespace wavegrind::hardware
