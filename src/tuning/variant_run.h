// One variant in simulation.
#pragma once

#include "tuning/plan.h"

namespace wavegrind::tuning {

struct Simulated {
  /// It lacks its index and values. Its options are only the guesses that differ from the first variant's.
  profile::Variant variant;
  api::Run run;
};

/// The variant that the others are checked against.
struct Reference {
  Simulated simulated;
  std::string build;  ///< Its build_key.
};

/// Guesses what the user left out, but keeps the reference's guesses of buffers and numbers so that the
/// outputs can be compared. Without a reference it is the first. Throws InputError for a launch that is
/// refused.
Simulated simulate(const api::Request& request, const Bound& bound, const profile::Ranking& ranking,
                   const Reference* reference);

}  // namespace wavegrind::tuning
