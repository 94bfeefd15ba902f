#include "api/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "api/arguments/scalar.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

using Wide = __int128;

struct Operator {
  std::string_view text;
  u32 precedence;
  Wide (*apply)(Wide, Wide);
};

// Longer spellings come before those that they start with.
constexpr Operator operators[] = {
    {"||", 1, [](Wide a, Wide b) -> Wide { return a != 0 || b != 0; }},
    {"&&", 2, [](Wide a, Wide b) -> Wide { return a != 0 && b != 0; }},
    {"|", 3, [](Wide a, Wide b) { return a | b; }},
    {"^", 4, [](Wide a, Wide b) { return a ^ b; }},
    {"&", 5, [](Wide a, Wide b) { return a & b; }},
    {"==", 6, [](Wide a, Wide b) -> Wide { return a == b; }},
    {"!=", 6, [](Wide a, Wide b) -> Wide { return a != b; }},
    {"<<", 8, [](Wide a, Wide b) { return a * (Wide{1} << b); }},
    {">>", 8, [](Wide a, Wide b) { return a >> b; }},
    {"<=", 7, [](Wide a, Wide b) -> Wide { return a <= b; }},
    {">=", 7, [](Wide a, Wide b) -> Wide { return a >= b; }},
    {"<", 7, [](Wide a, Wide b) -> Wide { return a < b; }},
    {">", 7, [](Wide a, Wide b) -> Wide { return a > b; }},
    {"+", 9, [](Wide a, Wide b) { return a + b; }},
    {"-", 9, [](Wide a, Wide b) { return a - b; }},
    {"*", 10, [](Wide a, Wide b) { return a * b; }},
    {"/", 10, [](Wide a, Wide b) { return a / b; }},
    {"%", 10, [](Wide a, Wide b) { return a % b; }},
};

/// Works the value out while it parses. `live` is false in the operands that `&&`, `||` and `?:` skip.
class Evaluator {
 public:
  Evaluator(std::string_view text, std::span<const Variable> variables, std::string_view occasion)
      : text_(text), rest_(trim(text)), variables_(variables), occasion_(occasion) {}

  i64 run() {
    const i64 value = choice(true, 0);
    if (!rest_.empty()) throw unexpected("an operator");
    return value;
  }

 private:
  InputError unexpected(std::string_view wanted) const {
    if (rest_.empty()) return InputError(fmt::format("the expression ends where it needs {}", wanted));
    std::string_view rest = rest_;
    return InputError(fmt::format("the expression has '{}' at column {}, where it needs {}",
                                  take_character(rest).bytes, rest_.data() - text_.data() + 1, wanted));
  }

  InputError undefined(std::string_view what) const {
    return InputError(fmt::format("the expression {} {}", what, occasion_));
  }

  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_ = trim(rest_.substr(token.size()));
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) throw unexpected(fmt::format("'{}'", token));
  }

  i64 narrowed(Wide value) const {
    if (value != static_cast<i64>(value)) throw undefined("overflows 64 bits");
    return static_cast<i64>(value);
  }

  i64 choice(bool live, u32 depth) {
    const i64 condition = binary(1, live, depth);
    if (!take("?")) return condition;
    const i64 if_true = choice(live && condition != 0, depth + 1);
    expect(":");
    const i64 if_false = choice(live && condition == 0, depth + 1);
    return condition != 0 ? if_true : if_false;
  }

  i64 binary(u32 least_precedence, bool live, u32 depth) {
    i64 left = operand(live, depth);
    while (true) {
      const Operator* found =
          std::ranges::find_if(operators, [&](const Operator& each) { return rest_.starts_with(each.text); });
      if (found == std::end(operators) || found->precedence < least_precedence) return left;
      const std::string_view sign = found->text;
      take(sign);
      const bool decided = sign == (left != 0 ? "||" : "&&");
      const i64 right = binary(found->precedence + 1, live && !decided, depth);
      if (!live) continue;
      if ((sign == "/" || sign == "%") && right == 0) throw undefined("divides by zero");
      if ((sign == "<<" || sign == ">>") && (right < 0 || right > 63))
        throw undefined(fmt::format("shifts by {} bits", right));
      left = narrowed(found->apply(left, right));
    }
  }

  i64 operand(bool live, u32 depth) {
    if (depth > max_expression_depth)
      throw InputError(fmt::format("the expression is nested more than {} deep", max_expression_depth));
    if (take("+")) return operand(live, depth + 1);
    if (take("-")) return narrowed(-Wide{operand(live, depth + 1)} * live);
    if (take("~")) return ~operand(live, depth + 1);
    if (take("!")) return operand(live, depth + 1) == 0;
    if (!take("(")) return word();
    const i64 value = choice(live, depth + 1);
    expect(")");
    return value;
  }

  i64 word() {
    const auto* end = std::ranges::find_if(rest_, [](unsigned char letter) {
      return std::isalnum(letter) == 0 && letter != '_' && letter != '.';
    });
    const std::string_view typed(rest_.begin(), end);
    if (typed.empty()) throw unexpected("a number, a variable or '('");
    take(typed);
    return std::isdigit(static_cast<unsigned char>(typed[0])) != 0 ? number(typed) : variable(typed);
  }

  i64 variable(std::string_view name) const {
    const auto found = std::ranges::find(variables_, name, &Variable::name);
    if (found != variables_.end()) return found->value;
    std::vector<std::string_view> names;
    for (const Variable& each : variables_) names.emplace_back(each.name);
    throw InputError(fmt::format("the expression names '{}', but its {} `{}`", name,
                                 names.size() == 1 ? "only variable is" : "variables are",
                                 fmt::join(names, "`, `")));
  }

  static i64 number(std::string_view typed) {
    const std::string lower = lower_case(typed);
    std::string_view digits = std::string_view(lower).substr(0, lower.find_last_not_of("ul") + 1);
    const int base = digits.starts_with("0x") ? 16 : digits.starts_with("0b") ? 2 : digits[0] == '0' ? 8 : 10;
    if (base == 16 || base == 2) digits.remove_prefix(2);
    i64 value = 0;
    const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    if (error == std::errc{} && stop == digits.end()) return value;
    // Such as 4K or 1MiB.
    const std::optional<u64> count = read_count(typed);
    if (count && *count <= low_bits(63) && lower.find_first_of("kmgt") != std::string::npos) return *count;
    throw InputError(fmt::format("'{}' in the expression is not a whole number of at most 63 bits", typed));
  }

  std::string_view text_;
  std::string_view rest_;
  std::span<const Variable> variables_;
  std::string_view occasion_;
};

}  // namespace

i64 evaluate(std::string_view expression, std::span<const Variable> variables, std::string_view occasion) {
  if (expression.size() > max_expression_bytes)
    throw InputError(fmt::format("the expression is longer than {} bytes", max_expression_bytes));
  return Evaluator(expression, variables, occasion).run();
}

i64 evaluate_index(std::string_view expression, u32 lane) {
  const Variable variable{"lane", lane};
  return evaluate(lower_case(expression), {&variable, 1}, fmt::format("in lane {}", lane));
}

}  // namespace wavegrind::api
