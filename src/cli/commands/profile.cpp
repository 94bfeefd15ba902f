#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "api/profiler.h"
#include "api/variation.h"
#include "cli/commands/commands.h"
#include "cli/findings.h"
#include "cli/launch_options.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "cli/terminal.h"
#include "report/variation.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

struct Arguments {
  api::Request request;
  Output output;
  u32 shuffles = 0;
};

/// What the runs give beside the profile.
struct Extras {
  std::string dumps;
  std::vector<profile::Variation> variations;
};

std::vector<std::string> source_paths(std::span<const api::Target> targets) {
  std::vector<std::string> paths;
  for (const api::Target& target : targets) {
    for (const loader::SourceFile& file : target.build.module->files) paths.push_back(file.path);
  }
  return paths;
}

void print_warnings(std::span<const api::Target> targets) {
  std::string_view last;
  for (const api::Target& target : targets) {
    if (target.build.log.empty() || target.build.log == last) continue;
    last = target.build.log;
    print_message("", last);
  }
}

/// What the kernel printed, made safe for a terminal. A guessed launch may have a million work-items, so only
/// the start of its text is shown.
std::string shown_text(const api::Run& run) {
  constexpr size_t lines_of_a_guess = 10;
  std::vector<std::string_view> lines = split(run.printed, '\n');
  if (lines.back().empty()) lines.pop_back();
  const size_t shown = run.guessed.global.empty() ? lines.size() : std::min(lines.size(), lines_of_a_guess);
  std::string text;
  for (const std::string_view line : std::span(lines).first(shown)) {
    for (const std::string_view cell : split(line, '\t')) text += printable(cell) + '\t';
    text.back() = '\n';
  }
  if (shown < lines.size())
    text += fmt::format("({} more lines: give --global to see all)\n", lines.size() - shown);
  return text;
}

profile::Profile run_with_progress(const Arguments& arguments, Extras& extras) {
  ProgressBar bar;
  api::Observer observer;
  observer.on_built = [&](std::span<const api::Target> targets) {
    check_request_paths(arguments.request, arguments.output.paths(), source_paths(targets));
    print_warnings(targets);
  };
  observer.on_progress = [&](const api::Target& target, const api::Progress& progress) {
    bar.update(target.kernel->name, progress.finished_groups, progress.groups);
  };
  observer.on_dump = [&](std::string_view text) { extras.dumps += text; };
  observer.on_run = [&](const api::Target& target, api::Run& run) {
    extras.dumps += shown_text(run);
    if (arguments.shuffles == 0 || run.profile.fault) return;
    run.data = {};  // So that the host never holds two copies.
    extras.variations.push_back(
        api::vary(arguments.request, target, run, arguments.shuffles,
                  [&](const api::Progress& progress) { observer.on_progress(target, progress); }));
  };
  return api::profile_request(arguments.request, observer);
}

Status run(const Arguments& arguments) {
  if (arguments.request.file.empty())
    throw InputError("name the file to profile\nSee `wavegrind profile --help`.");
  Extras extras;
  profile::Profile profile = run_with_progress(arguments, extras);
  Status status = present(std::move(profile), arguments.output, extras.dumps);
  std::FILE* stream = arguments.output.json == "-" ? stderr : arguments.output.stream;
  for (const profile::Variation& variation : extras.variations) {
    print(stream, report::render_variation(variation, style_of(stream)));
    if (variation.faulted) status = std::max(status, status_of(*variation.faulted->fault));
  }
  return status;
}

Section simulation_with_shuffles(Arguments& arguments) {
  constexpr u64 most_shuffles = 1000;
  Section section = simulation_section(arguments.request);
  section.options.push_back({"--shuffle", "N",
                             "Run N times more, with other buffer addresses and orders of groups",
                             [&arguments](const std::string& text) {
                               arguments.shuffles = parse_number("--shuffle", text, 1, most_shuffles);
                             }});
  return section;
}

}  // namespace

Command profile_command() {
  const auto arguments = std::make_shared<Arguments>();
  api::Request& request = arguments->request;
  return {
      "profile",
      "Run a kernel on a simulated GPU and report on each line",
      {{"Input", {{"FILE", "", "OpenCL C, assembly, a code object or a .sim file", store(request.file)}}},
       launch_section(request),
       build_section(request),
       simulation_with_shuffles(*arguments),
       fixes_section(request),
       output_section(arguments->output)},
      [arguments] { return run(*arguments); },
      "wavegrind profile scale.cl --global 65536 --local 256 --arg data=float:65536:random --arg factor=2.5"};
}

}  // namespace wavegrind::cli
