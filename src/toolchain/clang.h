// One cached run of clang, for any language and target.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/embedded.h"
#include "toolchain/cache.h"
#include "toolchain/options.h"

namespace wavegrind::toolchain {

/// Where clang sees the headers that are built into the program. Reports leave out lines of files below it.
constexpr std::string_view builtin_folder = "/<wavegrind>";

struct ClangJob {
  std::string compiler;                ///< As in Options.
  std::vector<std::string> arguments;  ///< All but the language, the input and the output.
  std::string language;  ///< For `-x`: `cl`, `hip`, `cuda` or `ir`. `assembler` runs `clang -cc1as`.
  Source source;
  /// Files that exist for this run only. An argument may name one by its path, which if relative starts at
  /// the working folder.
  std::vector<Source> files;
  std::vector<std::string> libraries;  ///< Installed files that the arguments name.

  /// Adds a header as `builtin_folder`/`name`, and returns that path.
  std::string add_builtin(std::string_view name, std::string_view text);
  /// Links the functions that the source needs from an installed bitcode file.
  void link_library(const std::string& path);
};

/// Throws InputError with the compiler's messages and a hint at the flag that may be missing, or OptionError.
Output run_clang(const ClangJob& job);

/// What `run_clang` would take from the cache.
std::optional<Output> earlier_output(const ClangJob& job);

/// The path of the compiler that Options::compiler chooses. Throws InputError.
std::string find_compiler(const std::string& name);

/// The level that the last `-O` of `arguments` asks for, such as `-O3`.
std::string optimisation_level(std::span<const std::string> arguments);

/// A path in quotes, for C or the assembler.
std::string string_literal(std::string_view path);

}  // namespace wavegrind::toolchain
