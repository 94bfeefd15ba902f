#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/command.h"
#include "cli/completion.h"
#include "cli/man_page.h"
#include "cli/terminal.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

using Count = Option::Count;

void add_option(CLI::App& parser, const std::string& title, const Option& option) {
  const bool named = option.is_named();
  if (named && option.value.empty()) {
    parser.add_flag_callback(option.names, [&] { option.take({}); }, option.help)->group(title);
    return;
  }
  const bool many = option.repeats();
  const auto take = [&](const CLI::results_t& values) {
    for (const std::string& value : values) option.take(value);
    return true;
  };
  parser.add_option(option.names, take, option.help)
      ->option_text(named ? option.value + (many ? " ..." : "") : " ")
      ->group(title)
      ->envname(option.variable)
      ->required(option.count == Count::required)
      ->multi_option_policy(many ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast)
      ->allow_extra_args(option.count == Count::list);
}

/// For the first word that the parser could not place.
std::string unexpected(const CLI::App& parser, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::App* command : parser.get_subcommands({})) known.push_back(command->get_name());
  for (const CLI::Option* option : parser.get_options()) known.push_back(option->get_name());
  const char* kind = word.starts_with('-') ? "unknown option"
                     : parser.get_parent() ? "unexpected word"
                                           : "unknown command";
  return fmt::format("{} '{}'{}", kind, word, did_you_mean(word.substr(0, word.find('=')), known));
}

}  // namespace

Status dispatch(std::span<const Command> commands, int argc, const char* const* argv) {
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "--complete" || first == "--man-sections") {
    const std::vector<std::string> words(argv + 2, argv + argc);
    print(stdout, first == "--complete" ? complete(commands, words) : man_sections(commands));
    return Status::done;
  }
  CLI::App parser("Tells why a GPU kernel is slow, line by line, with no GPU.", "wavegrind");
  parser.set_version_flag("--version", "wavegrind " WAVEGRIND_VERSION, std::string(version_summary));
  parser.set_help_flag("-h,--help", std::string(help_summary));
  parser.require_subcommand(0, 1);
  parser.get_formatter()->column_width(34);
  for (const Command& command : commands) {
    CLI::App* subcommand = parser.add_subcommand(command.name, command.summary);
    subcommand->footer("Example:\n  " + command.example);
    for (const Section& section : command.sections) {
      for (const Option& option : section.options) add_option(*subcommand, section.title, option);
    }
  }
  try {
    parser.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    print(stdout, fmt::format("{}\n", version.what()));
    return Status::done;
  } catch (const CLI::CallForHelp&) {
    print(stdout, parser.help());
    return Status::done;
  } catch (const CLI::ParseError& error) {
    const CLI::App& last = parser.get_subcommands().empty() ? parser : *parser.get_subcommands().front();
    const std::vector<std::string> extras = last.remaining();
    throw InputError(fmt::format("{}\nSee `wavegrind {}--help`.",
                                 extras.empty() ? error.what() : unexpected(last, extras.front()),
                                 &last == &parser ? "" : last.get_name() + " "));
  }
  for (const Command& command : commands) {
    if (parser.got_subcommand(command.name)) return command.run();
  }
  print(stderr, parser.help());
  return Status::bad_input;
}

}  // namespace wavegrind::cli
