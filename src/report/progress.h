#pragma once

#include <string>
#include <string_view>

#include "report/style.h"
#include "support/types.h"

namespace wavegrind::report {

/// Removes the progress bar from the terminal.
constexpr std::string_view erase_progress = "\r\x1b[K";

/// Redraws the terminal's current line as a bar of `done` things out of `total`, `seconds` into the run.
std::string render_progress(std::string_view label, u64 done, u64 total, double seconds, const Style& style,
                            std::string_view noun = "group");

}  // namespace wavegrind::report
