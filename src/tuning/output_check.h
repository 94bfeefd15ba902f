// Whether a variant computes what the first one does, in simulation or on a real device.
#pragma once

#include "api/arguments/launch_data.h"
#include "profile/ranking.h"

namespace wavegrind::tuning {

/// A launch that has run whole.
struct Outputs {
  const api::Recipe& recipe;
  const api::LaunchData& data;
  const std::vector<u32>& written;  ///< Positions of arguments.
};

/// By the ranking's tolerance and choice of buffers.
profile::OutputVerdict check_outputs(const profile::Ranking& ranking, const Outputs& first,
                                     const Outputs& other);

/// Whether the buffers that it wrote hold only zeros, which a wrong variant may give as well.
bool is_blank(const Outputs& outputs);

}  // namespace wavegrind::tuning
