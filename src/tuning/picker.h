// Chooses which variant a real device times next.
//
// The model's error is taken for a Gaussian process over the parameters: variants with like values err alike.
// Each real time corrects the estimates of its neighbours, and makes them more certain. The next variant is
// the one that is fastest if its doubt falls in its favour. So the choice spreads over the model's ties, and
// then stays near what the device likes. See Rasmussen and Williams, "Gaussian Processes for Machine
// Learning", chapter 2.
#pragma once

#include <optional>
#include <vector>

#include "profile/ranking.h"

namespace wavegrind::tuning {

class Picker {
 public:
  /// It chooses among those that may win.
  explicit Picker(const std::vector<profile::Variant>& variants);

  /// A position in the variants. Nothing once all are tried.
  std::optional<size_t> next() const;
  /// Without a time, the variant failed or was wrong.
  void record(size_t position, std::optional<double> microseconds);

 private:
  struct Candidate {
    size_t position = 0;
    /// For each parameter, and each side of a shape: where its value lies among all, or which word it is.
    std::vector<double> coordinates;
    double estimate = 0;  ///< Logarithms, as all that follows.
    double correction = 0;
    double variance = 0;
    std::vector<double> loadings;  ///< Its row of the Cholesky factor of the timed variants.
    bool tried = false;
  };

  static double covariance(const Candidate& a, const Candidate& b);

  std::vector<Candidate> candidates_;
  double best_estimate_ = 0;
  size_t lessons_ = 0;
};

}  // namespace wavegrind::tuning
