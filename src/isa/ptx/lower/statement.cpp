#include "isa/ptx/lower/statement.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace wavegrind::isa::ptx {
namespace {

using loader::ptx::Token;
using loader::ptx::Tokens;

Term parse_term(Tokens& tokens) {
  Term term{.negated = tokens.accept("!")};
  if (!tokens.at(Token::Kind::word) || tokens.at("WARP_SZ")) {
    term.literal = tokens.constant();
  } else {
    term.name = tokens.take().text;
    term.literal.bits = tokens.displacement();
  }
  return term;
}

Operand parse_operand(Tokens& tokens, bool is_call) {
  Operand operand;
  if (!tokens.at("[") && !tokens.at("{") && !(is_call && tokens.at("("))) {
    operand.terms.push_back(parse_term(tokens));
  } else {
    operand.bracket = tokens.take().text[0];
    const std::string_view close = operand.bracket == '[' ? "]" : operand.bracket == '{' ? "}" : ")";
    while (!tokens.accept(close)) {
      if (!operand.terms.empty()) tokens.expect(",");
      if (operand.bracket == '[') tokens.accept("{");
      operand.terms.push_back(parse_term(tokens));
      if (operand.bracket == '[') tokens.accept("}");
    }
    if (operand.terms.empty() && !is_call) tokens.unexpected("an operand");
  }
  if (tokens.accept("|")) operand.terms.push_back(parse_term(tokens));
  return operand;
}

}  // namespace

Statement::Statement(std::string_view text) try {
  Tokens tokens(text, "");
  if (tokens.accept("@")) guard = parse_term(tokens);
  modifiers_ = split(tokens.take().text, '.');
  opcode = modifiers_[0];
  modifiers_.erase(modifiers_.begin());
  while (!tokens.at(Token::Kind::end)) {
    if (!operands.empty()) tokens.expect(",");
    operands.push_back(parse_operand(tokens, opcode == "call"));
  }
} catch (const InputError&) {
  throw Unsupported{"its operands cannot be read"};
}

bool Statement::has(std::string_view modifier) const { return std::ranges::contains(modifiers_, modifier); }

bool Statement::take(std::string_view modifier) { return std::erase(modifiers_, modifier) != 0; }

std::optional<u32> Statement::take_one_of(std::initializer_list<std::string_view> choices) {
  const auto found = std::ranges::find_first_of(modifiers_, choices);
  if (found == modifiers_.end()) return std::nullopt;
  const u32 choice = std::ranges::find(choices, *found) - choices.begin();
  modifiers_.erase(found);
  return choice;
}

u32 Statement::require_one_of(std::initializer_list<std::string_view> choices) {
  if (const auto choice = take_one_of(choices)) return *choice;
  throw Unsupported{fmt::format("it is supported only with one of .{}", fmt::join(choices, " ."))};
}

void Statement::ignore(std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes)
    std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

Type Statement::take_type() {
  for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
    if (const auto type = loader::ptx::parse_type(*modifier)) {
      modifiers_.erase(modifier);
      return *type;
    }
  }
  throw Unsupported{"it lacks a supported type"};
}

void Statement::check_all_taken() const {
  if (!modifiers_.empty()) throw Unsupported{fmt::format("it is not supported with .{}", modifiers_[0])};
}

const Operand& Statement::operand(size_t index) const {
  if (index >= operands.size()) throw Unsupported{"it has too few operands"};
  used_operands_ = std::max(used_operands_, index + 1);
  return operands[index];
}

const Term& Statement::term(size_t index) const {
  const Operand& found = operand(index);
  if (found.terms.size() != 1 || found.bracket == '[')
    throw Unsupported{fmt::format("operand {} must be a register or a constant", index + 1)};
  return found.terms[0];
}

}  // namespace wavegrind::isa::ptx
