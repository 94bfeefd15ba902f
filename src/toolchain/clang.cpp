#include "toolchain/clang.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/YAMLParser.h>

#include "support/files.h"
#include "support/interruption.h"
#include "toolchain/dependencies.h"
#include "toolchain/hints.h"
#include "toolchain/process.h"

namespace wavegrind::toolchain {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using Words = std::vector<std::string>;

constexpr u64 max_result_bytes = u64{2} << 30;

CacheKey key_of(const ClangJob& job, const std::string& compiler) {
  CacheKey key;
  key.add_installed(compiler).add(job.language).add(job.source.on_disk ? "file" : "text");
  key.add(job.source.path).add(job.source.text);
  for (const std::string& word : job.arguments) key.add(word);
  for (const Source& file : job.files) key.add(file.path).add(file.text);
  for (const std::string& library : job.libraries) key.add_installed(library);
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"}) {
    const char* value = std::getenv(name);
    key.add(value != nullptr ? value : "");
  }
  return key;
}

/// Clang's virtual file system shows each file at its own path, while its bytes lie in `folder`.
std::string write_overlay(const std::vector<const Source*>& files, const TemporaryFolder& folder) {
  std::string overlay = R"({"version": 0, "use-external-names": false, "roots": [)";
  for (const auto& [index, file] : llvm::enumerate(files)) {
    llvm::SmallString<128> path(file->path);
    static_cast<void>(llvm::sys::fs::make_absolute(path).value());
    llvm::sys::path::remove_dots(path, true);
    overlay += fmt::format(R"({}{{"type": "file", "name": "{}", "external-contents": "{}"}})",
                           index ? "," : "", llvm::yaml::escape(path, false),
                           llvm::yaml::escape(folder.write(std::to_string(index), file->text), false));
  }
  return folder.write("overlay", overlay + "]}");
}

bool is_preprocessed(const ClangJob& job) { return job.language != "ir" && job.language != "assembler"; }

/// A text with no file arrives on standard input, so that its includes are sought in the working folder.
std::string piped_text(const ClangJob& job) {
  if (!is_preprocessed(job)) return job.source.text;
  return fmt::format("#line 1 {}\n{}", string_literal(job.source.path), job.source.text);
}

ProcessResult invoke(const ClangJob& job, const std::string& compiler, const TemporaryFolder& folder) {
  Words command{compiler};
  if (job.language == "assembler") command.emplace_back("-cc1as");
  llvm::append_range(command, job.arguments);
  command.insert(command.end(), {"-fdebug-compilation-dir=.", "-o", folder.path("result")});
  if (job.language == "assembler") {
    command.emplace_back("-");
    return run_process(command, folder.write("input", job.source.text));
  }

  std::vector<const Source*> files;
  llvm::append_range(files, llvm::make_pointer_range(job.files));
  if (job.source.on_disk && read_source(job.source.path).text != job.source.text)
    files.push_back(&job.source);
  if (!files.empty()) {
    command.insert(command.end(), {"-Xclang", "-ivfsoverlay", "-Xclang", write_overlay(files, folder)});
  }
  if (is_preprocessed(job))
    command.insert(command.end(), {"-MD", "-MT", "result", "-MF", folder.path("rule")});
  command.insert(command.end(), {"-fno-crash-diagnostics", "-fno-color-diagnostics", "-Qunused-arguments",
                                 "-x", job.language});
  if (!job.source.on_disk) {
    command.emplace_back("-");
    return run_process(command, folder.write("input", piped_text(job)));
  }
  const bool reads_as_option = job.source.path.starts_with('-') || job.source.path.starts_with('@');
  command.push_back((reads_as_option ? "./" : "") + job.source.path);
  return run_process(command);
}

[[noreturn]] void fail(const ClangJob& job, const std::string& compiler, const ProcessResult& result) {
  const StringRef messages = StringRef(result.output).rtrim();
  if (messages.contains("PLEASE submit a bug report") || result.status.value_or(0) > 128 ||
      messages.empty()) {
    throw InputError(fmt::format(
        "{} stopped on {}: it may lack memory or disk space, the target may lack a builtin, or another "
        "--compiler may do better\n{}",
        compiler, job.source.path, messages.split("PLEASE").first.rtrim().str()));
  }
  const StringRef first = messages.split('\n').first;
  for (const char* complaint :
       {"error: unknown argument", "error: invalid value", "error: unsupported option",
        "error: unsupported argument", "error: invalid argument '-", "error: invalid integral value",
        "Unknown command line argument"}) {
    if (first.contains(complaint) && !first.starts_with(job.source.path + ":"))
      throw OptionError(messages.str());
  }
  throw InputError(fmt::format("{} does not compile:\n{}{}", job.source.path, messages.str(),
                               hints_for(messages, job.language)));
}

}  // namespace

std::string ClangJob::add_builtin(std::string_view name, std::string_view text) {
  files.push_back({fmt::format("{}/{}", builtin_folder, name), std::string(text)});
  return files.back().path;
}

void ClangJob::link_library(const std::string& path) {
  arguments.insert(arguments.end(), {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", path});
  libraries.push_back(path);
}

Output run_clang(const ClangJob& job) {
  const std::string compiler = find_compiler(job.compiler);
  const CacheKey key = key_of(job, compiler);
  if (std::optional<Output> cached = find_cached(key)) return *std::move(cached);

  const PendingCleanup cleanup;
  const TemporaryFolder folder;
  const fs::file_time_type start = fs::file_time_type::clock::now();
  ProcessResult result = invoke(job, compiler, folder);
  if (result.status.value_or(0) != 0 || !fs::exists(folder.path("result"))) fail(job, compiler, result);

  Output output{read_file(folder.path("result"), max_result_bytes), std::move(result.output)};
  const bool has_rule = fs::exists(folder.path("rule"));
  const std::string rule = has_rule ? read_file(folder.path("rule"), max_result_bytes) : "";
  if (const auto dependencies = dependencies_of(job, rule, start);
      dependencies && has_rule == is_preprocessed(job)) {
    store_cached(key, output, *dependencies);
  }
  return output;
}

std::optional<Output> earlier_output(const ClangJob& job) {
  return find_cached(key_of(job, find_compiler(job.compiler)));
}

std::string find_compiler(const std::string& name) {
  const char* variable = std::getenv("WAVEGRIND_COMPILER");
  const std::string chosen = name.empty() && variable != nullptr ? variable : name;
  if (const auto path = find_program(chosen.empty() ? "clang-19" : chosen)) return *path;
  if (!chosen.empty()) throw InputError(fmt::format("cannot find the compiler '{}'", chosen));
  if (const auto path = find_program("/usr/bin/clang-19")) return *path;
  if (const auto path = find_program("clang")) return *path;
  throw InputError("cannot find clang: install the package clang-19, or name one with --compiler");
}

std::string optimisation_level(std::span<const std::string> arguments) {
  for (const std::string& word : llvm::reverse(arguments)) {
    if (word.starts_with("-O")) return word;
  }
  return "-O0";
}

std::string string_literal(std::string_view path) {
  std::string text = "\"";
  for (const unsigned char letter : path) {
    const bool plain = letter >= ' ' && letter != '"' && letter != '\\';
    text += plain ? std::string(1, letter) : fmt::format("\\{:03o}", letter);
  }
  return text + '"';
}

}  // namespace wavegrind::toolchain
