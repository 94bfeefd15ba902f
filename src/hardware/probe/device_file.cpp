#include "hardware/probe/device_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/text.h"

namespace wavegrind::hardware::probe {
namespace {

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter;
  }
  return result + '"';
}

std::string line_of(const std::string& name, const Conclusion& conclusion) {
  const std::string& value = conclusion.value;
  if (value.empty()) return fmt::format("# {} is unclear: {}\n", name, printable(conclusion.reason));
  const bool bare =
      value == "true" || value == "false" || value.find_first_not_of("0123456789.") == std::string::npos;
  return fmt::format("{} = {{ value = {}, {} = {} }}\n", name, bare ? value : in_quotes(value),
                     device::confidence_names[static_cast<size_t>(conclusion.confidence)],
                     in_quotes("wavegrind probe: " + conclusion.reason));
}

}  // namespace

std::string device_file(const Card& card, const std::string& base, const Conclusions& conclusions) {
  std::map<std::string, std::string> tables;
  for (const Conclusion& conclusion : conclusions) {
    const size_t dot = conclusion.key.find('.');
    tables[conclusion.key.substr(0, dot)] += line_of(conclusion.key.substr(dot + 1), conclusion);
  }
  std::string text =
      fmt::format("# Written by `wavegrind probe` on {}, driver {}.\nextends = {}\ntitle = {}\n",
                  printable(card.platform), printable(card.driver), in_quotes(base), in_quotes(card.name));
  for (const auto& [name, lines] : tables) text += fmt::format("\n[{}]\n{}", name, lines);
  return text;
}

}  // namespace wavegrind::hardware::probe
