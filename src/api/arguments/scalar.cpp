#include "api/arguments/scalar.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "support/error.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

using Kind = Scalar::Kind;

struct NamedScalar {
  std::string_view name;
  Scalar type;
};

// A type's first row gives its name.
constexpr NamedScalar scalars[] = {
    {"char", {Kind::signed_integer, 1}},
    {"uchar", uchar_type},
    {"short", {Kind::signed_integer, 2}},
    {"ushort", {Kind::unsigned_integer, 2}},
    {"int", int_type},
    {"uint", uint_type},
    {"long", {Kind::signed_integer, 8}},
    {"ulong", ulong_type},
    {"half", half_type},
    {"float", float_type},
    {"double", double_type},
    {"bool", uchar_type},
    {"int8_t", {Kind::signed_integer, 1}},
    {"uint8_t", uchar_type},
    {"int16_t", {Kind::signed_integer, 2}},
    {"uint16_t", {Kind::unsigned_integer, 2}},
    {"int32_t", int_type},
    {"uint32_t", uint_type},
    {"int64_t", {Kind::signed_integer, 8}},
    {"uint64_t", ulong_type},
    {"size_t", ulong_type},
    {"ptrdiff_t", {Kind::signed_integer, 8}},
    {"_Float16", half_type},
    {"__half", half_type},
};

std::optional<VectorType> parse_type_word(std::string_view word) {
  for (const auto& [name, type] : scalars) {
    if (!word.starts_with(name)) continue;
    const std::string_view lanes = word.substr(name.size());
    if (lanes.empty()) return VectorType{type, 1};
    for (const u32 count : {2, 3, 4, 8, 16}) {
      if (lanes == std::to_string(count)) return VectorType{type, count};
    }
  }
  return std::nullopt;
}

bool is_qualifier(std::string_view word) {
  while (word.starts_with('_')) word.remove_prefix(1);
  constexpr std::string_view qualifiers[] = {"",       "const",    "volatile", "restrict", "restrict__",
                                             "global", "constant", "local",    "private"};
  return std::ranges::contains(qualifiers, word);
}

bool is_hexadecimal(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

/// Takes the digits from the front of `text`.
std::optional<u64> take_whole(std::string_view& text) {
  const bool hexadecimal = is_hexadecimal(text);
  u64 value = 0;
  const auto [end, error] = std::from_chars(text.data() + (hexadecimal ? 2 : 0), text.data() + text.size(),
                                            value, hexadecimal ? 16 : 10);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

std::optional<u64> parse_integer(std::string_view text, Scalar type) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const bool is_signed = type.kind == Kind::signed_integer;
  const u64 all = low_bits(8 * type.bytes);
  const u64 most = negative                             ? (is_signed ? all / 2 + 1 : 0)
                   : is_signed && !is_hexadecimal(text) ? all / 2
                                                        : all;
  const std::optional<u64> value = take_whole(text);
  if (!value || *value > most || !(text.empty() || text == "u" || text == "U")) return std::nullopt;
  return (negative ? -*value : *value) & all;
}

template <class Real>
std::optional<double> parse_nearest(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Real value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  text.remove_prefix(end - text.data());
  if (error != std::errc{} || !(text.empty() || text == "f" || text == "F")) return std::nullopt;
  return value;
}

std::optional<u64> parse_real(std::string_view text, Scalar type) {
  const std::optional<double> value =
      type == float_type ? parse_nearest<float>(text) : parse_nearest<double>(text);
  if (!value) return std::nullopt;
  const u64 bits = real_bits(*value, type);
  if (std::isfinite(*value) && !std::isfinite(real_value(bits, type))) return std::nullopt;
  return bits;
}

std::string values_of(Scalar type) {
  if (type.is_real()) return "a number in its range";
  const u64 all = low_bits(8 * type.bytes);
  if (type.kind == Kind::unsigned_integer) return fmt::format("a whole number from 0 to {}", all);
  return fmt::format("a whole number from -{} to {}", all / 2 + 1, all / 2);
}

}  // namespace

std::string_view Scalar::name() const {
  const auto* found = std::ranges::find(scalars, *this, &NamedScalar::type);
  return found == std::end(scalars) ? "" : found->name;
}

std::optional<VectorType> parse_type(std::string_view declaration) {
  if (std::ranges::count(declaration, '*') > 1) return VectorType{ulong_type};
  std::optional<VectorType> type;
  std::optional<Kind> sign;
  for (const std::string_view word : words(declaration, " *&")) {
    if (word == "unsigned" || word == "signed") {
      sign = word == "signed" ? Kind::signed_integer : Kind::unsigned_integer;
    } else if (!is_qualifier(word) && !(type && word == "int")) {  // `short int` is `short`.
      type = parse_type_word(word);
      if (!type) return std::nullopt;
    }
  }
  if (sign) {
    type = type.value_or(VectorType{int_type});
    type->scalar.kind = *sign;
  }
  return type;
}

u64 parse_scalar(std::string_view text, Scalar type) {
  const bool as_real = type.is_real() && !is_hexadecimal(text);
  if (const std::optional<u64> bits = as_real ? parse_real(text, type) : parse_integer(text, type))
    return *bits;
  throw InputError(fmt::format("{} takes {}, not '{}'", type.name(), values_of(type), text));
}

u64 real_bits(double value, Scalar type) {
  if (type == half_type) return std::bit_cast<u16>(static_cast<_Float16>(value));
  if (type == float_type) return std::bit_cast<u32>(static_cast<float>(value));
  return std::bit_cast<u64>(value);
}

double real_value(u64 bits, Scalar type) {
  if (type == half_type) return std::bit_cast<_Float16>(static_cast<u16>(bits));
  if (type == float_type) return std::bit_cast<float>(static_cast<u32>(bits));
  return std::bit_cast<double>(bits);
}

std::string format_scalar(u64 bits, Scalar type) {
  if (type.is_real()) return fmt::format("{:g}", real_value(bits, type));
  const u32 spare = 64 - 8 * type.bytes;
  if (type.kind == Kind::signed_integer) return std::to_string(static_cast<i64>(bits << spare) >> spare);
  return std::to_string(bits << spare >> spare);
}

std::optional<u64> read_count(std::string_view text) {
  std::string_view rest = text;
  const std::optional<u64> value = take_whole(rest);
  const std::string unit = lower_case(trim(rest));
  std::optional<u32> shift;
  if (unit.empty() || unit == "b") {
    shift = 0;
  } else if (const size_t power = std::string_view("kmgt").find(unit[0]); power != std::string_view::npos) {
    const std::string_view tail = std::string_view(unit).substr(1);
    if (tail.empty() || tail == "i" || tail == "b" || tail == "ib") shift = 10 * (power + 1);
  }
  if (!value || !shift || *value > ~u64{0} >> *shift) return std::nullopt;
  return *value << *shift;
}

u64 parse_count(std::string_view text) {
  if (const std::optional<u64> count = read_count(text)) return *count;
  throw InputError(fmt::format("'{}' is not a whole number such as 4096, 0x1000 or 4KiB", text));
}

}  // namespace wavegrind::api
