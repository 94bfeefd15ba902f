#include <fmt/core.h>
#include <llvm/Object/ObjectFile.h>

#include "toolchain/amd_target.h"
#include "toolchain/bitcode.h"
#include "toolchain/gpu_cxx.h"

namespace wavegrind::toolchain {
namespace {

// The device libraries define a printf that prints nothing. Under this name, a call stays undefined instead.
constexpr std::string_view renamed_printf = "__wavegrind_printf";

std::vector<std::string> undefined_symbols(const std::string& bytes) {
  std::vector<std::string> names;
  const auto object = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile({bytes, ""}));
  if (!object) return names;
  for (const llvm::object::SymbolRef& symbol : (*object)->symbols()) {
    const u32 flags = llvm::expectedToOptional(symbol.getFlags()).value_or(0);
    if ((flags & llvm::object::SymbolRef::SF_Undefined) == 0) continue;
    names.emplace_back(llvm::expectedToOptional(symbol.getName()).value_or(""));
  }
  return names;
}

void include_header(ClangJob& job, std::string_view name) {
  job.arguments.insert(job.arguments.begin(), {"-include", job.add_builtin(name, gpu_header(name))});
}

ClangJob source_job(const AmdTarget& target, const Source& source) {
  ClangJob job = target.job("cl", source, {"-cl-std=CL1.2", "-cl-kernel-arg-info"});
  include_header(job, "opencl_runtime.h");
  if (target.gfx().has_images()) job.arguments.insert(job.arguments.begin(), "-D__IMAGE_SUPPORT__=1");
  // Without instructions for them, clang 19 never finishes compiling these. An undeclared name stops it.
  if (target.gfx().major < 8) {
    job.arguments.insert(job.arguments.begin(), {"-Dread_imageh=read_imageh_needs_gfx8_or_newer",
                                                 "-Dwrite_imageh=write_imageh_needs_gfx8_or_newer"});
  }
  return job;
}

ClangJob bitcode_job(const AmdTarget& target, std::span<const std::string> modules, const std::string& name) {
  ClangJob job = target.job("ir", {name});
  add_modules(job, modules);
  return job;
}

void link_builtins(const AmdTarget& target, ClangJob& job) {
  // The fixes cost a run of clang, which a text that names none of them and includes nothing is spared.
  const llvm::StringRef text = job.source.text;
  if (text.contains("abs_diff") || text.contains("a_half") || text.contains("include")) {
    target.link_replacements(job, "library_fixes.h");
  }
  target.link_libraries(job, {"opencl"});
}

CodeObject finish_bitcode(const AmdTarget& target, ClangJob job) {
  link_builtins(target, job);
  target.link_constants(job);
  return target.generate_code(std::move(job));
}

/// The optimiser turns printf into buffer writes only while no library defines it. Optimising twice changes
/// the code, so only programs that print take this way.
CodeObject build_with_printf(const AmdTarget& target, ClangJob job) {
  job.arguments.insert(job.arguments.end(), {"-c", "-emit-llvm"});
  const Output lowered = run_clang(job);
  ClangJob rest = bitcode_job(target, {&lowered.bytes, 1}, job.source.path);
  target.link_replacements(rest, "printf_allocator.h");
  CodeObject object = finish_bitcode(target, std::move(rest));
  object.log.insert(0, lowered.log);
  return object;
}

CodeObject build_in_one_step(const AmdTarget& target, ClangJob job) {
  const std::string prelude =
      fmt::format("#pragma clang system_header\n#pragma redefine_extname printf {}\n{}", renamed_printf,
                  target.library_constants());
  job.arguments.insert(job.arguments.begin(), {"-include", job.add_builtin("constants.h", prelude)});
  link_builtins(target, job);
  return target.generate_code(std::move(job));
}

}  // namespace

CodeObject compile_opencl(const Source& source, const std::string& target, const Options& options) {
  const AmdTarget amd(target, options);
  ClangJob job = source_job(amd, source);
  CodeObject object = build_in_one_step(amd, job);
  const std::vector<std::string> missing = undefined_symbols(object.bytes);
  if (missing.empty()) return object;
  const bool prints = llvm::is_contained(missing, renamed_printf);
  // In C99 a plain `inline` function has no body of its own, but kernels are written as if it had.
  if (missing.size() > (prints ? 1 : 0)) job.arguments.emplace_back("-fgnu89-inline");
  if (!prints) return build_in_one_step(amd, std::move(job));
  include_header(job, "opencl_printf.h");
  CodeObject printing = build_with_printf(amd, std::move(job));
  printing.log = std::move(object.log);  // Only the first build could check the formats.
  return printing;
}

Output compile_bitcode(const Source& source, std::span<const Source> headers, const std::string& target,
                       const Options& options) {
  ClangJob job = source_job(AmdTarget(target, options), source);
  add_headers(job, headers);
  if (source.text.contains("printf")) include_header(job, "opencl_printf.h");
  return emit_unoptimised(std::move(job));
}

Output merge_bitcode(std::span<const std::string> modules, const std::string& target,
                     const Options& options) {
  return emit_unoptimised(bitcode_job(AmdTarget(target, options), modules, "the library"));
}

CodeObject link_bitcode(std::span<const std::string> modules, const std::string& target,
                        const Options& options) {
  const AmdTarget amd(target, options);
  ClangJob job = bitcode_job(amd, modules, "the program");
  // Bitcode keeps the names of its functions as plain text.
  const bool prints = llvm::any_of(modules, [](llvm::StringRef module) { return module.contains("printf"); });
  return prints ? build_with_printf(amd, std::move(job)) : finish_bitcode(amd, std::move(job));
}

}  // namespace wavegrind::toolchain
