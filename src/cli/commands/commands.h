#pragma once

#include "cli/command.h"

namespace wavegrind::cli {

Command profile_command();
Command run_command();
Command report_command();
Command diff_command();
Command pattern_command();
Command tune_command();
Command measure_command();
Command probe_command();
Command devices_command();

}  // namespace wavegrind::cli
