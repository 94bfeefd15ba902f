#include <memory>

#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/output_paths.h"
#include "profile/json.h"
#include "support/error.h"

namespace wavegrind::cli {

Command report_command() {
  struct Arguments {
    std::string file;
    std::string kernel;
    Output output;
  };
  const auto arguments = std::make_shared<Arguments>();
  return {"report",
          "Show a saved profile",
          {{"Input",
            {{"PROFILE", "", "A file from --json", store(arguments->file), Option::Count::required},
             {"-k,--kernel", "NAME", "Show only this kernel", store(arguments->kernel)}}},
           output_section(arguments->output)},
          [arguments] {
            check_output_paths(arguments->output.paths(), {&arguments->file, 1});
            profile::Profile profile = profile::read_profile(arguments->file);
            if (const auto problem = keep_kernel(profile, arguments->kernel)) throw InputError(*problem);
            return present(profile, arguments->output);
          },
          "wavegrind report profile.json --asm"};
}

}  // namespace wavegrind::cli
