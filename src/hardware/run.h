// Runs and times a launch on a real device. What the driver refuses is an InputError.
#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "api/launch.h"
#include "hardware/program.h"

namespace wavegrind::hardware {

/// The kernel wrote just past the end of a buffer. A real device lets other stray accesses pass unseen.
class OverrunError : public std::runtime_error {
 public:
  explicit OverrunError(const api::Overrun& where);
  api::Overrun overrun;
};

/// Runs the launch once and leaves its results in its buffers. Returns the microseconds that its event
/// reports.
double run(const Program& program, const std::string& kernel, const api::Launch& launch);

enum class Caches { warm, cold };

struct TimingOptions {
  Caches caches = Caches::warm;
  u32 runs = 0;  ///< 0 times between 3 and 101 runs: as many as fit in about a second.
  /// Times from the launch to the end of the wait on the host's clock, in the place of the event's own times.
  bool host_clock = false;
};

/// In microseconds.
struct Timing {
  double median = 0;
  double lower_quartile = 0;
  double upper_quartile = 0;
  double fastest = 0;
  double slowest = 0;
  u32 runs = 0;
};

/// Times the launch after a warm-up. Every run starts from the same data, and the buffers are left with the
/// results of one run.
Timing measure(const Program& program, const std::string& kernel, const api::Launch& launch,
               const TimingOptions& options = {});

class CacheFlusher;

/// As `measure`, for many launches in a row on one device. They share what flushes the caches, and each is
/// warmed up only for as long as the device was idle.
class Timer {
 public:
  Timer(const Device& device, const TimingOptions& options);
  Timing measure(const Program& program, const std::string& kernel, const api::Launch& launch);

 private:
  TimingOptions options_;
  std::shared_ptr<const CacheFlusher> flusher_;
  std::chrono::steady_clock::time_point idle_since_;
};

/// Of at least one time. Quantiles lie between neighbours in proportion.
Timing summarise(std::vector<double> microseconds);

}  // namespace wavegrind::hardware
