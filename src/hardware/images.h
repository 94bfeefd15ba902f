// Images and samplers on a real device. What the driver refuses is an InputError.
#pragma once

#include <span>

#include "api/launch.h"
#include "hardware/session.h"

namespace wavegrind::hardware {

using SamplerHandle = std::unique_ptr<_cl_sampler, Release<clReleaseSampler>>;

/// Without its texels. Those of a 1D buffer image lie in `buffer`.
BufferHandle create_image(const Session& session, const api::ImageArgument& image, cl_mem buffer = nullptr);
void write_image(const Session& session, cl_mem image, const engine::image::Shape& shape,
                 std::span<const std::byte> texels);
void read_image(const Session& session, cl_mem image, const engine::image::Shape& shape,
                std::span<std::byte> texels);

SamplerHandle create_sampler(const Session& session, const api::SamplerArgument& sampler);

}  // namespace wavegrind::hardware
