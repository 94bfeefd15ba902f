// Integer expressions with the operators and the precedence of C, in 64 bits with a sign.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "support/types.h"

namespace wavegrind::api {

constexpr size_t max_expression_bytes = 4096;
constexpr u32 max_expression_depth = 100;

struct Variable {
  std::string name;
  i64 value = 0;
};

/// Throws InputError for bad syntax, and for a division by zero or an overflow in a part that C evaluates.
/// Such a message ends with `occasion`, such as `in lane 5`.
i64 evaluate(std::string_view expression, std::span<const Variable> variables, std::string_view occasion);

/// Of the one variable `lane`, in any case.
i64 evaluate_index(std::string_view expression, u32 lane);

}  // namespace wavegrind::api
