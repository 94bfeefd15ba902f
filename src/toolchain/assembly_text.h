// Assembly as people type it, made into lines that LLVM's assembler reads.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/types.h"
#include "toolchain/options.h"

namespace wavegrind::toolchain {

/// One line, without its comments. A line marker or a line of metadata is all `operands`.
struct Statement {
  std::vector<std::string> labels;
  std::string word;  ///< The mnemonic, the directive, the macro, or the symbol that is assigned.
  std::string operands;
  std::string place;          ///< `file:line`
  std::string_view unclosed;  ///< What the line opens and nothing closes: `string` or `comment`.
};

/// Splits a text into statements, with its `.include`d files in their places and line markers around them.
/// Mnemonics, directives, registers and modifiers become lower case, and the text's own names stay as they
/// are.
std::vector<Statement> read_assembly(const Source& source, const std::vector<std::string>& include_folders);

/// `# 12 "kernel.s"`, which gives the position of the next line.
struct LineMarker {
  u32 line = 0;
  std::string file;  ///< In quotes.
};

std::optional<LineMarker> read_line_marker(std::string_view line);

/// `name = value`
bool is_assignment(const Statement& statement);

/// 1 where the definition of a macro starts, -1 where one ends, and otherwise 0.
int macro_depth_change(const Statement& statement);

/// The statement as one line, with its end.
std::string print_statement(const Statement& statement);

/// Whether what follows `statement` is code, given whether what came before it was.
bool is_code_after(const Statement& statement, bool was_code);

}  // namespace wavegrind::toolchain
