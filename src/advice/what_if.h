// A copy of a launch whose counts a rule changes, to ask the time model what a flaw costs.
#pragma once

#include <cmath>

#include "advice/evidence.h"

namespace wavegrind::advice {

class WhatIf {
 public:
  explicit WhatIf(const Evidence& evidence);

  /// Calls `change` on the access's counters, and keeps its instruction's in step.
  void change(Use use, const auto& change) {
    profile::Instruction& instruction = launch.instructions[use.instruction];
    profile::Counters& counters = instruction.accesses[use.access].counters;
    for (size_t i = 0; i < profile::counter_count; ++i) instruction.counters.values[i] -= counters.values[i];
    change(counters);
    instruction.counters += counters;
  }
  void change(const Sites& sites, const auto& each) {
    for (const Site* site : sites) {
      for (const Use use : site->uses) change(use, each);
    }
  }

  /// The sites' lanes touch neighbouring elements, and so no byte that they do not use.
  void coalesce(const Sites& sites);
  /// Only this share of what the sites ask of L2 still gets there.
  void thin_second_level(const Sites& sites, double kept);
  /// Only this share of what they fetch from beyond L2 still misses.
  void thin_memory(const Sites& sites, double kept);
  /// The same work is done by `factor` times as many work-groups.
  void scale_grid(double factor);
  /// The same work-items come in groups of this size, with the same resources for each item.
  void regroup(u32 size);
  /// Each group takes this much more local memory.
  void add_local_memory(u32 bytes);

  profile::Gain gain();

  profile::Launch launch;

 private:
  const Evidence& evidence_;
};

void scale(profile::Counters& counters, std::initializer_list<profile::Counter> names, double factor);

}  // namespace wavegrind::advice
