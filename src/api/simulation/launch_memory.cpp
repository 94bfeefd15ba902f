#include "api/simulation/launch_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "api/simulation/image_limits.h"
#include "api/simulation/printf_buffer.h"
#include "api/simulation/shuffle.h"
#include "engine/image/layout.h"
#include "isa/images.h"
#include "support/error.h"

namespace wavegrind::api {
namespace {

using loader::ArgumentKind;

// Compilers widen scalar loads, which then read past the end of a segment by up to this much.
constexpr u32 segment_padding = 64;
constexpr u32 descriptor_alignment = 16;
// Drivers give each allocation whole pages. Their real places are unknown, so we put them one after another.
constexpr u64 page_bytes = 4096;
// For recursion and calls through pointers, as LLVM's amdgpu-assume-external-call-stack-size.
constexpr u32 dynamic_stack_bytes = 16384;

std::string name_of(const loader::Kernel& kernel, size_t index) {
  const bool named = index < kernel.arguments.size() && !kernel.arguments[index].name.empty();
  return named ? kernel.arguments[index].name : fmt::format("argument {}", index);
}

std::optional<std::string> title_of(const std::optional<ImageArgument>& image) {
  return image ? std::optional(image_title(image->format, image->shape)) : std::nullopt;
}

/// For assembly without metadata: each value at the next multiple of its size.
loader::Argument by_position(const Argument& argument, u32 end) {
  loader::Argument layout{.kind = ArgumentKind::global_buffer, .size = 8};
  if (const auto* value = std::get_if<ValueArgument>(&argument)) {
    layout = {.kind = ArgumentKind::value, .size = static_cast<u32>(value->bytes.size())};
  } else if (std::holds_alternative<LocalArgument>(argument)) {
    layout = {.kind = ArgumentKind::local_buffer, .size = 4};
  }
  layout.offset = round_up(end, std::bit_ceil(std::clamp(layout.size, 1U, 16U)));
  return layout;
}

bool accepts(const loader::Argument& layout, const Argument& argument) {
  if (const auto* value = std::get_if<ValueArgument>(&argument)) {
    return layout.kind == ArgumentKind::value && layout.size == value->bytes.size();
  }
  if (std::holds_alternative<LocalArgument>(argument)) return layout.kind == ArgumentKind::local_buffer;
  if (layout.kind == ArgumentKind::image) return std::holds_alternative<ImageArgument>(argument);
  if (layout.kind == ArgumentKind::sampler) return std::holds_alternative<SamplerArgument>(argument);
  // Assembly and PTX may declare a pointer as a plain 64-bit value.
  return layout.size == 8 && layout.kind != ArgumentKind::local_buffer;
}

/// The offset of each local argument, and then the end of them all.
std::vector<u64> lay_out_lds(const loader::Kernel& kernel, const Launch& launch) {
  std::vector<u64> offsets;
  u64 end = u64{kernel.resources.lds_bytes} + kernel.dynamic_lds_bytes;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const auto* local = std::get_if<LocalArgument>(&launch.arguments[i]);
    if (local == nullptr) continue;
    const u32 alignment = i < kernel.arguments.size() ? kernel.arguments[i].pointee_alignment : 16;
    offsets.push_back(round_up(end, std::max(alignment, 4U)));
    end = offsets.back() + local->bytes;
  }
  offsets.push_back(end);
  return offsets;
}

}  // namespace

u32 lds_bytes(const loader::Kernel& kernel, const Launch& launch) {
  return std::min<u64>(lay_out_lds(kernel, launch).back(), ~0U);
}

u32 scratch_bytes(const loader::Kernel& kernel) {
  return round_up(kernel.resources.scratch_bytes, 4) +
         (kernel.resources.dynamic_stack ? dynamic_stack_bytes : 0);
}

std::vector<std::byte> load_image(const loader::Module& module) {
  std::vector<std::byte> image;
  image.reserve(module.image.size() + segment_padding);
  image = module.image;
  image.resize(image.size() + segment_padding);
  for (const auto [offset, addend] : module.relocations) {
    const u64 address = engine::region_address(engine::image_region) + addend;
    if (offset < module.image.size()) std::memcpy(&image[offset], &address, sizeof address);
  }
  return image;
}

LaunchMemory::LaunchMemory(const loader::Module& module, const loader::Kernel& kernel, const Launch& launch,
                           std::span<std::byte> image, u64 seed)
    : module_(module), dispatch_(isa::dispatch_bytes) {
  space_.regions.resize(engine::first_buffer_region);
  pack_arguments(kernel, launch);
  isa::describe_launch(module, kernel, {launch.grid, lds_bytes(kernel, launch), scratch_bytes(kernel)},
                       arguments_, dispatch_);
  add_printf_buffer(kernel);
  if (image.empty()) image = own_image_ = load_image(module);
  space_.regions[engine::argument_region] = {"(arguments)", arguments_};
  space_.regions[engine::dispatch_region] = {"(dispatch)", dispatch_};
  space_.regions[engine::image_region] = {"(constants)", image};
  space_.regions[engine::scratch_region] = {"(scratch)", {}};
  place_regions(seed);
}

void LaunchMemory::pack_arguments(const loader::Kernel& kernel, const Launch& launch) {
  if (kernel.declares_arguments && launch.arguments.size() != kernel.arguments.size()) {
    throw InputError(fmt::format("{} takes {} arguments, not {}", kernel.name, kernel.arguments.size(),
                                 launch.arguments.size()));
  }
  const std::vector<u64> lds_offsets = lay_out_lds(kernel, launch);
  auto lds_offset = lds_offsets.begin();
  arguments_.resize(kernel.argument_bytes);
  u32 end = 0;
  std::vector<std::pair<u32, u32>> described;  // Positions and offsets.
  for (u32 i = 0; i < launch.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    const loader::Argument layout =
        kernel.declares_arguments ? kernel.arguments[i] : by_position(argument, end);
    if (!accepts(layout, argument)) {
      throw InputError(fmt::format("the value given for {} is not of the kind or the size that {} takes",
                                   name_of(kernel, i), kernel.name));
    }
    end = layout.offset + layout.size;
    arguments_.resize(std::max<size_t>(arguments_.size(), end));
    std::byte* target = arguments_.data() + layout.offset;
    if (const auto* value = std::get_if<ValueArgument>(&argument)) {
      std::ranges::copy(value->bytes, target);
      continue;
    }
    const auto* buffer = std::get_if<BufferArgument>(&argument);
    if (buffer == nullptr && !std::holds_alternative<LocalArgument>(argument)) {
      described.emplace_back(i, layout.offset);
      continue;
    }
    const u64 address =
        buffer != nullptr ? address_of(buffer->bytes, {i}, name_of(kernel, i)) : *lds_offset++;
    std::memcpy(target, &address, std::min<size_t>(layout.size, sizeof address));
  }
  for (const auto [position, offset] : described) {
    const u64 address = add_descriptor(launch.arguments[position], position, name_of(kernel, position));
    std::memcpy(&arguments_[offset], &address, sizeof address);
  }
  arguments_.resize(arguments_.size() + segment_padding);
}

u64 LaunchMemory::address_of(std::span<std::byte> bytes, const Owner& owner, std::string name) {
  if (bytes.data() == nullptr) return 0;
  std::vector<engine::Region>& regions = space_.regions;
  const std::optional<std::string> title = title_of(owner.image);
  for (u32 i = engine::first_buffer_region; i < regions.size(); ++i) {
    const bool same = regions[i].bytes.data() == bytes.data() && regions[i].bytes.size() == bytes.size();
    if (same && image_in(i) == title) return engine::region_address(i);
  }
  if (regions.size() == engine::max_regions) throw InputError("a launch can have at most 996 buffers");
  if (bytes.size() > engine::max_region_bytes) throw InputError(name + " is over the limit of 64 GiB");
  regions.push_back({std::move(name), bytes});
  owners_.push_back(owner);
  return engine::region_address(regions.size() - 1);
}

/// Descriptors follow the arguments in their segment, as AMD's runtime has them.
u64 LaunchMemory::add_descriptor(const Argument& argument, u32 position, const std::string& name) {
  std::vector<u32> words;
  if (const auto* image = std::get_if<ImageArgument>(&argument)) {
    if (check_image(image->format, image->shape) > image->bytes.size()) {
      throw InputError(fmt::format("the memory given for {} is smaller than its image", name));
    }
    words = isa::describe_image(module_, address_of(image->bytes, {position, *image}, name), image->format,
                                image->shape);
  } else {
    words = isa::describe_sampler(module_, std::get<SamplerArgument>(argument));
  }
  const u64 offset = round_up(arguments_.size(), descriptor_alignment);
  arguments_.resize(offset);
  std::ranges::copy(std::as_bytes(std::span(words)), std::back_inserter(arguments_));
  return engine::region_address(engine::argument_region) + offset;
}

void LaunchMemory::add_printf_buffer(const loader::Kernel& kernel) {
  const auto hidden =
      std::ranges::find(kernel.hidden_arguments, "hidden_printf_buffer", &loader::HiddenArgument::kind);
  if (hidden == kernel.hidden_arguments.end() || u64{hidden->offset} + sizeof(u64) > arguments_.size())
    return;
  printf_buffer_ = make_printf_buffer();
  const u64 address = address_of(printf_buffer_.bytes(), {}, "(printf)");
  std::memcpy(&arguments_[hidden->offset], &address, sizeof address);
}

void LaunchMemory::place_regions(u64 seed) {
  const std::vector<u64> gaps = gap_pages(space_.regions.size(), seed);
  u64 end = 0;
  // Buffers come first, so that the size of the code does not move them. Scratch, with no size, comes last.
  for (size_t i = 0; i < space_.regions.size(); ++i) {
    engine::Region& region = space_.regions[(i + engine::first_buffer_region) % space_.regions.size()];
    u64 bytes = region.bytes.size();
    if (const std::optional<ImageArgument> image = i < owners_.size() ? owners_[i].image : std::nullopt) {
      bytes = std::max(bytes, engine::image::device_bytes(image->shape, image->format.texel_bytes()));
    }
    region.physical = end + gaps[i] * page_bytes;
    end = region.physical + round_up(bytes, page_bytes);
  }
}

std::optional<u32> LaunchMemory::argument_of(u32 region) const {
  if (region < engine::first_buffer_region) return std::nullopt;
  return owners_.at(region - engine::first_buffer_region).argument;
}

std::optional<std::string> LaunchMemory::image_in(u32 region) const {
  if (region < engine::first_buffer_region) return std::nullopt;
  return title_of(owners_.at(region - engine::first_buffer_region).image);
}

std::string LaunchMemory::printed() const {
  return read_printf_buffer(printf_buffer_.bytes(), module_.printf_formats, space_);
}

}  // namespace wavegrind::api
