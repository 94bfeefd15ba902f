#include "api/pattern.h"

#include <fmt/core.h>

#include <memory>

#include "cli/commands/commands.h"
#include "cli/launch_options.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "cli/terminal.h"
#include "profile/json.h"
#include "report/pattern.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

struct Arguments {
  api::PatternRequest request;
  std::optional<std::string> json;
};

profile::Space parse_space(const std::string& text) {
  const std::string name = lower_case(trim(text));
  if (name == "local" || name == "lds" || name == "shared") return profile::Space::local;
  if (name == "global") return profile::Space::global;
  throw InputError(fmt::format("--space takes local or global, not '{}'", text));
}

Status run(Arguments arguments) {
  api::PatternRequest& request = arguments.request;
  if (request.devices.empty()) {
    const std::string chosen = environment("WAVEGRIND_DEVICE");
    request.devices.emplace_back(chosen.empty() ? device::default_device : std::string_view(chosen));
  }
  check_output_paths(json_paths(arguments.json), request.devices);
  const std::vector<profile::PatternResult> results = api::try_pattern(request);
  if (!save_json(arguments.json, profile::to_json(results)))
    print(stdout, report::render_pattern(request.expression, results, style_of(stdout)));
  return Status::done;
}

}  // namespace

Command pattern_command() {
  const auto arguments = std::make_shared<Arguments>();
  api::PatternRequest& request = arguments->request;
  constexpr auto required = Option::Count::required;
  return {
      "pattern",
      "Show what an index expression costs one wave, with no kernel",
      {{"Access",
        {{"EXPR", "", "The index of the element that `lane` accesses, as in C", store(request.expression),
          required},
         {"--space", "local|global", "The memory",
          [&request](const std::string& text) { request.space = parse_space(text); }, required},
         {"--bytes", "N", "The size of an element: 1, 2, 4, 8, 12 or 16",
          [&request](const std::string& text) { request.bytes = parse_number("--bytes", text, 1, ~u32{0}); },
          required},
         {"--store", "", "Write in the place of reading", turn_on(request.store)},
         {"--lanes", "N", "Only the first N lanes are active",
          [&request](const std::string& text) {
            request.lanes = parse_number("--lanes", text, 1, max_lanes);
          }},
         device_option(request.devices),
         set_option(request.overrides)}},
       {"Output", {json_option(arguments->json)}}},
      [arguments] { return run(*arguments); },
      "wavegrind pattern 'lane * 33' --space local --bytes 4 --device r9-fury-x,gtx285"};
}

}  // namespace wavegrind::cli
