#include "cli/completion.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/catalog.h"
#include "profile/finding.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

struct Candidate {
  std::string word;
  std::string help;
};

/// Those that go on from `typed`, each after `start`.
std::string offer(std::span<const Candidate> candidates, std::string_view typed,
                  std::string_view start = {}) {
  std::string answer = "words\n";
  for (const auto& [word, help] : candidates) {
    if (word.starts_with(typed))
      answer += fmt::format("{}{}{}{}\n", start, word, help.empty() ? "" : "\t", printable(help));
  }
  return answer;
}

std::vector<Candidate> choices(const Command& command, std::string_view value) {
  std::vector<Candidate> candidates;
  if (value == "D" || value.starts_with("D[") || command.name == "devices") {
    const bool runs_kernels = command.name != "pattern" && command.name != "devices";
    for (const device::Device& device :
         device::built_in_devices(runs_kernels ? device::Use::kernels : device::Use::pattern)) {
      candidates.push_back({device.name, device.title});
    }
  } else if (value.starts_with("RULE")) {
    candidates.push_back({"all"});
    for (const std::string_view rule : profile::rule_names) candidates.push_back({std::string(rule)});
  } else if (value == lower_case(value)) {
    for (const std::string_view choice : split(value, '|')) candidates.push_back({std::string(choice)});
  }
  return candidates;
}

/// `start` is the part of the word that names the option, if it does.
std::string complete_value(const Command& command, const Option& option, std::string_view word,
                           size_t start) {
  const std::string& value = option.is_named() ? option.value : option.names;
  if (value == "DIR") return "folders\n";
  const std::vector<Candidate> candidates = choices(command, value);
  if (candidates.empty()) {
    const bool is_file = value.contains("FILE") || value == "CLANG" ||
                         (!option.is_named() && value != "EXPR") || word.contains('@');
    return is_file ? "files\n" : "words\n";
  }
  if (word.find_first_of("./") != std::string::npos) return "files\n";
  if (value.contains(',')) start = std::max(start, word.rfind(',') + 1);
  return offer(candidates, word.substr(start), word.substr(0, start));
}

class Completer {
 public:
  explicit Completer(const Command& command) : command_(command) {
    for (const Section& section : command.sections) {
      for (const Option& option : section.options)
        (option.is_named() ? named_ : positional_).push_back(&option);
    }
  }

  /// `words` start with the command's name.
  std::string complete(std::span<const std::string> words) const {
    const Option* awaited = nullptr;
    bool only_positionals = false;
    size_t position = 0;
    for (size_t i = 1;; ++i) {
      const std::string& word = words[i];
      const bool is_option = !awaited && !only_positionals && word.starts_with('-');
      const Option* taker = awaited || is_option ? awaited : positional(position++);
      if (taker != nullptr && taker->names == "PROGRAM") return fmt::format("command {}\n", i + 1);
      if (i + 1 == words.size()) {
        if (is_option) return complete_option(word);
        return taker != nullptr ? complete_value(command_, *taker, word, 0) : complete_option(word);
      }
      only_positionals |= is_option && word == "--";
      awaited = is_option ? find(word) : nullptr;
      if (awaited != nullptr && awaited->value.empty()) awaited = nullptr;
      // `--arg` takes further words while they look like settings.
      if (taker != nullptr && taker->count == Option::Count::list && words[i + 1].contains('=') &&
          !words[i + 1].starts_with('-')) {
        awaited = taker;
      }
    }
  }

 private:
  const Option* positional(size_t position) const {
    if (position < positional_.size()) return positional_[position];
    return !positional_.empty() && positional_.back()->count == Option::Count::list ? positional_.back()
                                                                                    : nullptr;
  }

  const Option* find(std::string_view name) const {
    for (const Option* option : named_) {
      if (std::ranges::contains(split(option->names, ','), name)) return option;
    }
    return nullptr;
  }

  std::string complete_option(std::string_view word) const {
    const size_t equals = word.find('=');
    if (const Option* option = equals == std::string::npos ? nullptr : find(word.substr(0, equals)))
      return complete_value(command_, *option, word, equals + 1);
    std::vector<Candidate> candidates{{"--help", std::string(help_summary)}};
    for (const Option* option : named_) {
      for (const std::string_view name : split(option->names, ','))
        candidates.push_back({std::string(name), option->help});
    }
    return offer(candidates, word);
  }

  const Command& command_;
  std::vector<const Option*> named_;
  std::vector<const Option*> positional_;
};

}  // namespace

std::string complete(std::span<const Command> commands, std::span<const std::string> words) {
  if (words.size() > 1) {
    const auto command = std::ranges::find(commands, words.front(), &Command::name);
    return command == commands.end() ? offer({}, {}) : Completer(*command).complete(words);
  }
  const std::string typed = words.empty() ? "" : words.front();
  std::vector<Candidate> candidates;
  for (const Command& command : commands) candidates.push_back({command.name, command.summary});
  if (typed.starts_with('-'))
    candidates = {{"--help", std::string(help_summary)}, {"--version", std::string(version_summary)}};
  return offer(candidates, typed);
}

}  // namespace wavegrind::cli
