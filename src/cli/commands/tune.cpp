#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "api/diff.h"
#include "cli/commands/commands.h"
#include "cli/findings.h"
#include "cli/launch_options.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "cli/real_device.h"
#include "cli/terminal.h"
#include "hardware/measurement.h"
#include "report/tuning.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"
#include "tuning/confirmation.h"
#include "tuning/json.h"
#include "tuning/merge.h"

namespace wavegrind::cli {
namespace {

using Count = Option::Count;

struct Arguments {
  tuning::Sweep sweep;
  profile::Shard shard;
  std::optional<std::string> journal;
  std::vector<std::string> shards;
  tuning::DeviceOptions device;
  std::optional<std::string> json;
  bool all_rows = false;
  std::string sweep_option;   ///< The first that was given of those that shape a sweep,
  std::string device_option;  ///< and of those that need a real device.
};

profile::Ranking read_saved(const Arguments& arguments) {
  std::vector<std::string> paths = arguments.shards;
  if (const std::string& file = arguments.sweep.request.file; !file.empty())
    paths.insert(paths.begin(), file);
  if (!arguments.sweep_option.empty())
    throw InputError(fmt::format("a saved ranking has already been swept, so {} does not apply to it",
                                 arguments.sweep_option));
  check_output_paths(json_paths(arguments.json), paths);
  if (arguments.shards.empty()) return tuning::read_ranking(paths.front());
  std::vector<tuning::SavedRanking> shards;
  shards.reserve(paths.size());
  for (const std::string& path : paths) shards.push_back({path, tuning::read_ranking(path)});
  return tuning::merge(std::move(shards));
}

/// If nobody chose the simulated device, it is the real one, or else one of its vendor's.
void choose_model(api::Request& request, const hardware::DeviceInfo& real) {
  if (!request.devices.empty()) return;
  if (const std::optional<std::string> twin = hardware::built_in_twin(real)) {
    request.devices = {*twin};
  } else if (request.fallback_device.empty() && real.platform.starts_with("NVIDIA")) {
    request.fallback_device = "a100";
  }
}

profile::Ranking sweep(const Arguments& arguments) {
  if (arguments.sweep.parameters.empty())
    throw InputError(
        "name what to vary, such as --sweep TILE=8,16,32 or --sweep local=auto\nSee `wavegrind tune "
        "--help`.");
  // What the real device would refuse is refused before the sweep.
  const bool has_device = !arguments.device.platform.empty();
  if (has_device && arguments.shard.count > 1)
    throw InputError("--on takes a whole sweep: give it to --merge, and not to a shard");
  tuning::Sweep chosen = arguments.sweep;
  if (has_device) choose_model(chosen.request, hardware::Device(arguments.device.platform).info());
  const tuning::Plan plan = tuning::make_plan(std::move(chosen));
  if (has_device) tuning::check_device_input(plan.sweep.request.file, plan.sweep.request.file);
  std::vector<std::string> outputs = json_paths(arguments.json);
  if (arguments.journal) outputs.push_back(*arguments.journal);
  check_request_paths(plan.sweep.request, outputs, plan.sources.paths);
  const std::unique_ptr<tuning::Journal> journal =
      arguments.journal ? std::make_unique<tuning::Journal>(*arguments.journal)
                        : tuning::Journal::in_cache(journal_name(plan, arguments.shard));
  tuning::SweepProgress last;
  std::optional<ProgressBar> bar(std::in_place);
  profile::Ranking ranking =
      tuning::rank(plan, arguments.shard, *journal, [&](const tuning::SweepProgress& progress) {
        last = progress;
        bar->update("simulating", progress.done - progress.resumed, progress.total - progress.resumed,
                    "variant");
      });
  bar.reset();
  if (last.resumed != 0)
    print_message("wavegrind: ",
                  fmt::format("resumed {} from an earlier run", counted(last.resumed, "variant")));
  if (journal->has_lost_records())
    print_message("wavegrind: ", "the journal could not be written, so this sweep cannot be resumed");
  return ranking;
}

void time_on_device(profile::Ranking& ranking, const tuning::DeviceOptions& options) {
  const RealDeviceScope scope;
  ProgressBar bar;
  tuning::confirm(ranking, options, [&](const tuning::SweepProgress& progress) {
    bar.update("timing", progress.done, progress.total, "variant");
  });
}

/// A shard may well hold nothing but failures. It fails only if no variant of the whole sweep runs.
Status judge(const profile::Ranking& ranking) {
  if (ranking.first) return Status::done;
  if (ranking.variants.empty()) throw InputError("no variant runs");
  const profile::Variant& variant = ranking.variants.front();
  print_message("wavegrind: ", fmt::format("no variant runs. With {}: {}",
                                           profile::describe_values(ranking.parameters, variant.values),
                                           variant.failure->message));
  const bool faulted = std::ranges::any_of(ranking.variants, [](const profile::Variant& each) {
    return each.failure->stage == profile::Failure::Stage::fault;
  });
  return faulted ? Status::failed : Status::bad_input;
}

Status run(const Arguments& arguments) {
  const std::string& file = arguments.sweep.request.file;
  if (file.empty() && arguments.shards.empty())
    throw InputError("name the file to tune\nSee `wavegrind tune --help`.");
  const bool has_device = !arguments.device.platform.empty();
  if (!has_device && !arguments.device_option.empty())
    throw InputError(fmt::format("{} needs a real device: name one with --on", arguments.device_option));
  const bool is_saved =
      !arguments.shards.empty() || (arguments.sweep.parameters.empty() ? api::is_saved_profile(file)
                                                                       : lower_case(file).ends_with(".json"));
  profile::Ranking ranking = is_saved ? read_saved(arguments) : sweep(arguments);
  if (has_device) time_on_device(ranking, arguments.device);
  if (!arguments.json || !save_json(arguments.json, tuning::to_json(ranking)))
    print(stdout, report::render_tuning(ranking, arguments.all_rows, style_of(stdout)));
  return judge(ranking);
}

/// Notes the name of the first of the section's options that is given.
Section noting(Section section, std::string& name) {
  for (Option& option : section.options) {
    // These change no result.
    if (option.names == "--threads" || option.names == "--simd" || option.names == "--native") continue;
    option.take = [&name, own = std::string(split(option.names, ',').back()),
                   take = option.take](const std::string& value) {
      if (name.empty()) name = own;
      take(value);
    };
  }
  return section;
}

/// Sizes stay text until a variant gives their expressions values.
Section sweep_launch_section(tuning::Sweep& sweep) {
  Section section = launch_section(sweep.request);
  std::erase_if(section.options, [](const Option& option) { return option.names == "--save"; });
  for (Option& option : section.options) {
    if (option.names == "--global") option.take = store(sweep.sizes.global);
    if (option.names == "--grid") option.take = store(sweep.sizes.grid);
    if (option.names.starts_with("--local")) option.take = store(sweep.sizes.local);
  }
  return section;
}

Section sweep_section(Arguments& arguments) {
  tuning::Sweep& sweep = arguments.sweep;
  const auto take_compared = [&sweep](const std::string& text) {
    const std::vector<std::string_view> names = words(text, ", ");
    if (names.empty()) throw InputError("--compare takes the names of buffers, or none");
    sweep.compared.emplace(names.begin(), text == "none" ? names.begin() : names.end());
  };
  return {"Sweep",
          {{"--sweep", "NAME=A,B,...",
            "A macro, an argument, `kernel`, `global`, `grid` or `local`, and its values.\nRanges are 1..8, "
            "0..64:16 and 1..64:x2. `local` takes shapes such as 16x16, or auto",
            [&sweep](const std::string& text) { add_parameter(sweep, text); }, Count::repeated},
           {"--where", "EXPR",
            "Only variants for which this C expression of the names holds.\nSizes and --arg take such "
            "expressions too",
            append_to(sweep.constraints), Count::repeated},
           {"--compare", "NAME,...",
            "The buffers that must agree with the first variant's, or none;\nby default all", take_compared},
           tolerance_option(sweep.request.tolerance),
           {"--shard", "I/N", "Only this part of the sweep, counted from 1",
            [&arguments](const std::string& text) { arguments.shard = tuning::parse_shard(text); }},
           {"--journal", "FILE", "Keep results here as they come, and not in the cache",
            [&arguments](const std::string& path) { arguments.journal = path; }}}};
}

Section device_section(Arguments& arguments) {
  tuning::DeviceOptions& device = arguments.device;
  Section section = timing_section(device.platform, Count::once, device.timing);
  section.options.push_back({"--top", "N|all", "Variants to time, with the first; by default 10 of 200",
                             [&device](const std::string& text) {
                               device.top = text == "all"
                                                ? tuning::max_variants
                                                : parse_number("--top", text, 2, tuning::max_variants);
                             }});
  return noting(std::move(section), arguments.device_option);
}

}  // namespace

Command tune_command() {
  const auto arguments = std::make_shared<Arguments>();
  Arguments& all = *arguments;
  api::Request& request = all.sweep.request;
  return {"tune",
          "Rank the variants of a kernel, and time the best on a real device",
          {{"Input",
            {{"FILE", "", "A kernel's file, or a saved ranking", store(request.file)},
             {"--merge", "FILE", "The saved rankings of all shards", append_to(all.shards), Count::list}}},
           noting(sweep_section(all), all.sweep_option),
           noting(sweep_launch_section(all.sweep), all.sweep_option),
           noting(build_section(request), all.sweep_option),
           noting(simulation_section(request), all.sweep_option),
           device_section(all),
           {"Output", {json_option(all.json), {"--all", "", "List every variant", turn_on(all.all_rows)}}}},
          [arguments] { return run(*arguments); },
          "wavegrind tune copy.cl --sweep WIDTH=1,2,4 --sweep local=auto --global '1M/WIDTH' --on nvidia"};
}

}  // namespace wavegrind::cli
