#include "toolchain/ptx/ptx.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>

#include <filesystem>
#include <future>

#include "toolchain/bitcode.h"
#include "toolchain/gpu_cxx.h"
#include "toolchain/ptx/notes.h"

namespace wavegrind {
/// The files of toolchain/ptx/library.
std::span<const EmbeddedFile> ptx_library();
}  // namespace wavegrind

namespace wavegrind::toolchain::ptx {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

constexpr const char* opencl_triple = "nvptx64-nvidia-nvcl";

/// Today's compilers write today's PTX, for an older device too. Clang 19 knows nothing after sm_90.
std::string architecture_for(const std::string& target) {
  const u32 number = architecture_number(target);
  return number < 70 ? "sm_80" : number > 90 ? "sm_90" : target;
}

std::string find_libclc(const Options& options) {
  constexpr const char* name = "nvptx64--nvidiacl.bc";
  const char* variable = std::getenv("WAVEGRIND_DEVICE_LIBS");
  for (const std::filesystem::path folder :
       {options.device_libraries.c_str(), variable != nullptr ? variable : "", "/usr/lib/clc",
        "/usr/share/clc"}) {
    std::error_code absent;
    if (!folder.empty() && std::filesystem::exists(folder / name, absent)) return folder / name;
  }
  throw InputError(fmt::format(
      "cannot find {}: install the package libclc-19, or name its folder with --device-libs", name));
}

ClangJob job_with(const Options& options, std::string language, Source source, Words arguments) {
  arguments.insert(arguments.end(), {"-O3", "-gline-directives-only", "-fno-dwarf-directory-asm",
                                     "-Wno-linker-warnings", "-Wno-unknown-cuda-version"});
  llvm::append_range(arguments, user_arguments(options));
  // Clang heeds this option only for AMD.
  if (llvm::is_contained(arguments, "-cl-denorms-are-zero"))
    arguments.insert(arguments.end(), {"-Xclang", "-fdenormal-fp-math-f32=preserve-sign"});
  return {options.compiler, std::move(arguments), std::move(language), std::move(source)};
}

Words opencl_arguments(const std::string& target) {
  const char* extensions =
      "-cl-ext=+cl_khr_fp16,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_khr_subgroups,"
      "+cl_khr_3d_image_writes";
  return {"-target", opencl_triple, "-march=" + architecture_for(target), "-nogpulib", "-Xclang", extensions};
}

std::string_view library_file(std::string_view name) {
  return std::ranges::find(ptx_library(), name, &EmbeddedFile::name)->text;
}

ClangJob opencl_job(const Source& source, const std::string& target, const Options& options) {
  ClangJob job = job_with(options, "cl", source, opencl_arguments(target));
  job.arguments.insert(job.arguments.begin(), {"-cl-std=CL1.2", "-cl-kernel-arg-info", "-include",
                                               job.add_builtin("runtime.h", library_file("runtime.h"))});
  return job;
}

ClangJob bitcode_job(std::span<const std::string> modules, const std::string& name, const std::string& target,
                     const Options& options) {
  ClangJob job = job_with(options, "ir", {name}, opencl_arguments(target));
  add_modules(job, modules);
  return job;
}

/// Ours come before libclc, so that their definitions win and may use libclc's.
void link_built_ins(ClangJob& job, const Options& options, bool all) {
  const std::string others =
      "#include <launch.cl>\n#include <missing.cl>\n#include <half.cl>\n#include <images.cl>\n";
  ClangJob ours{options.compiler,
                opencl_arguments("sm_80"),
                "cl",
                {"built-ins", "#include <native.cl>\n#include <corrections.cl>\n" + (all ? others : "")}};
  // With lazy declarations, our first overload of a name would hide the others.
  ours.arguments.insert(ours.arguments.end(),
                        {"-cl-std=CL1.2", "-cl-no-stdinc", "-include", "opencl-c.h", "-O2", "-Xclang",
                         "-target-feature", "-Xclang", "+ptx70", "-isystem", std::string(builtin_folder)});
  for (const EmbeddedFile& file : ptx_library()) ours.add_builtin(file.name, file.text);
  job.link_library(job.add_builtin("built_ins.bc", emit_unoptimised(ours).bytes));
}

/// Those that the driver does not supply.
Words undefined_functions(StringRef text) {
  llvm::StringSet<> defined{"vprintf", "printf", "malloc", "free"};
  llvm::SmallVector<StringRef> declared;
  for (const StringRef line : llvm::split(text, '\n')) {
    if (!line.starts_with(".") || !line.contains(".func ")) continue;
    // Only a definition has its parameters' bracket on the line of its name.
    const auto [name, parameters] = line.rsplit(' ').second.split('(');
    if (line.ends_with("(") || !parameters.empty()) defined.insert(name);
    declared.push_back(name);
  }
  Words names;
  for (const StringRef name : declared)
    if (!defined.contains(name)) names.push_back(llvm::demangle(name));
  return names;
}

/// Clang puts some in the middle of a call, where ptxas refuses them.
std::string without_debug_labels(StringRef text) {
  std::string kept;
  for (const StringRef line : llvm::split(text, '\n'))
    if (!line.starts_with("$L__tmp")) kept += (line + "\n").str();
  return kept;
}

/// libclc alone gives the code that others get from clang, so a file is first built without most of our
/// additions. They are needed for a launch with an offset, which any program of the OpenCL driver may get.
Output emit_text(ClangJob job, const Options& options, bool with_additions) {
  link_built_ins(job, options, with_additions);
  job.link_library(find_libclc(options));
  job.arguments.emplace_back("-S");
  Output output = run_clang(job);
  output.bytes = without_debug_labels(output.bytes);
  if (with_additions) output.bytes += "\n//wavegrind\toffset\n";
  return output;
}

CodeObject generate(ClangJob job, const std::string& target, const Options& options) {
  const bool is_cuda = job.language == "cuda";
  auto ir =
      std::async(std::launch::async, emit_unoptimised, job, is_cuda ? Words{"-S", "-g", "-O0"} : Words{"-S"});
  const bool may_have_offset = !job.source.on_disk || llvm::is_contained(options.defines, offset_macro);
  Output output = emit_text(job, options, !is_cuda && may_have_offset);
  if (!is_cuda && !undefined_functions(output.bytes).empty()) {
    // In C99 a plain `inline` function has no body of its own, but kernels are written as if it had.
    if (job.language == "cl") job.arguments.emplace_back("-fgnu89-inline");
    output = emit_text(job, options, true);
  }
  if (const Words missing = undefined_functions(output.bytes); !missing.empty())
    throw InputError(fmt::format("{} calls what is not defined for {}: {}", job.source.path, target,
                                 fmt::join(missing, ", ")));
  CodeObject object = annotate({job.source.path, output.bytes + source_notes(ir.get().bytes)}, target);
  object.log = std::move(output.log);
  object.optimisation = optimisation_level(job.arguments);
  object.device_libraries = std::filesystem::path(find_libclc(options)).parent_path();
  return object;
}

}  // namespace

bool is_target(std::string_view target) { return architecture_number(target) != 0; }

std::string nearest_target(std::string_view target) {
  const u32 number = architecture_number(target);
  return number < 30 ? "sm_20" : number < 90 ? "sm_80" : "sm_90";
}

CodeObject compile_opencl(const Source& source, const std::string& target, const Options& options) {
  return generate(opencl_job(source, target, options), target, options);
}

CodeObject compile_cuda(const Source& source, const std::string& target, const Options& options) {
  ClangJob job = job_with(options, "cuda", instantiate(source, options.kernel),
                          {"--cuda-device-only", "--cuda-gpu-arch=" + architecture_for(target), "-nocudainc",
                           "-nocudalib", "--cuda-feature=+ptx80", "-std=c++17", "-cuid=0"});
  add_gpu_headers(job, "cuda_prelude.h", "cuda");
  return generate(std::move(job), target, options);
}

Output compile_bitcode(const Source& source, std::span<const Source> headers, const std::string& target,
                       const Options& options) {
  ClangJob job = opencl_job(source, target, options);
  add_headers(job, headers);
  return emit_unoptimised(std::move(job));
}

Output merge_bitcode(std::span<const std::string> modules, const std::string& target,
                     const Options& options) {
  return emit_unoptimised(bitcode_job(modules, "the library", target, options));
}

CodeObject link_bitcode(std::span<const std::string> modules, const std::string& target,
                        const Options& options) {
  return generate(bitcode_job(modules, "the program", target, options), target, options);
}

CodeObject annotate(const Source& source, const std::string& target) {
  if (!target.empty() && !is_target(target))
    throw InputError(
        fmt::format("{} is PTX, which {} cannot run: choose an NVIDIA device", source.path, target));
  const std::string text = source.text.substr(0, source.text.find('\0'));
  return {text + assembler_notes(text, target) + '\0'};
}

}  // namespace wavegrind::toolchain::ptx
