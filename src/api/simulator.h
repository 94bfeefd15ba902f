#pragma once

#include <memory>
#include <optional>

#include "api/launch.h"
#include "device/device.h"
#include "loader/module.h"
#include "profile/profile.h"
#include "support/simd_level.h"

namespace wavegrind::api {

/// When a kernel's arithmetic is compiled for the host instead of being interpreted. Results are the same.
/// With `always`, a failure to compile is an InputError.
enum class Native { automatic, never, always };

/// From `auto`, `never` or `always`. Throws InputError.
Native parse_native(std::string_view name);

struct HostOptions {
  u32 threads = 0;  ///< 0 uses every core.
  Simd simd = best_simd();
  Native native = Native::automatic;
};

struct RunResult {
  /// Complete but for what only the caller knows: `default_device`, `device_libraries` and `guessed`.
  /// If only some groups ran, it is marked as a sample and scaled to the whole launch.
  profile::Launch profile;
  Progress progress;
  bool abandoned = false;
  std::optional<Overrun> overrun;
  std::string printed;  ///< By the kernel's printf, up to a fault if there was one.
};

/// One kernel made ready for one device. It runs any number of launches, one at a time.
class Simulator {
 public:
  /// Throws InputError if the module is for another target.
  Simulator(std::shared_ptr<const loader::Module> module, const loader::Kernel& kernel,
            const device::Device& device, const HostOptions& host = {});
  Simulator(Simulator&&) noexcept;
  Simulator& operator=(Simulator&&) noexcept;
  ~Simulator();

  /// Throws InputError for a launch that the kernel or the device cannot take. A fault is in the result.
  RunResult run(const Launch& launch, const RunOptions& options = {});

  /// Later runs place the buffers and deal the work-groups in another way, which the seed decides. With 0, as
  /// at first, both follow one another.
  void shuffle(u64 seed);

  /// In the kernel's mode: see device/mode.h.
  const device::Device& device() const;

  /// Whether its arithmetic now runs as native code.
  bool is_native() const;

  /// How many of the launch's work-groups one compute unit holds at a time.
  u32 groups_per_unit(const Launch& launch) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wavegrind::api
