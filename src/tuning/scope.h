// What the names in a sweep's expressions stand for at one point. Failures are InputErrors.
#pragma once

#include "api/expression.h"
#include "tuning/space.h"

namespace wavegrind::tuning {

/// Whether `name` is a word of the text, or the start of one such as `local.x`.
bool names(std::string_view text, std::string_view name);

class Scope {
 public:
  /// Both must outlive it.
  Scope(const Sweep& sweep, const Point& point);

  bool meets_constraints() const;
  /// The text with each `{EXPRESSION}` replaced. Braces that name no variable stay, as C has its own.
  std::string fill_in(std::string_view text) const;
  /// The same for the value of `--arg`, whose fields need no braces.
  std::string argument(std::string_view text) const;
  std::vector<u32> sizes(std::string_view option, std::string_view text) const;
  /// Empty if the group size is neither given nor swept.
  std::vector<u32> local() const;

 private:
  void add_word(const std::string& name, const std::string& value);
  void add_sizes(const std::string& name, const std::vector<u32>& sizes);
  bool has_variable(std::string_view text) const;
  i64 evaluate(std::string_view option, std::string_view expression) const;
  std::string text_of(std::string_view expression) const;

  const Sweep& sweep_;
  const Point& point_;
  std::vector<api::Variable> variables_;
};

}  // namespace wavegrind::tuning
