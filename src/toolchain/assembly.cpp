#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <filesystem>

#include "toolchain/amd_target.h"
#include "toolchain/assembly_lines.h"
#include "toolchain/assembly_text.h"
#include "toolchain/kernel_code.h"
#include "toolchain/newer_syntax.h"

namespace wavegrind::toolchain {
namespace {

using llvm::StringRef;
using Statements = std::vector<Statement>;

constexpr const char* first_instruction = ".Lwavegrind_start";
// After a bad operand, LLVM 19 seeks the line's end for ever if a string or a comment runs to the text's end.
// This comment closes either, even where LLVM sees one and `read_assembly` does not.
constexpr const char* last_line = "; \" */\n";

const Statement* find(const Statements& statements, StringRef word) {
  const auto found =
      llvm::find_if(statements, [&](const Statement& statement) { return statement.word == word; });
  return found != statements.end() ? &*found : nullptr;
}

bool mentions(const Statements& statements, StringRef text) {
  return llvm::any_of(statements,
                      [&](const Statement& one) { return StringRef(one.operands).contains(text); });
}

/// Such as `gfx90a:xnack+`.
std::optional<std::string> target_id(const Statements& statements) {
  if (const Statement* directive = find(statements, ".amdgcn_target")) {
    const std::string id = StringRef(directive->operands).trim(" \t\"").lower();
    return id.substr(std::min(id.find("gfx"), id.size()));
  }
  const Statement* directive = find(statements, ".hsa_code_object_isa");
  llvm::SmallVector<StringRef> parts;
  if (directive != nullptr) llvm::SplitString(directive->operands, parts, " \t,");
  u32 step = 0;
  if (parts.size() < 3 || !llvm::to_integer(parts[2], step)) return std::nullopt;
  return fmt::format("gfx{}{}{:x}", parts[0].str(), parts[1].str(), step);
}

std::string without_features(const std::string& id) { return id.substr(0, id.find_first_of(":+")); }

u32 wave_size_of(const Statements& statements, const AmdTarget& target) {
  if (!target.gfx().has_wave32()) return 64;
  for (const char* word : {".amdhsa_wavefront_size32", "enable_wavefront_size32"}) {
    if (const Statement* field = find(statements, word)) return field->operands.ends_with('0') ? 64 : 32;
  }
  const bool has_wide_masks = mentions(statements, "vcc") || mentions(statements, "exec");
  const bool has_narrow_masks = mentions(statements, "vcc_lo") || mentions(statements, "exec_lo");
  return has_wide_masks && !has_narrow_masks ? 64 : target.wave_size();
}

void refuse_unclosed(const Statements& statements) {
  for (const Statement& statement : statements) {
    if (!statement.unclosed.empty())
      throw InputError(fmt::format("{}: the {} is not closed", statement.place, statement.unclosed));
  }
}

void erase(Statement& statement) {
  statement.word.clear();
  statement.operands.clear();
}

/// Erases the block that starts at `at`, and leaves `at` on its last line.
void read_kernel_code(Statements::iterator& at, Statements::iterator end, KernelCode& code) {
  const std::string place = at->place;
  for (erase(*at++); at != end; erase(*at++)) {
    if (at->word == ".end_amd_kernel_code_t") return erase(*at);
    if (at->word.empty()) continue;
    StringRef value = StringRef(at->operands).ltrim();
    if (!value.consume_front("=") || !code.set(StringRef(at->word).lower(), value.str())) {
      throw InputError(fmt::format("{}: '{}{}' does not set a field of .amd_kernel_code_t", at->place,
                                   at->word, at->operands));
    }
    if (StringRef(at->word).starts_with_insensitive("enable_sgpr_grid_workgroup_count") &&
        value.trim() != "0") {
      throw InputError(fmt::format("{}: no runtime supports {}", at->place, at->word));
    }
  }
  throw InputError(place + ": .amd_kernel_code_t has no .end_amd_kernel_code_t");
}

/// These change nothing in a simulation, and newer compilers write them in ways that an older assembler
/// refuses.
bool is_needless(StringRef word) {
  return word.starts_with(".cfi_") || word == ".amdgcn_target" || word == ".amdhsa_inst_pref_size";
}

/// Replaces the directives of code object version 2, and returns the descriptors of their kernels.
std::string modernise(Statements& statements, const KernelCode& defaults) {
  std::string descriptors;
  std::string label;
  for (auto at = statements.begin(); at != statements.end(); ++at) {
    if (!at->labels.empty() && (!at->labels.back().starts_with(".L") || label.empty()))
      label = at->labels.back();
    const StringRef word = at->word;
    if (word == ".amd_kernel_code_t") {
      if (label.empty()) throw InputError(at->place + ": .amd_kernel_code_t must follow the kernel's label");
      KernelCode code = defaults;
      read_kernel_code(at, statements.end(), code);
      descriptors += code.print(label, label);
    } else if (word == ".amd_amdgpu_hsa_metadata") {
      for (erase(*at); at + 1 != statements.end() && at[1].word.empty();) erase(*++at);
    } else if (word == ".amdgpu_hsa_kernel") {
      at->word = ".globl";
    } else if (word == ".hsatext" || word.starts_with(".hsadata_") || word.starts_with(".hsarodata_")) {
      at->word = word == ".hsatext" ? ".text" : ".data";
    } else if (word.starts_with(".hsa_code_object_") || word.starts_with(".amdgpu_hsa_") ||
               is_needless(word) || word == ".amd_amdgpu_isa" || word == ".end_amd_amdgpu_hsa_metadata") {
      erase(*at);
    }
  }
  return descriptors;
}

/// The global labels of the code, or else a label before the first instruction.
std::vector<std::string> bare_kernels(const Statements& statements) {
  llvm::StringSet<> globals;
  for (const Statement& statement : statements) {
    if (statement.word != ".globl" && statement.word != ".global") continue;
    for (const StringRef name : llvm::split(statement.operands, ',')) globals.insert(name.trim());
  }
  std::vector<std::string> kernels;
  std::vector<std::string> leading;
  bool in_code = true;
  bool started = false;
  int macro_depth = 0;
  for (const Statement& statement : statements) {
    const StringRef word = statement.word;
    macro_depth += macro_depth_change(statement);
    if (macro_depth > 0) continue;
    for (const std::string& label : statement.labels) {
      if (in_code && globals.contains(label)) kernels.push_back(label);
      if (in_code && !started && llvm::isAlpha(StringRef(label).ltrim('_').str()[0]))
        leading.push_back(label);
    }
    in_code = is_code_after(statement, in_code);
    started |= !word.empty() && word[0] != '.' && !is_assignment(statement);
  }
  if (kernels.empty() && !leading.empty()) kernels.push_back(leading[0]);
  return kernels;
}

std::string bare_descriptors(const Statements& statements, const KernelCode& code, const std::string& path) {
  std::string descriptors;
  for (const std::string& label : bare_kernels(statements)) descriptors += code.print(label, label);
  if (!descriptors.empty()) return descriptors;
  if (llvm::none_of(statements,
                    [](const Statement& one) { return !one.word.empty() && one.word[0] != '.'; })) {
    throw InputError(path + " holds no instructions");
  }
  std::string name = std::filesystem::path(path).stem();
  std::ranges::replace_if(name, [](char letter) { return !llvm::isAlnum(letter); }, '_');
  return code.print(name, first_instruction);
}

/// By convention only `.S` files go through the C preprocessor, but names lose their case too easily.
bool needs_preprocessor(StringRef text) {
  return llvm::any_of(llvm::split(text, '\n'), [](StringRef line) {
    return llvm::any_of(std::array{"#define ", "#include \"", "#include <", "#endif"},
                        [&](const char* start) { return line.ltrim().starts_with(start); });
  });
}

std::vector<std::string> values_of(const std::vector<std::string>& arguments, std::string_view option) {
  std::vector<std::string> values;
  for (const std::string& word : arguments) {
    if (word.starts_with(option)) values.push_back(word.substr(option.size()));
  }
  return values;
}

std::vector<std::string> feature_arguments(StringRef id, const Gfx& gfx, u32 wave_size) {
  std::vector<std::string> arguments;
  for (const StringRef feature : llvm::drop_begin(llvm::split(id, ':'))) {
    arguments.insert(arguments.end(),
                     {"-target-feature", (feature.take_back() + feature.drop_back(!feature.empty())).str()});
  }
  if (gfx.has_wave32())
    arguments.insert(arguments.end(), {"-target-feature", fmt::format("+wavefrontsize{}", wave_size)});
  return arguments;
}

}  // namespace

std::optional<std::string> assembly_target(std::string_view text, const std::string& path) {
  const std::optional<std::string> id = target_id(read_assembly({path, std::string(text)}, {}));
  return id ? std::optional(without_features(*id)) : std::nullopt;
}

CodeObject assemble(const Source& source, const std::string& target, const Options& options) {
  const std::vector<std::string> user = user_arguments(options);
  Source input = source;
  const bool preprocess = needs_preprocessor(source.text);
  if (preprocess) {
    ClangJob job{options.compiler, user, "assembler-with-cpp", source};
    job.arguments.insert(job.arguments.end(), {"-E", "-target", "amdgcn-amd-amdhsa", "-nogpulib"});
    input.text = run_clang(job).bytes;
  }
  Statements statements = read_assembly(input, values_of(user, "-I"));
  refuse_unclosed(statements);
  const std::string id = target_id(statements).value_or(target);
  const AmdTarget amd(without_features(id), options);
  const u32 wave_size = wave_size_of(statements, amd);

  std::string descriptors = modernise(statements, KernelCode(amd.gfx(), wave_size));
  if (descriptors.empty() && find(statements, ".amdhsa_kernel") == nullptr) {
    descriptors = bare_descriptors(statements, KernelCode::bare(amd.gfx(), wave_size), source.path);
  }
  substitute_twins(statements, amd.gfx());
  std::string symbols;
  for (const std::string& define : preprocess ? std::vector<std::string>{} : values_of(user, "-D")) {
    const auto [name, value] = StringRef(define).split('=');
    symbols += fmt::format(".set {}, {}\n", name.str(), value.empty() ? "1" : value.str());
  }
  input.text = fmt::format("{}.text\n{}:\n{}{}{}", symbols, first_instruction, print_with_lines(statements),
                           descriptors, last_line);
  input.on_disk = false;
  CodeObject object = amd.run_assembler(input, feature_arguments(id, amd.gfx(), wave_size));
  flip_twins(object.bytes);
  return object;
}

}  // namespace wavegrind::toolchain
