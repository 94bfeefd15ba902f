// Compiling and linking in separate steps, which is the same for every target.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "toolchain/clang.h"

namespace wavegrind::toolchain {

/// Stops before any pass has run. `form` chooses bitcode or text.
Output emit_unoptimised(ClangJob job, const std::vector<std::string>& form = {"-c"});

/// The path of each of `headers` is the name that includes it.
void add_headers(ClangJob& job, std::span<const Source> headers);

/// Makes `modules` the input of a job whose language is `ir`. Throws InputError if there are none.
void add_modules(ClangJob& job, std::span<const std::string> modules);

}  // namespace wavegrind::toolchain
