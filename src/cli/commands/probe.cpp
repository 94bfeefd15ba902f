#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "cli/terminal.h"
#include "device/catalog.h"
#include "hardware/probe/base.h"
#include "hardware/probe/benchmarks.h"
#include "hardware/probe/device_file.h"
#include "report/page.h"
#include "report/wording.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind::cli {
namespace {

namespace probe = hardware::probe;
using report::Align;
using report::Tone;

struct Arguments {
  std::optional<std::string> platform;
  std::optional<std::string> saved;
  std::string base;
  std::set<probe::Part> parts;
  std::string out;
  std::optional<std::string> json;
};

void add_parts(std::set<probe::Part>& parts, const std::string& list) {
  for (const std::string_view name : split(list, ',')) {
    const auto* known = std::ranges::find(probe::part_names, lower_case(trim(name)));
    if (known == probe::part_names.end()) {
      throw InputError(fmt::format("--only takes {}, not '{}'", fmt::join(probe::part_names, ", "), name));
    }
    parts.insert(static_cast<probe::Part>(known - probe::part_names.begin()));
  }
}

device::Device choose_base(const probe::Card& card, const std::string& name) {
  if (name.empty()) return probe::nearest_device(card);
  if (lower_case(name).ends_with(".toml")) throw InputError("--extends takes a built-in device, not a file");
  return device::load_device(name);
}

/// A device file may hold figures that its owner wrote by hand.
void check_new(const std::string& path) {
  if (!lower_case(std::filesystem::path(path).extension().string()).ends_with(".toml"))
    throw InputError(fmt::format("the name of a device file ends in .toml, and '{}' does not", path));
  std::error_code error;
  if (std::filesystem::exists(std::filesystem::symlink_status(path, error)))
    throw InputError(fmt::format("{} exists, and is not overwritten: name another file with --out", path));
}

probe::Readings take_readings(const hardware::Device& card, const device::Device& base,
                              std::set<probe::Part> parts) {
  if (parts.empty()) add_parts(parts, fmt::to_string(fmt::join(probe::part_names, ",")));
  ProgressBar bar;
  u64 done = 0;
  return probe::run_benchmarks(card, base, parts, [&](probe::Part part) {
    bar.update(probe::part_names[static_cast<size_t>(part)], done++, parts.size());
  });
}

report::Table rates_table(const probe::Readings& readings) {
  const auto cell = [](std::optional<double> rate) { return report::Text{rate ? amount(*rate) : "unclear"}; };
  report::Table table{{{"bytes a lane"}, {"read GB/s"}, {"copy GB/s"}}};
  for (const probe::Stream& stream : readings.streams) {
    table.add(
        {{grouped(stream.bytes)}, cell(read_rate(readings, stream)), cell(copy_rate(readings, stream))});
  }
  return table;
}

report::Table figures_table(const probe::Conclusions& conclusions, const device::Device& base) {
  constexpr int narrowest_lane_list = 8;
  report::Table table{{{"figure", Align::left},
                       {"found", Align::left, narrowest_lane_list},
                       {base.name, Align::left, narrowest_lane_list},
                       {"evidence", Align::left}}};
  for (const auto& [key, value, reason, confidence] : conclusions) {
    if (value.empty()) continue;
    const auto old = std::ranges::find(base.figures, key, &device::Figure::key);
    table.add(
        {{key}, {value, Tone::strong}, {old == base.figures.end() ? "" : old->value}, {reason, Tone::faint}});
  }
  return table;
}

std::string render(const probe::Readings& readings, const device::Device& base,
                   const probe::Conclusions& conclusions) {
  report::Page page(style_of(stdout));
  page.paragraph({fmt::format("{} ({}) · probed", readings.card.name, readings.card.platform), Tone::strong});
  if (!probe::is_same_model(readings.card, base)) {
    page.paragraph({fmt::format("No built-in device is this card. Its code ({}) and the figures that are not "
                                "listed here are those of the {}.",
                                base.target, base.title),
                    Tone::warning});
  }
  for (const report::Table& table : {rates_table(readings), figures_table(conclusions, base)}) {
    page.gap();
    if (!table.rows.empty()) page.table(table);
  }
  page.gap();
  for (const probe::Conclusion& conclusion : conclusions) {
    if (!conclusion.value.empty()) continue;
    page.paragraph({fmt::format("{} is not written: {}", conclusion.key, conclusion.reason), Tone::warning},
                   "Unclear");
  }
  page.gap();
  return page.take();
}

Status run(const Arguments& arguments) {
  if (arguments.platform.has_value() == arguments.saved.has_value())
    throw InputError("give either --on PLATFORM or --from FILE\nSee `wavegrind probe --help`.");
  if (arguments.saved && !arguments.parts.empty()) throw InputError("--only needs --on");
  std::optional<hardware::Device> gpu;
  if (arguments.platform) gpu.emplace(*arguments.platform);
  probe::Readings readings =
      gpu ? probe::Readings{.card = probe::describe_card(*gpu)} : probe::load_readings(*arguments.saved);
  const device::Device base = choose_base(readings.card, arguments.base);
  const std::string path = arguments.out.empty() ? fmt::format("my-{}.toml", base.name) : arguments.out;
  check_new(path);
  std::vector<std::string> outputs = json_paths(arguments.json);
  outputs.push_back(path);
  check_output_paths(outputs, json_paths(arguments.saved));

  if (gpu) readings = take_readings(*gpu, base, arguments.parts);
  const bool replaces_report = save_json(arguments.json, to_json(readings));
  const probe::Conclusions conclusions = probe::conclude(readings, base.name);
  if (!replaces_report) print(stdout, render(readings, base, conclusions));
  check_new(path);
  write_file(path, probe::device_file(readings.card, base.name, conclusions));
  if (!replaces_report)
    print(stdout,
          printable(fmt::format("Saved. Use it with --device {}", report::shell_words({&path, 1}))) + '\n');
  return Status::done;
}

}  // namespace

Command probe_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"probe",
          "Measure a real GPU with microbenchmarks, and write its device file",
          {{"Input",
            {{"--on", "PLATFORM", "A part of the OpenCL platform's name, such as nvidia or amd",
              [arguments](const std::string& name) { arguments->platform = name; }},
             {"--only", "PART[,PART]", fmt::format("Of {}", fmt::join(probe::part_names, ", ")),
              [arguments](const std::string& list) { add_parts(arguments->parts, list); },
              Option::Count::repeated},
             {"--from", "FILE", "Readings that --json saved, in the place of a GPU",
              [arguments](const std::string& path) { arguments->saved = path; }},
             {"--extends", "D", "The built-in device to start from; by default the nearest",
              store(arguments->base)}}},
           {"Output",
            {{"--out", "FILE", "The new .toml file; by default my-DEVICE.toml", store(arguments->out)},
             json_option(arguments->json)}}},
          [arguments] { return run(*arguments); },
          "wavegrind probe --on nvidia --out my.toml"};
}

}  // namespace wavegrind::cli
