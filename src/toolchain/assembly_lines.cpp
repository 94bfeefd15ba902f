#include "toolchain/assembly_lines.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>

namespace wavegrind::toolchain {
namespace {

using llvm::StringRef;

// A line table is found through a compile unit. This one has only DW_AT_stmt_list: see DWARF 5, section 7.5.
constexpr const char* compile_unit = R"(.pushsection .debug_abbrev
.byte 1, 0x11, 0, 0x10, 0x17, 0, 0, 0
.section .debug_info
.long 13
.short 5
.byte 1, 8
.long 0
.byte 1
.long 0
.popsection
)";

bool brings_lines(const Statement& statement) {
  return statement.word == ".loc" ||
         (statement.word == ".file" && !StringRef(statement.operands).ltrim().starts_with("\""));
}

bool makes_code(const Statement& statement, bool in_code) {
  const StringRef word = statement.word;
  if (word.empty() || is_assignment(statement)) return false;
  return word[0] != '.' || (in_code && llvm::is_contained({".long", ".int", ".4byte", ".quad", ".8byte",
                                                           ".short", ".word", ".2byte", ".byte", ".fill"},
                                                          word));
}

}  // namespace

std::string print_with_lines(const std::vector<Statement>& statements) {
  const bool has_lines = llvm::any_of(statements, brings_lines);
  std::map<std::string, size_t> numbers;
  std::string files;
  std::string text;
  LineMarker position;
  bool in_code = true;
  int macro_depth = 0;  // A macro's instructions count for the line that uses it.
  for (const Statement& statement : statements) {
    const StringRef word = statement.word;
    macro_depth += macro_depth_change(statement);
    if (macro_depth == 0) in_code = is_code_after(statement, in_code);
    if (!has_lines && macro_depth == 0 && makes_code(statement, in_code)) {
      const auto [entry, is_new] = numbers.try_emplace(position.file, numbers.size() + 1);
      if (is_new) files += fmt::format(".file {} {}\n", entry->second, position.file);
      text += fmt::format(".loc {0} {1}\n# {1} {2}\n", entry->second, position.line, position.file);
    }
    text += print_statement(statement);
    ++position.line;
    if (const auto marker = read_line_marker(statement.operands)) position = *marker;
    // The assembler does not follow the markers within these blocks.
    if (!has_lines && macro_depth == 0 && llvm::is_contained({".endr", ".else", ".endif"}, word))
      text += fmt::format("# {} {}\n", position.line, position.file);
  }
  return files.empty() ? text : files + compile_unit + text;
}

}  // namespace wavegrind::toolchain
