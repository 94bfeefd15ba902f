#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace wavegrind::cli {

/// The sections of wavegrind(1) that list the commands and options, in roff. packaging/wavegrind.1.in has the
/// rest.
std::string man_sections(std::span<const Command> commands);

}  // namespace wavegrind::cli
