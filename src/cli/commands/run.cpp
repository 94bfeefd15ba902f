#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>

#include "advice/advice.h"
#include "api/analysis/analysis.h"
#include "api/fixes/captures.h"
#include "cli/child.h"
#include "cli/commands/commands.h"
#include "cli/findings.h"
#include "cli/launch_options.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "cli/terminal.h"
#include "recording/journal.h"
#include "recording/settings.h"
#include "support/error.h"
#include "support/text.h"
#include "toolchain/process.h"

namespace wavegrind::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* driver_name = "libwavegrind-opencl.so";

struct Arguments {
  std::vector<std::string> command;
  recording::Settings settings;
  api::Request replay;  ///< What the replays of captures have in common.
  Output output{.stream = stderr};
};

/// It lies beside the program in the build folder, and among the libraries once installed.
std::string find_driver() {
  const fs::path own = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path installed = (own / WAVEGRIND_DRIVER_FOLDER).lexically_normal();
  for (const fs::path& folder : {own, installed}) {
    if (std::error_code absent; fs::exists(folder / driver_name, absent)) return folder / driver_name;
  }
  throw InputError(fmt::format("the OpenCL driver {} is in neither {} nor {}", driver_name, own.string(),
                               installed.string()));
}

/// Finds now what would otherwise fail inside the program, and makes paths hold in any working folder.
recording::Settings checked(recording::Settings settings) {
  settings.load_device();
  toolchain::user_arguments(settings.build_options(""));
  const auto anchor = [](std::string& path, bool is_path) {
    if (is_path) path = fs::absolute(path).lexically_normal();
  };
  anchor(settings.device, lower_case(settings.device).ends_with(".toml"));
  anchor(settings.compiler, settings.compiler.contains('/'));
  anchor(settings.device_libraries, !settings.device_libraries.empty());
  anchor(settings.capture, !settings.capture.empty());
  if (!settings.capture.empty()) {
    std::error_code error;
    fs::create_directories(settings.capture, error);
    if (!error && access(settings.capture.c_str(), W_OK) != 0) error = {errno, std::generic_category()};
    if (error) throw InputError(fmt::format("cannot capture in {}: {}", settings.capture, error.message()));
  }
  return settings;
}

/// An ICD loader then finds our driver and no other.
void prepare_environment(const recording::Settings& settings, const toolchain::TemporaryFolder& folder) {
  folder.write("wavegrind.icd", find_driver() + '\n');
  auto variables = settings.variables();
  variables.insert(
      variables.end(),
      {{"OCL_ICD_VENDORS", folder.path("")}, {"OCL_ICD_FILENAMES", ""}, {"OCL_ICD_DEFAULT_PLATFORM", ""}});
  for (const auto& [name, value] : variables) {
    value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
  }
}

/// The captures that are not among the `earlier` ones are this run's.
void add_advice(profile::Profile& profile, const recording::Settings& settings, api::Request replay,
                const std::vector<std::string>& earlier) {
  const device::Device device = settings.load_device();
  for (profile::Launch& launch : profile.launches) {
    launch.analysis = api::analyse(device, launch);
    launch.advice = advice::advise(device, launch);
  }
  if (!replay.prove_fixes) return;
  replay.build = {.compiler = settings.compiler, .device_libraries = settings.device_libraries};
  replay.host.threads = settings.threads;
  for (const std::string& folder : api::list_captures(settings.capture)) {
    replay.file = folder;
    try {
      if (!std::ranges::binary_search(earlier, folder)) api::prove_on_capture(replay, profile);
    } catch (const InputError& error) {
      print_message("wavegrind: no fixes were tried on a capture: ", error.what());
    }
  }
}

Status run(const Arguments& arguments) {
  recording::Settings settings = checked(arguments.settings);
  std::vector<std::string> inputs = arguments.command;
  inputs.push_back(settings.device);
  std::erase_if(inputs, [](const std::string& word) { return access(word.c_str(), F_OK) != 0; });
  check_output_paths(arguments.output.paths(), inputs);

  const std::vector<std::string> earlier_captures = api::list_captures(settings.capture);
  Ending ending;
  profile::Profile profile;
  {
    const toolchain::TemporaryFolder folder;
    settings.journal = folder.path("");
    prepare_environment(settings, folder);
    ending = run_child(arguments.command, arguments.output.json == "-");
    profile = recording::read_journal(settings.journal);
  }
  profile.program = fs::path(arguments.command[0]).filename();
  if (ending.signal != 0) {
    print_message("wavegrind: ",
                  fmt::format("{} was ended by signal {} ({}). These are its finished launches.",
                              profile.program, ending.signal, strsignal(ending.signal)));
  }
  const std::optional<std::string> problem = keep_kernel(profile, settings.kernel);
  add_advice(profile, settings, arguments.replay, earlier_captures);
  print(stderr, "\n");
  Status status = present(profile, arguments.output);
  if (problem) {
    print_message("wavegrind: ", *problem);
    if (status == Status::done) status = Status::bad_input;
  }
  return ending.status != 0 ? static_cast<Status>(ending.status) : status;
}

}  // namespace

Command run_command() {
  const auto arguments = std::make_shared<Arguments>();
  recording::Settings& settings = arguments->settings;
  settings = recording::settings();
  settings.capture = settings.kernel = "";
  const auto set_threads = [&settings](const std::string& text) {
    settings.threads = parse_number("--threads", text, 1, recording::max_threads);
  };
  return {"run",
          "Run an unmodified OpenCL program on a simulated GPU and report on its kernels",
          {{"Program",
            {{"PROGRAM", "", "After --, the program and its arguments", append_to(arguments->command),
              Option::Count::list},
             {"-d,--device", "D", "A name from `wavegrind devices`, or a .toml file", store(settings.device)},
             set_option([&settings](const std::string& text) { settings.what_ifs += text + ';'; }),
             {"-k,--kernel", "NAME", "Report and capture only this kernel", store(settings.kernel)},
             {"--capture", "DIR", "Save each kernel's first launch, and prove fixes on it",
              store(settings.capture)},
             {"--threads", "N", "Host threads; by default one for each core", set_threads}}},
           {"Build",
            {{"--build-options", "TEXT", "Added to the program's own", store(settings.extra_build_options)},
             {"--compiler", "CLANG", "The clang that decides the code", store(settings.compiler)},
             {"--device-libs", "DIR", "The folder of ROCm's device libraries",
              store(settings.device_libraries)}}},
           fixes_section(arguments->replay),
           output_section(arguments->output)},
          [arguments] {
            if (arguments->command.empty())
              throw InputError("name the program to run\nSee `wavegrind run --help`.");
            return run(*arguments);
          },
          "wavegrind run --device mi300x --json profile.json -- ./app input.dat"};
}

}  // namespace wavegrind::cli
