#include "advice/source/outline.h"

#include <algorithm>

namespace wavegrind::advice {

using profile::Space;

Outline::Outline(std::string_view text) : tokens_(tokenize(text)) {
  const u32 last = tokens_.size() - 1;
  std::vector<u32> scope_ends{last};
  std::string_view before = ";";
  u32 parameters_end = 0;
  for (u32 i = 1; i < last; ++i) {
    const Token& token = tokens_[i];
    if (token.in_directive) continue;
    if (i < parameters_end) {
      if (before == "(" || before == ",") read_declaration(i, tokens_[parameters_end + 1].partner, true);
    } else if (before == ";" || before == "{" || before == "}") {
      read_declaration(i, scope_ends.back(), false);
    }
    const bool opens_parameters = token.text == "(" && tokens_[token.partner + 1].text == "{";
    if (opens_parameters && !tokens_[i - 1].is_any_of({"if", "for", "while", "switch"}))
      parameters_end = token.partner;
    if (token.text == "{") scope_ends.push_back(token.partner > i ? token.partner : last);
    if (token.text == "}" && scope_ends.size() > 1) scope_ends.pop_back();
    before = token.text;
  }
  std::ranges::stable_sort(arrays_, {}, &Array::name);
}

void Outline::read_declaration(u32 start, u32 scope_end, bool is_parameter) {
  if (!tokens_[start].is_word() ||
      tokens_[start].is_any_of({"return", "else", "do", "typedef", "if", "for", "while"}))
    return;
  bool is_local = false, is_external = false, is_pointer = false, in_value = false, has_type = false;
  for (u32 i = start; !tokens_[i].is_any_of({";", "}", ")"}); i = std::max(i, tokens_[i].partner) + 1) {
    const Token& token = tokens_[i];
    if (token.text == ",") {
      if (is_parameter) return;
      is_pointer = in_value = false;
    }
    in_value |= token.text == "=";
    if (in_value) continue;
    if (token.is_any_of({"{", "constant", "__constant", "__constant__", "global", "__global"})) return;
    is_local |= token.is_any_of({"local", "__local", "__shared__"});
    is_external |= token.text == "extern";
    is_pointer |= token.text == "*";
    if (!token.is_word()) continue;
    has_type |= i > start && tokens_[i - 1].is_word();
    const bool is_array = tokens_[i + 1].text == "[";
    const bool is_declared = is_local
                                 ? is_array || (is_pointer && tokens_[i + 1].is_any_of({",", ")", "=", ";"}))
                                 : is_array && has_type;
    if (!is_declared) continue;
    arrays_.push_back({token.text, is_local ? Space::local : Space::scratch, start, i, scope_end,
                       is_array && !is_parameter && !is_external});
  }
}

std::span<const Token> Outline::line(u32 number) const {
  if (number == 0) return {};
  const auto found = std::ranges::equal_range(tokens_.begin(), tokens_.end() - 1, number, {}, &Token::line);
  return {found.begin(), found.end()};
}

const Array* Outline::array_named_by(u32 token) const {
  // A struct's member is known by its name alone.
  const bool is_member = token > 1 && (tokens_[token - 1].text == "." ||
                                       (tokens_[token - 1].text == ">" && tokens_[token - 2].text == "-"));
  const Array* innermost = nullptr;
  for (const Array& array : std::ranges::equal_range(arrays_, tokens_[token].text, {}, &Array::name)) {
    if (array.token <= token && (is_member || token < array.scope_end)) innermost = &array;
  }
  return innermost;
}

const Array* Outline::array_at(Space space, u32 number, u32 column) const {
  const Array* first = nullptr;
  for (const Token& token : line(number)) {
    const Array* array = array_named_by(index_of(token));
    if (array == nullptr && token.column == column && token.is_word()) {
      // A pointer's target is known only to the callers, and a call reaches only the arrays that it is given.
      const std::string_view next = tokens_[index_of(token) + 1].text;
      if (next == "[") return nullptr;
      if (next == "(") first = nullptr;
    }
    if (array == nullptr || array->space != space) continue;
    if (token.column == column) return array;
    if (first == nullptr) first = array;
  }
  return first;
}

std::vector<const Array*> Outline::arrays_seen_from(Space space, u32 number) const {
  std::vector<const Array*> seen;
  for (const Array& array : arrays_) {
    if (array.space == space && array.has_size && tokens_[array.token].line <= number &&
        number <= tokens_[array.scope_end].line) {
      seen.push_back(&array);
    }
  }
  return seen;
}

std::optional<u32> Outline::parameters_around(u32 number) const {
  for (u32 i = 1; i + 1 < tokens_.size(); ++i) {
    if (tokens_[i].text != "{" || tokens_[i - 1].text != ")" || tokens_[i].in_directive) continue;
    const u32 parameters = tokens_[i - 1].partner;
    if (tokens_[parameters].line <= number && number <= tokens_[tokens_[i].partner].line) return parameters;
  }
  return {};
}

u32 Outline::statement_end(u32 start) const {
  u32 i = start;
  while (i + 1 < tokens_.size()) {
    i = std::max(i, tokens_[i].partner);
    if (tokens_[i].is_any_of({";", "}"}) && (tokens_[start].text != "if" || tokens_[i + 1].text != "else"))
      return i;
    ++i;
  }
  return i;
}

std::vector<const Token*> Outline::controls_around(u32 number) const {
  std::vector<const Token*> controls;
  for (u32 i = parameters_around(number).value_or(1); i + 1 < tokens_.size() && tokens_[i].line <= number;
       ++i) {
    if (tokens_[i].is_any_of({"if", "switch", "for", "while", "do"}) && !tokens_[i].in_directive &&
        tokens_[statement_end(i)].line >= number)
      controls.push_back(&tokens_[i]);
  }
  std::ranges::reverse(controls);
  return controls;
}

std::vector<u32> Outline::subscripts(u32 token) const {
  std::vector<u32> opens;
  for (u32 i = token + 1; tokens_[i].text == "[" && tokens_[i].partner > i; i = tokens_[i].partner + 1)
    opens.push_back(i);
  return opens;
}

}  // namespace wavegrind::advice
