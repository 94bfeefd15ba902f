#include "toolchain/amd_target.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <filesystem>
#include "toolchain/gpu_cxx.h"

namespace wavegrind::toolchain {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr const char* triple = "amdgcn-amd-amdhsa";

/// The back end drops a function that the target cannot run, with its callers' code, and still succeeds.
void refuse_removed_functions(const std::string& log, const std::string& path, const std::string& target) {
  const auto [before, removal] = StringRef(log).split("removing function '");
  if (removal.empty()) return;
  const auto [function, reason] = removal.split("': ");
  if (reason.contains("image-insts"))
    throw InputError(fmt::format("{} uses images, and {} has no image instructions", path, target));
  // The library's inner functions have no names.
  const std::string name = function.empty() ? "" : ": " + function.str();
  throw InputError(fmt::format("{} uses a builtin that {} lacks{} ({})", path, target, name,
                               reason.split(" [-R").first.split('\n').first.str()));
}

std::string distinct_instructions(StringRef listing) {
  llvm::StringSet<> seen;
  std::string kept;
  for (const StringRef line : llvm::split(listing, '\n')) {
    if (line.contains("; encoding: [") && seen.insert(line).second) kept += line.trim().str() + '\n';
  }
  return kept;
}

}  // namespace

AmdTarget::AmdTarget(const std::string& name, const Options& options)
    : name_(name), gfx_(name), options_(options), user_arguments_(user_arguments(options)) {}

bool AmdTarget::asks_for(std::initializer_list<std::string_view> flags) const {
  return llvm::any_of(flags,
                      [&](std::string_view flag) { return llvm::is_contained(user_arguments_, flag); });
}

u32 AmdTarget::wave_size() const {
  if (!gfx_.has_wave32()) return 64;
  for (const std::string& word : llvm::reverse(user_arguments_)) {
    if (word == "-mwavefrontsize64") return 64;
    if (word == "-mno-wavefrontsize64") break;
  }
  return 32;
}

ClangJob AmdTarget::job(const std::string& language, Source source, std::vector<std::string> defaults) const {
  ClangJob job{options_.compiler, std::move(defaults), language, std::move(source)};
  if (language == "hip") {
    job.arguments.insert(job.arguments.end(),
                         {"--cuda-device-only", "--no-gpu-bundle-output", "--offload-arch=" + name_});
  } else {
    job.arguments.insert(job.arguments.end(), {"-target", triple, "-mcpu=" + name_});
  }
  job.arguments.insert(job.arguments.end(),
                       {"-mcode-object-version=5", "-O3", "-nogpulib", "-gline-tables-only"});
  llvm::append_range(job.arguments, user_arguments_);
  return job;
}

std::string AmdTarget::library_constants() const {
  const bool fast = asks_for({"-cl-fast-relaxed-math", "-ffast-math"});
  const bool is_wave64 = wave_size() == 64;
  return fmt::format(
      "constant int __oclc_ISA_version = {};\n"
      "constant unsigned __oclc_wavefrontsize_log2 = {};\n"
      "constant bool __oclc_wavefrontsize64 = {}, __oclc_daz_opt = {}, __oclc_finite_only_opt = {},\n"
      "              __oclc_unsafe_math_opt = {}, __oclc_correctly_rounded_sqrt32 = {};\n",
      gfx_.major * 1000 + gfx_.minor * 100 + gfx_.step, is_wave64 ? 6 : 5, is_wave64,
      gfx_.major < 9 || asks_for({"-cl-denorms-are-zero", "-fgpu-flush-denormals-to-zero"}),
      fast || asks_for({"-cl-finite-math-only", "-ffinite-math-only"}),
      fast || asks_for({"-cl-unsafe-math-optimizations", "-funsafe-math-optimizations"}),
      asks_for({"-cl-fp32-correctly-rounded-divide-sqrt", "-fhip-fp32-correctly-rounded-divide-sqrt"}));
}

std::string AmdTarget::library_folder() const {
  const char* variable = std::getenv("WAVEGRIND_DEVICE_LIBS");
  const std::string chosen =
      options_.device_libraries.empty() && variable != nullptr ? variable : options_.device_libraries;
  std::vector<fs::path> folders{chosen, fs::path(chosen) / "amdgcn/bitcode"};
  if (chosen.empty()) folders = {"/usr/lib/x86_64-linux-gnu/amdgcn/bitcode", "/opt/rocm/amdgcn/bitcode"};
  for (const fs::path& folder : folders) {
    std::error_code absent;
    if (fs::exists(folder / "ocml.bc", absent)) return folder;
  }
  if (!chosen.empty())
    throw InputError(fmt::format("{} holds no device libraries: ocml.bc is missing", chosen));
  throw InputError(
      "cannot find the ROCm device libraries: install the package rocm-device-libs, or name their folder "
      "with --device-libs");
}

void AmdTarget::link_libraries(ClangJob& job, std::initializer_list<const char*> language_libraries) const {
  const std::string folder = library_folder();
  for (const char* name : language_libraries) job.link_library(fmt::format("{}/{}.bc", folder, name));
  job.link_library(folder + "/ocml.bc");
  job.link_library(folder + "/ockl.bc");
}

void AmdTarget::link_source(ClangJob& job, const Source& source) const {
  const Output library = run_clang({options_.compiler,
                                    {"-target", triple, "-nogpulib", "-cl-no-stdinc", "-Xclang",
                                     "-mcode-object-version=none", "-c", "-emit-llvm"},
                                    "cl",
                                    source});
  job.link_library(job.add_builtin(source.path + ".bc", library.bytes));
}

void AmdTarget::link_constants(ClangJob& job) const { link_source(job, {"constants", library_constants()}); }

void AmdTarget::link_replacements(ClangJob& job, std::string_view name) const {
  link_source(job, {std::string(name), std::string(gpu_header(name))});
}

CodeObject AmdTarget::generate_code(ClangJob job) const {
  const std::string level = optimisation_level(job.arguments);
  job.arguments.insert(job.arguments.end(),
                       {"-mllvm", "-amdgpu-internalize-symbols", gfx_.has_disassembler() ? "-c" : "-S"});
  // Unoptimised code keeps the libraries' branches for other targets, which are rightly removed.
  if (level != "-O0") job.arguments.emplace_back("-Rpass=amdgpu-remove-incompatible-functions");
  Output output = run_clang(job);
  refuse_removed_functions(output.log, job.source.path, name_);

  CodeObject object{std::move(output.bytes)};
  if (!gfx_.has_disassembler()) object = run_assembler({job.source.path, std::move(object.bytes)}, {});
  object.log = std::move(output.log);
  object.optimisation = level;
  object.device_libraries = library_folder();
  return object;
}

CodeObject AmdTarget::run_assembler(const Source& source, const std::vector<std::string>& arguments) const {
  const auto run = [&](std::initializer_list<std::string> output_kind) {
    ClangJob job{options_.compiler,
                 {"-triple", triple, "-target-cpu", name_, "-dwarf-version=5"},
                 "assembler",
                 source};
    llvm::append_range(job.arguments, arguments);
    llvm::append_range(job.arguments, output_kind);
    return run_clang(job);
  };
  Output output = run({"-filetype", "obj", "-debug-info-kind=constructor"});
  CodeObject object{std::move(output.bytes), std::move(output.log)};
  if (!gfx_.has_disassembler()) {
    object.listing = distinct_instructions(run({"-filetype", "asm", "-show-encoding"}).bytes);
  }
  return object;
}

}  // namespace wavegrind::toolchain
