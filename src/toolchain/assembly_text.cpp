#include "toolchain/assembly_text.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>
#include <filesystem>

#include "toolchain/clang.h"

namespace wavegrind::toolchain {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr size_t max_lines = 1 << 22;

bool is_name_letter(char letter) {
  return llvm::isAlnum(letter) || letter == '_' || letter == '.' || letter == '$';
}

/// Of the string, the constant such as `';'`, or else the one letter that starts the text. A string that is
/// not closed is longer than the text.
size_t token_length(StringRef text) {
  if (text[0] == '\'') {
    const size_t close = text.substr(1).starts_with("\\") ? 3 : 2;
    return text.substr(close).starts_with("'") ? close + 1 : 1;
  }
  if (text[0] != '"') return 1;
  size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

struct Code {
  std::string text;
  bool opens_comment = false;
  bool opens_string = false;
};

/// Knows `;`, `//`, `/* */` and a leading `#`.
Code without_comments(StringRef line, bool& in_comment) {
  Code code;
  if (!in_comment && line.ltrim().starts_with("#")) return code;
  while (!line.empty()) {
    if (in_comment) {
      in_comment = !line.contains("*/");
      line = line.split("*/").second;
      code.text += ' ';
    } else if (line.consume_front("/*")) {
      in_comment = code.opens_comment = true;
    } else if (line.starts_with(";") || line.starts_with("//")) {
      break;
    } else {
      const size_t length = token_length(line);
      code.opens_string = length > line.size();
      code.text += line.take_front(length);
      line = line.substr(length);
    }
  }
  return code;
}

Statement parse(StringRef code) {
  Statement statement;
  while (true) {
    code = code.ltrim();
    const StringRef name = code.take_while(is_name_letter);
    code = code.drop_front(name.size());
    if (name.empty() || !code.ltrim().starts_with(":")) {
      statement.word = name;
      statement.operands = code.rtrim();
      return statement;
    }
    statement.labels.push_back(name.str());
    code = code.ltrim().drop_front();
  }
}

class Reader {
 public:
  explicit Reader(const std::vector<std::string>& folders) : folders_(folders) {}

  void read(const Source& source) {
    lines_ += std::ranges::count(source.text, '\n') + !source.text.ends_with('\n');
    if (lines_ > max_lines)
      throw InputError(source.path + " takes the assembly over the limit of 4,194,304 lines");
    open_.push_back(fs::path(source.path).lexically_normal());
    mark(source.path, 1);
    bool in_comment = false;
    bool in_metadata = false;
    size_t last_comment = 0;
    u32 number = 0;
    for (const StringRef line : llvm::split(source.text, '\n')) {
      ++number;
      in_metadata &= !line.ltrim().starts_with_insensitive(".end_amd");
      if (in_metadata || (!in_comment && read_line_marker(line))) {
        statements.push_back({.operands = line.str()});
        continue;
      }
      const Code code = without_comments(line, in_comment);
      Statement statement = parse(code.text);
      statement.place = fmt::format("{}:{}", source.path, number);
      if (code.opens_string) statement.unclosed = "string";
      if (code.opens_comment) last_comment = statements.size();
      const StringRef word = statement.word;
      in_metadata =
          word.equals_insensitive(".amdgpu_metadata") || word.equals_insensitive(".amd_amdgpu_hsa_metadata");
      if (word.equals_insensitive(".include") && include(statement, source.path)) {
        mark(source.path, number + 1);
        continue;
      }
      statements.push_back(std::move(statement));
    }
    if (in_comment) statements[last_comment].unclosed = "comment";
    open_.pop_back();
  }

  std::vector<Statement> statements;

 private:
  void mark(const std::string& path, u32 line) {
    statements.push_back({.operands = fmt::format("# {} {}", line, string_literal(path))});
  }

  /// The assembler would give an included file's line numbers to the including file. A file that is not found
  /// is left to the assembler, because a condition may skip it.
  bool include(const Statement& statement, const fs::path& includer) {
    std::vector<fs::path> folders{includer.parent_path(), ""};
    llvm::append_range(folders, folders_);
    for (const fs::path& folder : folders) {
      const fs::path path = (folder / StringRef(statement.operands).trim(" \t\"").str()).lexically_normal();
      if (std::error_code absent; !fs::is_regular_file(path, absent)) continue;
      statements.push_back({.labels = statement.labels, .place = statement.place});
      if (!llvm::is_contained(open_, path)) read(read_source(path));
      return true;
    }
    return false;
  }

  const std::vector<std::string>& folders_;
  std::vector<fs::path> open_;
  size_t lines_ = 0;
};

llvm::StringSet<> own_names(const std::vector<Statement>& statements) {
  llvm::StringSet<> names;
  for (const Statement& statement : statements) {
    names.insert(statement.labels.begin(), statement.labels.end());
    const std::string word = StringRef(statement.word).lower();
    if (is_assignment(statement)) names.insert(statement.word);
    if (!llvm::is_contained({".set", ".equ", ".equiv", ".macro", ".irp", ".irpc"}, word)) continue;
    llvm::SmallVector<StringRef> parts;
    llvm::SplitString(statement.operands, parts, " \t,=:");
    if (word != ".macro") parts.truncate(std::min<size_t>(parts.size(), 1));
    names.insert(parts.begin(), parts.end());
  }
  return names;
}

/// Values such as `HW_REG_MODE` and `BYTE_0` must stay in capitals, so only what is known is changed.
bool is_register_or_modifier(StringRef lower, StringRef after) {
  const StringRef stem = lower.rtrim("0123456789");
  if (llvm::is_contained({"v", "s", "a", "acc", "ttmp"}, stem))
    return stem != lower || after.starts_with("[");
  if (after.starts_with(":") || after.starts_with("(") || lower.starts_with("row_")) return true;
  static const llvm::StringSet<> words{"vcc",
                                       "vcc_lo",
                                       "vcc_hi",
                                       "exec",
                                       "exec_lo",
                                       "exec_hi",
                                       "m0",
                                       "scc",
                                       "vccz",
                                       "execz",
                                       "off",
                                       "null",
                                       "glc",
                                       "slc",
                                       "dlc",
                                       "sc0",
                                       "sc1",
                                       "nt",
                                       "tfe",
                                       "lds",
                                       "gds",
                                       "offen",
                                       "idxen",
                                       "addr64",
                                       "clamp",
                                       "unorm",
                                       "da",
                                       "r128",
                                       "a16",
                                       "d16",
                                       "lwe",
                                       "high",
                                       "flat_scratch",
                                       "flat_scratch_lo",
                                       "flat_scratch_hi"};
  return words.contains(lower);
}

void fold_case(Statement& statement, const llvm::StringSet<>& names) {
  if (!names.contains(statement.word)) statement.word = StringRef(statement.word).lower();
  if (statement.word.empty() || statement.word[0] == '.' || is_assignment(statement)) return;
  std::string& text = statement.operands;
  for (size_t at = 0; at < text.size(); ++at) {
    const StringRef name = StringRef(text).substr(at).take_while(is_name_letter);
    const std::string lower = name.lower();
    const StringRef after = StringRef(text).substr(at + name.size());
    const bool is_dual = StringRef(lower).starts_with("v_dual_");
    if (!names.contains(name) && (is_dual || is_register_or_modifier(lower, after)))
      text.replace(at, lower.size(), lower);
    at += name.size();
  }
}

}  // namespace

std::vector<Statement> read_assembly(const Source& source, const std::vector<std::string>& include_folders) {
  Reader reader(include_folders);
  reader.read(source);
  const llvm::StringSet<> names = own_names(reader.statements);
  for (Statement& statement : reader.statements) fold_case(statement, names);
  return std::move(reader.statements);
}

std::optional<LineMarker> read_line_marker(std::string_view line) {
  StringRef rest = line;
  u32 number = 0;
  if (!rest.consume_front("# ") || rest.consumeInteger(10, number) || !rest.starts_with(" \""))
    return std::nullopt;
  return LineMarker{number, rest.slice(1, rest.rfind('"') + 1).str()};
}

bool is_assignment(const Statement& statement) {
  return StringRef(statement.operands).ltrim().starts_with("=");
}

int macro_depth_change(const Statement& statement) {
  return (statement.word == ".macro") - (statement.word == ".endm" || statement.word == ".endmacro");
}

std::string print_statement(const Statement& statement) {
  std::string text;
  for (const std::string& label : statement.labels) text += label + ": ";
  return text + statement.word + statement.operands + '\n';
}

bool is_code_after(const Statement& statement, bool was_code) {
  const StringRef word = statement.word;
  if (!llvm::is_contained({".text", ".data", ".rodata", ".bss", ".section"}, word)) return was_code;
  return word == ".text" || StringRef(statement.operands).contains(".text");
}

}  // namespace wavegrind::toolchain
