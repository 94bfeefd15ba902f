#pragma once

#include "api/launch.h"
#include "engine/address_space.h"
#include "isa/translation.h"
#include "support/pages.h"

namespace wavegrind::api {

/// The LDS that a work-group needs: the kernel's own, then its local arguments.
u32 lds_bytes(const loader::Kernel& kernel, const Launch& launch);

/// The private memory that a work-item gets.
u32 scratch_bytes(const loader::Kernel& kernel);

/// The device memory of one launch: the caller's buffers, and the segments that the runtime provides.
class LaunchMemory {
 public:
  /// `image` is as in RunOptions, and `seed` as for Simulator::shuffle. Throws InputError if the arguments
  /// are not those that the kernel takes.
  LaunchMemory(const loader::Module& module, const loader::Kernel& kernel, const Launch& launch,
               std::span<std::byte> image, u64 seed);
  LaunchMemory(const LaunchMemory&) = delete;
  LaunchMemory& operator=(const LaunchMemory&) = delete;

  const engine::AddressSpace& space() const { return space_; }
  /// The first argument that points to a region, if any does.
  std::optional<u32> argument_of(u32 region) const;
  /// The size and format of the image that a region holds, if it holds one.
  std::optional<std::string> image_in(u32 region) const;
  /// What the kernel has printed.
  std::string printed() const;

 private:
  /// What put a region there.
  struct Owner {
    std::optional<u32> argument;
    std::optional<ImageArgument> image;
  };

  void pack_arguments(const loader::Kernel& kernel, const Launch& launch);
  u64 address_of(std::span<std::byte> bytes, const Owner& owner, std::string name);
  u64 add_descriptor(const Argument& argument, u32 position, const std::string& name);
  void add_printf_buffer(const loader::Kernel& kernel);
  void place_regions(u64 seed);

  const loader::Module& module_;
  std::vector<std::byte> arguments_;
  std::vector<std::byte> dispatch_;
  std::vector<std::byte> own_image_;
  Pages printf_buffer_;
  std::vector<Owner> owners_;  ///< From engine::first_buffer_region.
  engine::AddressSpace space_;
};

}  // namespace wavegrind::api
