#include "api/arguments/declaration.h"

#include "advice/source/tokens.h"

namespace wavegrind::api {
namespace {

using advice::Token;

std::string type_of(std::span<const Token> parameter) {
  std::vector<std::string_view> words;
  size_t pointers = 0;
  for (const Token& token : parameter) {
    if (token.text == "=") break;
    pointers += token.is_any_of({"*", "["});
    if (token.text == "[") break;
    if (token.is_word() &&
        !token.is_any_of({"const", "volatile", "restrict", "__restrict", "__restrict__", "struct", "std"}))
      words.push_back(token.text);
  }
  if (words.size() > 1) words.pop_back();  // Its name.
  std::string type;
  for (const std::string_view word : words) type.append(type.empty() ? "" : " ").append(word);
  return type.append(pointers, '*');
}

std::vector<std::string> types_in(std::span<const Token> tokens, u32 opening) {
  std::vector<std::string> types;
  int templates = 0;
  for (u32 start = opening + 1, i = start; i <= tokens[opening].partner;
       i = std::max(i, tokens[i].partner) + 1) {
    templates += (tokens[i].text == "<") - (tokens[i].text == ">");
    if (templates == 0 && tokens[i].is_any_of({",", ")"})) {
      types.push_back(type_of(tokens.subspan(start, i - start)));
      start = i + 1;
    }
  }
  return types;
}

/// A kernel returns `void`, which attributes may follow.
bool declares(std::span<const Token> tokens, u32 name) {
  if (tokens[name + 1].text != "(") return false;
  for (u32 i = name - 1; !tokens[i].is_any_of({";", "{", "}"}); i = std::min(i, tokens[i].partner) - 1) {
    if (tokens[i].text == "void") return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> declared_types(const loader::Module& module, std::string_view function,
                                        size_t count) {
  std::vector<std::string> types;
  for (const loader::SourceFile& file : module.files) {
    if (!file.text.contains(function)) continue;
    const std::vector<Token> tokens = advice::tokenize(file.text);
    for (u32 i = 1; i + 1 < tokens.size(); ++i) {
      if (tokens[i].text != function || !declares(tokens, i)) continue;
      const std::vector<std::string> found = types_in(tokens, i + 1);
      // A prototype may leave out its names, and then `unsigned char` would lose a word.
      if (found.size() != count || tokens[tokens[i + 1].partner + 1].text == ";") continue;
      if (types.empty()) types = found;
      for (size_t k = 0; k < count; ++k)
        if (types[k] != found[k]) types[k] += " or " + found[k];
    }
  }
  return types;
}

}  // namespace wavegrind::api
