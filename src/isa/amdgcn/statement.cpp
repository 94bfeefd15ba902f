#include "isa/amdgcn/statement.h"

#include <bit>
#include <charconv>

#include "engine/addresses.h"

namespace wavegrind::isa::amdgcn {
namespace {

using Kind = Operand::Kind;

constexpr Operand registers(Kind kind, u32 first, u32 words) {
  return {.kind = kind, .first = static_cast<u16>(first), .words = static_cast<u16>(words)};
}

constexpr Operand aperture(u32 high, u32 low) {
  return {.kind = Kind::integer, .bits = u64{high} << 32 | low};
}

constexpr std::pair<std::string_view, Operand> named_operands[] = {
    {"vcc", registers(Kind::sgpr, sgpr::vcc, 2)},
    {"exec", registers(Kind::exec, 0, 2)},
    {"off", {}},
    {"null", {}},
    {"m0", registers(Kind::sgpr, sgpr::m0, 1)},
    {"flat_scratch", registers(Kind::sgpr, sgpr::flat_scratch, 2)},
    {"xnack_mask", registers(Kind::sgpr, sgpr::xnack_mask, 2)},
    {"src_scc", {Kind::scc}},
    {"src_vccz", {Kind::vcc_is_zero}},
    {"src_execz", {Kind::exec_is_zero}},
    {"src_shared_base", aperture(engine::local_aperture, 0)},
    {"src_shared_limit", aperture(engine::local_aperture, ~0U)},
    {"src_private_base", aperture(engine::private_aperture, 0)},
    {"src_private_limit", aperture(engine::private_aperture, ~0U)},
};

struct RegisterFile {
  std::string_view prefix;
  Kind kind;
  u32 first;
  u32 count;
};

constexpr RegisterFile register_files[] = {{"v", Kind::vgpr, 0, max_vector_registers},
                                           {"s", Kind::sgpr, 0, sgpr::general},
                                           {"a", Kind::agpr, 0, max_vector_registers},
                                           {"ttmp", Kind::sgpr, sgpr::ttmp, sgpr::m0 - sgpr::ttmp}};

std::optional<Operand> parse_register(std::string_view text) {
  for (const RegisterFile& file : register_files) {
    if (!text.starts_with(file.prefix)) continue;
    text.remove_prefix(file.prefix.size());
    text = between(text, "[", "]").value_or(text);
    const size_t colon = text.find(':');
    const auto first = parse_integer(text.substr(0, colon));
    const auto last = colon == text.npos ? first : parse_integer(text.substr(colon + 1));
    if (!first || !last || *first < 0 || *last < *first || *last >= file.count) return {};
    return registers(file.kind, file.first + *first, *last - *first + 1);
  }
  return {};
}

std::optional<Operand> parse_named(std::string_view text) {
  const bool high = text.ends_with("_hi");
  const bool half = high || text.ends_with("_lo");
  if (half) text.remove_suffix(3);
  for (const auto& [name, operand] : named_operands) {
    if (name != text) continue;
    if (!half) return operand;
    if (operand.words == 2) return registers(operand.kind, operand.first + high, 1);
  }
  return {};
}

std::optional<Operand> parse_number(std::string_view text) {
  if (const auto integer = parse_integer(text))
    return Operand{.kind = text.starts_with("0x") ? Kind::literal : Kind::integer,
                   .bits = static_cast<u64>(*integer)};
  f64 real = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), real, std::chars_format::fixed);
  if (error != std::errc{} || end != text.end() || !text.contains('.')) return {};
  return Operand{.kind = Kind::real, .bits = std::bit_cast<u64>(real)};
}

bool unwrap(std::string_view& text, std::string_view before, std::string_view after) {
  const auto inside = between(text, before, after);
  if (inside) text = *inside;
  return inside.has_value();
}

std::optional<Operand> parse_operand(std::string_view text) {
  if (const auto plain = parse_register(text)) return plain;
  if (const auto number = parse_number(text)) return number;
  const bool sign_extend = unwrap(text, "sext(", ")");
  const bool negate = unwrap(text, "-", "") || unwrap(text, "neg(", ")");
  const bool absolute = unwrap(text, "|", "|") || unwrap(text, "abs(", ")");
  const bool high_half = unwrap(text, "", ".h");
  if (!high_half) unwrap(text, "", ".l");
  auto operand = parse_register(text);
  if (!operand) operand = parse_named(text);
  if (!operand) operand = parse_number(text);
  if (!operand) return {};
  operand->sign_extend = sign_extend;
  operand->negate = negate;
  operand->absolute = absolute;
  operand->high_half = high_half;
  return operand;
}

Modifier parse_modifier(std::string_view text) {
  const size_t end = text.find_first_of(":(");
  if (end == text.npos) return {text};
  const std::string_view rest = text.substr(end);
  return {text.substr(0, end), between(rest, "(", ")").value_or(rest.substr(1))};
}

/// Removes the first item from the text. It is empty at the end.
std::string_view take_item(std::string_view& text) {
  const auto separates = [](char c) { return c == ' ' || c == ',' || c == '\t'; };
  while (!text.empty() && separates(text.front())) text.remove_prefix(1);
  size_t end = 0;
  for (int depth = 0; end < text.size() && (depth > 0 || !separates(text[end])); ++end)
    depth += (text[end] == '(' || text[end] == '[') - (text[end] == ')' || text[end] == ']');
  const std::string_view item = text.substr(0, end);
  text.remove_prefix(end);
  return item;
}

}  // namespace

Statement parse_statement(std::string_view text) {
  Statement statement{take_item(text)};
  for (const std::string_view suffix : {"_dpp", "_sdwa", "_e32", "_e64"})
    unwrap(statement.mnemonic, "", suffix);
  statement.operands.reserve(4);
  for (auto item = take_item(text); !item.empty(); item = take_item(text)) {
    const bool names_no_register =
        item == "a16" && !statement.modifiers.empty();  // An image's 16-bit address.
    if (const auto operand = names_no_register ? std::nullopt : parse_operand(item)) {
      statement.operands.push_back(*operand);
    } else if (const auto list =
                   between(item, "[", "]")) {  // An image's address, in registers that lie apart.
      for (const std::string_view part : split_list(*list))
        statement.operands.push_back(parse_operand(part).value_or(Operand{}));
    } else {
      statement.modifiers.push_back(parse_modifier(item));
    }
  }
  return statement;
}

std::optional<i64> parse_integer(std::string_view text) {
  const bool negative = unwrap(text, "-", "");
  const int base = unwrap(text, "0x", "") ? 16 : 10;
  u64 value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc{} || end != text.end()) return {};
  return static_cast<i64>(negative ? -value : value);
}

i64 require_integer(std::string_view text) {
  if (const auto value = parse_integer(text)) return *value;
  throw Unsupported{"`" + std::string(text) + "` is not supported"};
}

std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  for (auto item = take_item(text); !item.empty(); item = take_item(text)) items.push_back(item);
  return items;
}

std::optional<std::string_view> between(std::string_view text, std::string_view before,
                                        std::string_view after) {
  if (text.size() < before.size() + after.size() || !text.starts_with(before) || !text.ends_with(after))
    return {};
  return text.substr(before.size(), text.size() - before.size() - after.size());
}

}  // namespace wavegrind::isa::amdgcn
