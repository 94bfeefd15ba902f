#include "api/simulation/printf_format.h"

#include <fmt/printf.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "api/arguments/scalar.h"

namespace wavegrind::api {
namespace {

// The least that C allows as the limit of one conversion's length.
constexpr int max_width = 4095;

struct Conversion {
  std::string flags;
  int width = 0;
  int precision = -1;
  u32 lanes = 1;
  u32 bytes = 0;  ///< As the length modifier says, if there is one.
  char letter = 0;

  bool is_real() const { return std::string_view("aAeEfFgG").contains(letter); }
};

bool skip(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

u64 read_bits(std::string_view bytes) {
  u64 bits = 0;
  bytes.copy(reinterpret_cast<char*>(&bits), sizeof bits);
  return bits;
}

int take_number(std::string_view& format, const NextArgument& next) {
  if (skip(format, "*")) return std::clamp(static_cast<int>(read_bits(next(false))), -max_width, max_width);
  u32 number = 0;
  format.remove_prefix(std::from_chars(format.begin(), format.end(), number).ptr - format.begin());
  return std::min<u32>(number, max_width);
}

/// From after the `%`.
Conversion take_conversion(std::string_view& format, const NextArgument& next) {
  Conversion conversion{std::string(format.substr(0, format.find_first_not_of("-+ #0")))};
  format.remove_prefix(conversion.flags.size());
  conversion.width = take_number(format, next);
  if (conversion.width < 0) conversion.flags += '-';
  if (skip(format, ".")) conversion.precision = take_number(format, next);
  if (skip(format, "v")) conversion.lanes = std::clamp(take_number(format, next), 1, 16);
  constexpr std::pair<std::string_view, u32> lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8},
                                                          {"l", 8},  {"z", 8},  {"j", 8}, {"t", 8}};
  const auto* length =
      std::ranges::find_if(lengths, [&](const auto& row) { return skip(format, row.first); });
  if (length != std::end(lengths)) conversion.bytes = length->second;
  if (!format.empty()) conversion.letter = format.front();
  format.remove_prefix(format.empty() ? 0 : 1);
  return conversion;
}

template <class T>
std::string print(const Conversion& conversion, std::string_view ending, const T& value) {
  std::string pattern = "%" + conversion.flags;
  if (conversion.width != 0) pattern += std::to_string(std::abs(conversion.width));
  if (conversion.precision >= 0) pattern += "." + std::to_string(conversion.precision);
  return fmt::sprintf(pattern.append(ending), value);
}

std::string print_element(const Conversion& conversion, std::string_view bytes) {
  const char letter = conversion.letter;
  const u64 bits = read_bits(bytes);
  if (conversion.is_real()) {
    const u32 size = bytes.size() >= 8 ? 8 : bytes.size() >= 4 ? 4 : 2;
    return print(conversion, {&letter, 1}, real_value(bits, {Scalar::Kind::real, size}));
  }
  if (letter == 'c') return print(conversion, "c", static_cast<char>(bits));
  if (letter == 'p') return print(conversion, "s", fmt::format("{:#x}", bits));
  const u32 spare = 64 - 8 * std::clamp<u32>(conversion.bytes != 0 ? conversion.bytes : 4, 1, bytes.size());
  if (letter == 'd' || letter == 'i')
    return print(conversion, "ld", static_cast<i64>(bits << spare) >> spare);
  return print(conversion, std::string{'l', letter}, bits << spare >> spare);
}

/// Returns whether it could.
bool append_conversion(std::string& text, const Conversion& conversion, const NextArgument& next) {
  if (conversion.letter == '%') {
    text += '%';
    return true;
  }
  if (!conversion.is_real() && !std::string_view("diouxXcsp").contains(conversion.letter)) {
    return false;
  }
  const std::string_view bytes = next(conversion.letter == 's');
  if (bytes.size() < conversion.lanes) return false;
  if (conversion.letter == 's') {
    text += print(conversion, "s", bytes.substr(0, bytes.find('\0')));
    return true;
  }
  // A vector of three takes the room of four, and one that is smaller than a word is padded to it.
  u32 size = std::max<u32>(bytes.size() / (conversion.lanes == 3 ? 4 : conversion.lanes), 1);
  if (conversion.lanes > 1 && bytes.size() == 4 && conversion.bytes != 0)
    size = std::min(size, conversion.bytes);
  for (u32 lane = 0; lane < conversion.lanes; ++lane) {
    if (lane != 0) text += ',';
    text += print_element(conversion, bytes.substr(lane * size, size));
  }
  return true;
}

}  // namespace

void append_formatted(std::string& text, std::string_view format, const NextArgument& next) {
  format = format.substr(0, format.find('\0'));
  for (size_t percent = format.find('%'); percent != format.npos; percent = format.find('%')) {
    text += format.substr(0, percent);
    const std::string_view whole = format.substr(percent);
    format = whole.substr(1);
    if (!append_conversion(text, take_conversion(format, next), next))
      text += whole.substr(0, whole.size() - format.size());
  }
  text += format;
}

}  // namespace wavegrind::api
