#include "support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <numeric>
#include <utility>

namespace wavegrind {
namespace {

constexpr Character replacement{0xfffd, "\ufffd"};

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[i - 1]));
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (same ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    pieces.push_back(text.substr(0, end));
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0, end = 0;
       (start = text.find_first_not_of(separators, end)) != std::string_view::npos;) {
    end = text.find_first_of(separators, start);
    pieces.push_back(text.substr(start, end - start));
  }
  return pieces;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  constexpr size_t longest_word = 256;
  if (word.size() > longest_word) return {};
  std::string hint;
  size_t best = 2 + word.size() / 4;
  for (const std::string& candidate : candidates) {
    const size_t distance = edit_distance(word, candidate);
    if (distance >= best) continue;
    best = distance;
    hint = fmt::format(" (did you mean {}?)", candidate);
  }
  return hint;
}

Character take_character(std::string_view& text) {
  const std::string_view start = text;
  const u8 lead = text.front();
  text.remove_prefix(1);
  const size_t length = std::countl_one(lead);
  if (length == 0) return {lead, start.substr(0, 1)};
  if (length == 1 || length > 4 || length > start.size()) return replacement;
  u32 code = lead & (0x7fU >> length);
  for (const u8 next : start.substr(1, length - 1)) {
    if (std::countl_one(next) != 1) return replacement;
    code = code << 6 | (next & 0x3fU);
  }
  constexpr std::array<u32, 5> least{0, 0, 0x80, 0x800, 0x10000};
  if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return replacement;
  text.remove_prefix(length - 1);
  return {code, start.substr(0, length)};
}

bool is_control(u32 code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.code >= '\t' && character.code <= '\r') {
      safe += ' ';
    } else {
      safe += is_control(character.code) ? replacement.bytes : character.bytes;
    }
  }
  return safe;
}

std::string format_bytes(u64 bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double size = static_cast<double>(bytes);
  size_t unit = 0;
  while (size >= 1024) {
    size /= 1024;
    ++unit;
  }
  return size >= 100 ? fmt::format("{:.0f} {}", size, units[unit])
                     : fmt::format("{:.3g} {}", size, units[unit]);
}

}  // namespace wavegrind
