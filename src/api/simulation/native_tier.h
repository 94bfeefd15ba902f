// Decides when a kernel's operations are compiled for the host: see engine/native/module.h. The decision
// rests on counts and never on a clock, and changes nothing but speed.
#pragma once

#include <memory>
#include <optional>

#include "api/simulator.h"
#include "engine/native/module.h"

namespace wavegrind::api {

class NativeTier {
 public:
  NativeTier(engine::Program& program, Native policy, u32 threads);

  /// Before a launch and between its rounds. At most `resident` groups have started and not finished.
  void consider(const Progress& progress, u64 resident);
  void end_launch(const Progress& progress) { earlier_instructions_ += progress.instructions; }
  bool is_installed() const { return code_ != nullptr; }

 private:
  void install(bool only_if_cached);

  engine::Program& program_;
  u32 threads_;
  u64 earlier_instructions_ = 0;
  bool has_looked_ = false;
  bool is_settled_ = false;
  std::shared_ptr<const void> code_;
};

}  // namespace wavegrind::api
