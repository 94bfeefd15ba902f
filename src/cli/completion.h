// What a shell offers for the word under the cursor. The scripts in packaging/completion only pass it on.
#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace wavegrind::cli {

/// `words` follow the program's name, and the last is being typed. The first line of the answer is `files`,
/// `folders`, `words`, or `command N` if another program's command line starts at word N, counted from 1.
/// After `words`, each line is a whole word, and may have a tab and a description.
std::string complete(std::span<const Command> commands, std::span<const std::string> words);

}  // namespace wavegrind::cli
