#include "tuning/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "api/arguments/options.h"
#include "api/arguments/scalar.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind::tuning {
namespace {

using Role = Parameter::Role;

bool is_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

bool is_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, is_letter);
}

std::optional<i64> whole_number(std::string_view text) {
  if (text.empty() || is_identifier(text)) return std::nullopt;
  try {
    return api::evaluate(text, {}, {});
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// A word has a number only so that `==` and `!=` work on it.
i64 code_of(std::string_view word) { return static_cast<i64>(digest(word) >> 1); }

}  // namespace

bool names(std::string_view text, std::string_view name) {
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_letter(text[at - 1])) && (end == text.size() || !is_letter(text[end]))) return true;
  }
  return false;
}

Scope::Scope(const Sweep& sweep, const Point& point) : sweep_(sweep), point_(point) {
  for (size_t i = 0; i < point.size(); ++i) {
    const Parameter& parameter = sweep.parameters[i];
    if (parameter.role == Role::global || parameter.role == Role::grid) {
      add_sizes(parameter.name, api::parse_sizes(parameter.name, point[i]));
    } else if (parameter.role != Role::local && is_identifier(parameter.name)) {
      add_word(parameter.name, point[i]);
    }
  }
  for (const std::string& define : sweep.request.build.defines) {
    const size_t equals = define.find('=');
    if (equals == std::string::npos) continue;
    if (const std::optional<i64> value = whole_number(trim(std::string_view(define).substr(equals + 1))))
      variables_.push_back({define.substr(0, equals), *value});
  }
  try {
    if (const std::vector<u32> shape = local(); !shape.empty()) add_sizes("local", shape);
  } catch (const InputError&) {
    return;  // A constraint may yet rule this point out. If none does, `local()` names the error.
  }
}

void Scope::add_word(const std::string& name, const std::string& value) {
  if (const std::optional<i64> number = whole_number(value)) variables_.push_back({name, *number});
  if (is_identifier(value)) variables_.push_back({name, code_of(value)});
}

void Scope::add_sizes(const std::string& name, const std::vector<u32>& sizes) {
  const auto [x, y, z] = api::to_dim3(sizes);
  variables_.insert(
      variables_.end(),
      {{name, static_cast<i64>(volume({x, y, z}))}, {name + ".x", x}, {name + ".y", y}, {name + ".z", z}});
}

bool Scope::has_variable(std::string_view text) const {
  return std::ranges::any_of(variables_, [&](const api::Variable& each) { return names(text, each.name); }) ||
         std::ranges::any_of(sweep_.parameters, [&](const Parameter& each) {
           return is_identifier(each.name) && names(text, each.name);
         });
}

i64 Scope::evaluate(std::string_view option, std::string_view expression) const try {
  std::vector<api::Variable> variables = variables_;
  for (const Parameter& parameter : sweep_.parameters) {
    if (!names(expression, parameter.name)) continue;
    for (const std::string& value : parameter.values) {
      if (is_identifier(value)) variables.push_back({value, code_of(value)});
    }
  }
  return api::evaluate(expression, variables,
                       "for " + profile::describe_values(parameter_names(sweep_), point_));
} catch (const InputError& error) {
  throw InputError(fmt::format("{} '{}': {}", option, expression, error.what()));
}

bool Scope::meets_constraints() const {
  return std::ranges::all_of(sweep_.constraints,
                             [&](const std::string& each) { return evaluate("--where", each) != 0; });
}

/// A parameter alone keeps its own text, which need not be a number.
std::string Scope::text_of(std::string_view expression) const {
  const auto found = std::ranges::find(sweep_.parameters, expression, &Parameter::name);
  if (found != sweep_.parameters.end() && (found->role == Role::macro || found->role == Role::plain ||
                                           found->role == Role::argument || found->role == Role::kernel))
    return point_[found - sweep_.parameters.begin()];
  return std::to_string(evaluate("in", expression));
}

std::string Scope::fill_in(std::string_view text) const {
  std::string result;
  for (size_t close = text.find('}'); close != std::string_view::npos; close = text.find('}')) {
    const size_t open = text.rfind('{', close);
    const std::string_view inside = open < close ? trim(text.substr(open + 1, close - open - 1)) : "";
    if (inside.find_first_of(",;") == std::string_view::npos && has_variable(inside)) {
      result.append(text.substr(0, open)).append(text_of(inside));
    } else {
      result.append(text.substr(0, close + 1));
    }
    text.remove_prefix(close + 1);
  }
  return result.append(text);
}

std::string Scope::argument(std::string_view text) const {
  std::string filled = fill_in(text);
  if (filled.contains('@')) return filled;
  std::vector<std::string> fields;
  for (const std::string_view field : split_outside_brackets(filled, ':')) {
    const bool is_keyword = fields.empty() && field == "local";
    std::vector<std::string> parts;
    for (const std::string_view part : split(field, ','))
      parts.push_back(!is_keyword && has_variable(part) ? text_of(trim(part)) : std::string(part));
    fields.push_back(fmt::to_string(fmt::join(parts, ",")));
  }
  return fmt::to_string(fmt::join(fields, ":"));
}

std::vector<u32> Scope::sizes(std::string_view option, std::string_view text) const {
  const std::string filled = fill_in(text);
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(filled, ',')) {
    // 32x8 and 1M are sizes as they stand.
    const bool is_plain = std::ranges::all_of(piece, is_letter) && !is_identifier(piece);
    pieces.push_back(is_plain ? std::string(piece) : std::to_string(evaluate(option, piece)));
  }
  return api::parse_sizes(option, fmt::to_string(fmt::join(pieces, ",")));
}

std::vector<u32> Scope::local() const {
  if (const Parameter* swept = find_role(sweep_, Role::local))
    return api::parse_sizes(swept->name, point_[swept - sweep_.parameters.data()]);
  return sweep_.sizes.local.empty() ? sweep_.request.launch.local : sizes("--local", sweep_.sizes.local);
}

}  // namespace wavegrind::tuning
