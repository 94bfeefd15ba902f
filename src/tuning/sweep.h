// A sweep as a user describes it. docs/tuning.md has the syntax.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/request.h"
#include "profile/ranking.h"

namespace wavegrind::tuning {

constexpr u64 max_variants = 20'000;
constexpr u64 max_combinations = 250'000;  ///< Before constraints.

struct Parameter {
  enum class Role {
    macro,
    argument,
    kernel,
    global,
    grid,
    local,
    plain,  ///< Only expressions use it.
  };
  std::string name;
  std::vector<std::string> values;
  Role role = Role::plain;
  bool is_automatic = false;  ///< `local=auto`
};

/// The texts of `--global`, `--grid` and `--local`, which may hold expressions. Empty if left out.
struct Sizes {
  std::string global;
  std::string grid;
  std::string local;
};

struct Sweep {
  /// What the variants share. Its kernel, macros, build options and arguments may hold expressions.
  api::Request request;
  Sizes sizes;
  std::vector<Parameter> parameters;
  std::vector<std::string> constraints;
  std::optional<std::vector<std::string>> compared;  ///< The only buffers whose contents must agree.
};

/// Adds `NAME=A,B,...`. These throw InputError.
void add_parameter(Sweep& sweep, std::string_view text);
/// `I/N`
profile::Shard parse_shard(std::string_view text);

/// The parameter with this role, or null.
const Parameter* find_role(const Sweep& sweep, Parameter::Role role);

/// The pieces between the separators that no brackets enclose, trimmed.
std::vector<std::string_view> split_outside_brackets(std::string_view text, char separator);

}  // namespace wavegrind::tuning
