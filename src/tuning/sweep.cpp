#include "tuning/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "api/arguments/scalar.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"

namespace wavegrind::tuning {
namespace {

using Role = Parameter::Role;

/// `FIRST..LAST`, and then `:STEP` or `:xFACTOR`.
void add_range(std::vector<std::string>& values, std::string_view text) {
  const auto refusal = [&] {
    return InputError(
        fmt::format("'{}' is not a rising range of whole numbers, such as 1..8, 0..64:16 or 1..64:x2", text));
  };
  const auto number = [&](std::string_view digits) {
    const bool negative = digits.starts_with('-');
    const std::optional<u64> size = api::read_count(digits.substr(negative ? 1 : 0));
    if (!size || *size > low_bits(62)) throw refusal();
    return negative ? -static_cast<i64>(*size) : static_cast<i64>(*size);
  };
  const size_t dots = text.find(".."), colon = std::min(text.find(':', dots), text.size());
  const std::string_view stride = colon < text.size() ? trim(text.substr(colon + 1)) : "1";
  const bool multiplies = stride.starts_with('x');
  const i64 first = number(trim(text.substr(0, dots))),
            last = number(trim(text.substr(dots + 2, colon - dots - 2)));
  const i64 step = number(stride.substr(multiplies ? 1 : 0));
  if (last < first || step < 1 || (multiplies && (step < 2 || first < 1))) throw refusal();
  for (__int128 value = first; value <= last; value = multiplies ? value * step : value + step) {
    if (values.size() == max_combinations)
      throw InputError(fmt::format("'{}' has more than {} values", text, grouped(max_combinations)));
    values.push_back(std::to_string(static_cast<i64>(value)));
  }
}

bool is_range(std::string_view text) {
  return text.contains("..") && (text[0] == '-' || std::isdigit(static_cast<unsigned char>(text[0])) != 0);
}

Role role_of(std::string_view name) {
  if (name == "local" || name == "block") return Role::local;
  if (name == "global") return Role::global;
  if (name == "grid") return Role::grid;
  return name == "kernel" ? Role::kernel : Role::plain;
}

bool is_name(std::string_view text) {
  return std::ranges::all_of(text,
                             [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

/// Spells each size one way, and takes `auto` out of the list.
void tidy_sizes(Parameter& parameter) {
  if (parameter.role == Role::local) {
    parameter.is_automatic = std::erase_if(parameter.values, [](const std::string& value) {
                               return lower_case(value) == "auto";
                             }) != 0;
  }
  for (std::string& value : parameter.values)
    value = fmt::to_string(fmt::join(api::parse_sizes("--sweep " + parameter.name, lower_case(value)), "x"));
}

}  // namespace

std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(' || text[at] == '{') ++depth;
    if (text[at] == ')' || text[at] == '}') --depth;
    if (text[at] != separator || depth > 0) continue;
    pieces.push_back(trim(text.substr(start, at - start)));
    start = at + 1;
  }
  pieces.push_back(trim(text.substr(start)));
  return pieces;
}

void add_parameter(Sweep& sweep, std::string_view text) {
  const api::Setting setting = api::parse_setting("--sweep", text);
  if (setting.name.empty() || !is_name(setting.name))
    throw InputError(fmt::format("--sweep takes a macro, an argument or `local`, not '{}'", setting.name));
  Parameter parameter{.name = setting.name, .role = role_of(setting.name)};
  if (std::ranges::count(sweep.parameters, parameter.name, &Parameter::name) != 0 ||
      (parameter.role != Role::plain && find_role(sweep, parameter.role) != nullptr)) {
    throw InputError(fmt::format("{} is swept twice: list all its values in one --sweep", parameter.name));
  }
  for (const std::string_view piece : split_outside_brackets(setting.value, ',')) {
    if (piece.empty()) throw InputError(fmt::format("--sweep {} has an empty value", text));
    if (is_range(piece)) {
      add_range(parameter.values, piece);
    } else {
      parameter.values.emplace_back(piece);
    }
  }
  if (parameter.role != Role::plain && parameter.role != Role::kernel) tidy_sizes(parameter);
  std::set<std::string> seen;
  std::erase_if(parameter.values, [&](const std::string& value) { return !seen.insert(value).second; });
  sweep.parameters.push_back(std::move(parameter));
}

profile::Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const u64 number = api::read_count(parts.front()).value_or(0),
            count = api::read_count(parts.back()).value_or(0);
  if (parts.size() != 2 || number == 0 || number > count || count > max_variants) {
    throw InputError(fmt::format("--shard takes I/N, with I from 1 to N and N up to {}, not '{}'",
                                 grouped(max_variants), text));
  }
  return {static_cast<u32>(number), static_cast<u32>(count)};
}

const Parameter* find_role(const Sweep& sweep, Parameter::Role role) {
  const auto found = std::ranges::find(sweep.parameters, role, &Parameter::role);
  return found == sweep.parameters.end() ? nullptr : &*found;
}

}  // namespace wavegrind::tuning
