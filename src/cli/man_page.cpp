#include "cli/man_page.h"

#include <fmt/format.h>

#include <map>

#include "support/text.h"

namespace wavegrind::cli {
namespace {

/// One line, in which text between backquotes is bold. Quotes and dashes stay as a shell needs them.
std::string roff(std::string_view text) {
  std::string line = text.starts_with('.') ? "\\&" : "";
  bool bold = false;
  for (const char letter : text) {
    switch (letter) {
      case '\\': line += "\\e"; break;
      case '-': line += "\\-"; break;
      case '\'': line += "\\(aq"; break;
      case '\n': line += ' '; break;
      case '`':
        bold = !bold;
        line += bold ? "\\fB" : "\\fR";
        break;
      default: line += letter;
    }
  }
  return line;
}

std::string italic(std::string_view text) { return fmt::format("\\fI{}\\fR", roff(text)); }

std::string usage(const Option& option) {
  if (!option.is_named()) return italic(option.names);
  std::vector<std::string> names;
  for (const std::string_view name : split(option.names, ','))
    names.push_back(roff(fmt::format("`{}`", name)));
  return fmt::format("{}{}", fmt::join(names, ", "), option.value.empty() ? "" : ' ' + italic(option.value));
}

std::string positional(const Option& option) {
  if (option.names == "PROGRAM") return fmt::format("\\-\\- {} [{}]...", usage(option), italic("ARGUMENT"));
  // The parser leaves FILE optional only so that the command can find it behind the values of `--arg`.
  if (option.count == Option::Count::required || option.names == "FILE") return usage(option);
  return fmt::format("[{}]{}", usage(option), option.repeats() ? "..." : "");
}

std::string synopsis(const Command& command) {
  std::string required;
  std::string positionals;
  bool has_options = false;
  for (const Section& section : command.sections) {
    for (const Option& option : section.options) {
      if (!option.is_named()) {
        positionals += ' ' + positional(option);
      } else if (option.count == Option::Count::required) {
        required += ' ' + usage(option);
      } else {
        has_options = true;
      }
    }
  }
  return fmt::format("\\fBwavegrind {}\\fR{}{}{}\n", command.name, required,
                     has_options ? " [\\fIOPTION\\fR]..." : "", positionals);
}

std::string option_list(const Section& section) {
  std::string text;
  for (const Option& option : section.options) {
    const bool repeats = option.is_named() && option.repeats();
    text += fmt::format(
        ".TP\n{}\n{}.{}{}\n", usage(option), roff(option.help), repeats ? " May be repeated." : "",
        option.variable.empty() ? "" : roff(fmt::format(" The default is `{}`.", option.variable)));
  }
  return text;
}

}  // namespace

std::string man_sections(std::span<const Command> commands) {
  std::string synopses;
  std::string sections;
  std::map<std::string, std::string> first_with;  // The command under which a list of options stands.
  for (const Command& command : commands) {
    synopses += (synopses.empty() ? "" : ".br\n") + synopsis(command);
    sections += fmt::format(".SS {}\n{}.\n.IP\n\\fB{}\\fR\n", command.name, roff(command.summary),
                            roff(command.example));
    for (const Section& section : command.sections) {
      const auto [first, is_new] = first_with.emplace(option_list(section), command.name);
      sections += fmt::format(".PP\n{}:\n{}", roff(section.title),
                              is_new ? first->first : fmt::format("as for \\fB{}\\fR.\n", first->second));
    }
  }
  return ".SH SYNOPSIS\n" + synopses + ".SH COMMANDS\n" + sections;
}

}  // namespace wavegrind::cli
