// The variants of a sweep: which there are, and the request of each. Failures are InputErrors.
#pragma once

#include "tuning/sweep.h"

namespace wavegrind::tuning {

/// A value for each parameter.
using Point = std::vector<std::string>;

struct Space {
  std::vector<Point> points;  ///< The last parameter varies fastest.
  u32 excluded = 0;           ///< By constraints.
};

/// Refuses a sweep past the limits, or with no variant.
Space enumerate(const Sweep& sweep);

api::Request request_at(const Sweep& sweep, const Point& point);

/// The words of the options that differ from point to point.
std::vector<std::string> options_at(const Sweep& sweep, const Point& point);

/// Whether an expression of the sweep names the parameter.
bool is_in_expression(const Sweep& sweep, std::string_view name);

std::vector<std::string> parameter_names(const Sweep& sweep);

}  // namespace wavegrind::tuning
