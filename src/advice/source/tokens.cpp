#include "advice/source/tokens.h"

#include <algorithm>
#include <cctype>

namespace wavegrind::advice {
namespace {

bool is_word_letter(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || code >= 0x80;
}

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {
    if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  }

  std::vector<Token> run() {
    std::vector<Token> tokens{{";"}};
    bool in_directive = false;
    while (at_ < text_.size()) {
      const char letter = text_[at_];
      if (is_line_end(letter)) in_directive = false;
      if (skip_space()) continue;
      in_directive |= letter == '#';
      Token token{
          .line = line_, .column = static_cast<u32>(at_ - line_start_ + 1), .in_directive = in_directive};
      const size_t start = at_;
      skip_token();
      token.text = text_.substr(start, at_ - start);
      tokens.push_back(token);
    }
    tokens.push_back({.text = ";", .line = line_ + 1});
    return tokens;
  }

 private:
  bool sees(std::string_view start) const { return text_.substr(at_).starts_with(start); }
  bool at_line_end() const { return at_ == text_.size() || is_line_end(text_[at_]); }

  /// Past one character, or one line end with the backslash that may splice it.
  void advance() {
    if (sees("\\\n") || sees("\\\r")) ++at_;
    if (sees("\r\n")) ++at_;
    if (!is_line_end(text_[at_++])) return;
    ++line_;
    line_start_ = at_;
  }

  bool skip_space() {
    if (sees("//")) {
      while (!at_line_end()) advance();
    } else if (sees("/*")) {
      at_ += 2;
      while (at_ < text_.size() && !sees("*/")) advance();
      at_ = std::min(at_ + 2, text_.size());
    } else if (std::isspace(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '\\') {
      advance();
    } else {
      return false;
    }
    return true;
  }

  void skip_token() {
    const char first = text_[at_++];
    if (first == '"' || first == '\'') {
      while (!at_line_end() && text_[at_] != first) {
        if (sees("\\\\") || sees("\\\"") || sees("\\'")) ++at_;
        advance();
      }
      at_ += at_line_end() ? 0 : 1;
    } else if (is_word_letter(first)) {
      const bool is_number = std::isdigit(static_cast<unsigned char>(first)) != 0;
      while (at_ < text_.size() && (is_word_letter(text_[at_]) || (is_number && sees("'")))) ++at_;
    }
  }

  std::string_view text_;
  size_t at_ = 0;
  size_t line_start_ = 0;
  u32 line_ = 1;
};

void pair_brackets(std::vector<Token>& tokens) {
  constexpr std::string_view openers = "([{", closers = ")]}";
  std::array<std::vector<u32>, openers.size()> open;
  for (u32 i = 0; i < tokens.size(); ++i) {
    tokens[i].partner = i;
    const char letter = tokens[i].text.front();
    if (const size_t kind = openers.find(letter); kind != std::string_view::npos) open[kind].push_back(i);
    const size_t kind = closers.find(letter);
    if (kind == std::string_view::npos || open[kind].empty()) continue;
    tokens[i].partner = open[kind].back();
    tokens[open[kind].back()].partner = i;
    open[kind].pop_back();
  }
}

}  // namespace

bool Token::is_word() const {
  return is_word_letter(text.front()) && std::isdigit(static_cast<unsigned char>(text.front())) == 0;
}

bool Token::is_any_of(std::initializer_list<std::string_view> texts) const {
  return std::ranges::contains(texts, text);
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens = Lexer(text).run();
  pair_brackets(tokens);
  return tokens;
}

std::string_view text_between(const Token& first, const Token& last) {
  return {first.text.begin(), last.text.end()};
}

}  // namespace wavegrind::advice
