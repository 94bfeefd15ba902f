// What the commands that run kernels on a real device share.
#pragma once

#include "cli/command.h"
#include "hardware/run.h"

namespace wavegrind::cli {

/// `--on`, `--caches` and `--runs`. It fills `platform` and `timing`, which must outlive it.
Section timing_section(std::string& platform, Option::Count platform_count, hardware::TimingOptions& timing);

/// While it lives, what kernels print goes to standard error, so that standard output holds the result alone.
/// A crash of the driver is explained.
class RealDeviceScope {
 public:
  RealDeviceScope();
  RealDeviceScope(const RealDeviceScope&) = delete;
  RealDeviceScope& operator=(const RealDeviceScope&) = delete;
  ~RealDeviceScope();

 private:
  int output_;
};

}  // namespace wavegrind::cli
