#include "tuning/roles.h"

#include <fmt/format.h>

#include <algorithm>

#include "advice/source/tokens.h"
#include "api/profiler.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::tuning {
namespace {

using advice::Token;
using Role = Parameter::Role;

struct Vocabulary {
  Names words;
  Names arguments;
  bool pastes = false;  ///< `##` may make a macro's name that the text does not hold.
};

/// Reads the declaration that starts at `keyword`. Attributes have brackets too, so the last pair counts.
void add_arguments(Names& arguments, const std::vector<Token>& tokens, u32 keyword) {
  u32 open = 0;
  for (u32 i = keyword; !tokens[i].is_any_of({";", "{"}); i = std::max(i, tokens[i].partner) + 1) {
    if (tokens[i].text == "(" && !tokens[i - 1].is_any_of({"__attribute__", "__launch_bounds__"})) open = i;
  }
  const Token* name = nullptr;
  for (u32 i = open + 1; i <= tokens[open].partner; i = std::max(i, tokens[i].partner) + 1) {
    const Token& token = tokens[i];
    if (token.in_directive != tokens[keyword].in_directive) continue;
    // A word alone is a macro that stands for arguments.
    if (token.is_word() && !tokens[i - 1].is_any_of({",", "(", "="})) name = &token;
    if (token.is_any_of({",", ")"}) && name != nullptr) arguments.emplace(name->text);
  }
}

void add_source(Vocabulary& vocabulary, std::string_view text) {
  const std::vector<Token> tokens = advice::tokenize(text);
  vocabulary.pastes |= text.contains("##");
  for (u32 i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_word()) vocabulary.words.emplace(tokens[i].text);
    if (tokens[i].is_any_of({"kernel", "__kernel", "__global__"}))
      add_arguments(vocabulary.arguments, tokens, i);
  }
}

Vocabulary vocabulary_of(const Sweep& sweep, const Sources& sources) {
  Vocabulary vocabulary;
  const api::Language language = api::language_of(sweep.request.file);
  if (language == api::Language::binary || language == api::Language::ptx) {
    const api::Request& request = sweep.request;
    for (const api::Target& target :
         api::build_targets({request.file, {}, request.devices, request.fallback_device})) {
      for (const loader::Argument& argument : target.kernel->arguments)
        vocabulary.arguments.insert(argument.name);
    }
    return vocabulary;
  }
  for (const profile::Attachment& file : sources.files) add_source(vocabulary, *file.bytes);
  for (const std::string& define : sweep.request.build.defines) {
    // The compiler never sees what is in braces.
    if (!define.contains('{'))
      add_source(vocabulary, define.substr(std::min(define.find('='), define.size())));
  }
  add_source(vocabulary,
             !sweep.request.build.build_options.contains('{') ? sweep.request.build.build_options : "");
  if (!sweep.request.kernel.contains('{')) add_source(vocabulary, sweep.request.kernel);
  return vocabulary;
}

}  // namespace

Names assign_roles(Sweep& sweep, const Sources& sources) {
  Vocabulary vocabulary = vocabulary_of(sweep, sources);
  for (Parameter& parameter : sweep.parameters) {
    const std::string& name = parameter.name;
    if (parameter.role != Role::plain) continue;
    const bool is_position = name.find_first_not_of("0123456789") == std::string::npos;
    const auto given = std::ranges::find(sweep.request.launch.arguments, name, &api::Setting::name);
    const bool is_given = given != sweep.request.launch.arguments.end();
    if (is_position || is_given || vocabulary.arguments.contains(name)) {
      parameter.role = Role::argument;
    } else if (vocabulary.words.contains(name) || (vocabulary.pastes && is_in_expression(sweep, name))) {
      parameter.role = Role::macro;
    } else if (!is_in_expression(sweep, name)) {
      std::vector<std::string> known{"local", "global", "grid", "kernel"};
      for (const Names* list : {&vocabulary.arguments, &vocabulary.words})
        known.insert(known.end(), list->begin(), list->end());
      throw InputError(fmt::format("--sweep {}: neither {} nor an expression uses that name{}", name,
                                   sweep.request.file, did_you_mean(name, known)));
    }
  }
  return std::move(vocabulary.arguments);
}

}  // namespace wavegrind::tuning
