// Gives a real device the last word on a ranking. It needs no file but the ranking, and no clang.
#pragma once

#include "hardware/run.h"
#include "profile/ranking.h"
#include "tuning/ranker.h"

namespace wavegrind::tuning {

struct DeviceOptions {
  std::string platform;
  hardware::TimingOptions timing{.caches = hardware::Caches::cold};
  std::optional<u32> top;  ///< Variants to time, with the first. By default `default_top`.
};

/// The square root of half the variants, and at least 4.
u32 default_top(size_t variants);

/// Throws InputError unless an OpenCL driver can build the file.
void check_device_input(const std::string& path, const std::string& name);

/// Times the first variant and the best candidates, checks their outputs and ranks again. Earlier times are
/// dropped. Throws InputError if there is no such device, or nothing runs on it.
void confirm(profile::Ranking& ranking, const DeviceOptions& options, const SweepListener& listener = {});

}  // namespace wavegrind::tuning
