#include "api/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "api/program_file.h"
#include "isa/ptx/translate.h"
#include "loader/bundle.h"
#include "loader/code_object.h"
#include "loader/limits.h"
#include "loader/merge.h"
#include "loader/ptx/load.h"
#include "support/files.h"
#include "support/gfx.h"
#include "support/records.h"
#include "support/text.h"
#include "toolchain/amdgpu.h"
#include "toolchain/gpu_cxx.h"
#include "toolchain/ptx/ptx.h"

namespace wavegrind::api {
namespace {

namespace fs = std::filesystem;

/// A binary of ours is a code object and then these records, followed by the path and text of each source.
enum Annex { optimisation, device_libraries, listing, chosen_kernel, first_source };

Language language_from(std::string_view bytes, const std::string& path) {
  if (is_binary(bytes)) return Language::binary;
  const std::string extension = lower_case(fs::path(path).extension().string());
  const auto is_one_of = [&](std::initializer_list<std::string_view> extensions) {
    return std::ranges::contains(extensions, extension);
  };
  const auto holds = [&](std::string_view word) { return bytes.contains(word); };
  if (is_one_of({".cl", ".ocl", ".clc"})) return Language::opencl;
  if (is_one_of({".hip"})) return Language::hip;
  if (is_one_of({".cu", ".cuh"})) return holds("hip/hip_runtime") ? Language::hip : Language::cuda;
  if (is_one_of({".ptx"}) || loader::ptx::is_ptx(bytes)) return Language::ptx;
  if (is_one_of({".s", ".asm", ".amdgcn", ".gcn", ".isa"})) return Language::assembly;
  if (is_one_of({".co", ".hsaco", ".o", ".so", ".elf", ".bin"})) return Language::binary;
  if (holds("__global__")) return holds("cuda_runtime") && !holds("hip/") ? Language::cuda : Language::hip;
  return !holds("kernel void") && (holds("s_endpgm") || holds("S_ENDPGM")) ? Language::assembly
                                                                           : Language::opencl;
}

/// The compiler emits bytes that are no instruction for them, and reports nothing.
void refuse_images(const loader::Module& module) {
  if (Gfx(module.target).has_images()) return;
  for (const loader::Kernel& kernel : module.kernels) {
    if (std::ranges::contains(kernel.arguments, loader::ArgumentKind::image, &loader::Argument::kind)) {
      throw InputError(
          fmt::format("{} takes an image, and {} has no image instructions", kernel.name, module.target));
    }
  }
}

std::vector<std::string> targets_in(std::string_view binary) {
  if (loader::is_code_object(binary)) return {loader::code_object_target(binary)};
  std::vector<std::string> targets;
  for (const loader::BundledObject& object : loader::unbundle(binary, "")) {
    if (!std::ranges::contains(targets, object.target)) targets.push_back(object.target);
  }
  return targets;
}

loader::Module load_bundled(std::string_view bytes, const std::string& target,
                            const loader::Provenance& provenance) {
  const std::vector<std::string> targets = targets_in(bytes);
  const std::string& chosen = target.empty() || targets.size() == 1 ? targets[0] : target;
  std::vector<loader::Module> modules;
  for (const loader::BundledObject& object : loader::unbundle(bytes, chosen)) {
    if (object.target == chosen) modules.push_back(loader::load_code_object(object.bytes, provenance));
  }
  if (modules.empty()) {
    throw InputError(fmt::format("it holds code for {}, and none for {}", fmt::join(targets, ", "), target));
  }
  return loader::merge(std::move(modules));
}

/// PTX runs on any NVIDIA device, whatever target it names.
loader::Module load_ptx(std::string_view binary, const std::string& target, loader::Provenance provenance) {
  if (provenance.path.empty())
    provenance.path = provenance.sources.empty() ? "the binary" : provenance.sources[0].path;
  loader::Module module = loader::ptx::load(binary.substr(0, binary.find('\0')), provenance);
  if (toolchain::ptx::is_target(target)) module.target = target;
  for (loader::Kernel& kernel : module.kernels) {
    if (kernel.resources.estimated_registers && kernel.instructions.size() <= loader::max_kernel_instructions)
      kernel.resources.vgprs = isa::ptx::estimate_registers(kernel, module.target);
  }
  return module;
}

Build load(std::string binary, const std::string& target, loader::Provenance provenance) {
  std::vector<std::string_view> annex = trailing_records(binary).value_or(std::vector<std::string_view>{});
  annex.resize(std::max<size_t>(annex.size(), first_source));
  provenance.listing = annex[listing];
  provenance.chosen_kernel = {toolchain::chosen_kernel_symbol, annex[chosen_kernel]};
  for (size_t index = first_source; index + 1 < annex.size(); index += 2) {
    provenance.sources.push_back({std::string(annex[index]), std::string(annex[index + 1])});
  }
  Build build;
  const bool is_ptx = loader::ptx::is_ptx(binary);
  build.module = std::make_shared<const loader::Module>(is_ptx ? load_ptx(binary, target, provenance)
                                                        : loader::is_code_object(binary)
                                                            ? loader::load_code_object(binary, provenance)
                                                            : load_bundled(binary, target, provenance));
  if (!is_ptx) refuse_images(*build.module);
  build.compiler = build.module->compiler;
  if (!annex[optimisation].empty()) build.compiler += fmt::format(" {}", annex[optimisation]);
  build.device_libraries = annex[device_libraries];
  build.binary = std::move(binary);
  return build;
}

Build finish(toolchain::CodeObject object, const std::string& target, std::span<const Source> sources,
             std::string_view kernel = {}) {
  std::vector<std::string_view> annex{object.optimisation, object.device_libraries, object.listing, kernel};
  for (const Source& source : sources) annex.insert(annex.end(), {source.path, source.text});
  append_records(object.bytes, annex);
  Build build = load(std::move(object.bytes), target,
                     {.path = sources.size() == 1 && sources[0].on_disk ? sources[0].path : ""});
  build.log = std::move(object.log);
  return build;
}

/// For the languages that need a compiler or an assembler.
toolchain::CodeObject compile_whole(const Source& source, const std::string& target,
                                    const BuildOptions& options, Language language) {
  const bool for_nvidia = toolchain::ptx::is_target(target);
  if (language == Language::opencl)
    return (for_nvidia ? toolchain::ptx::compile_opencl : toolchain::compile_opencl)(source, target, options);
  if (language != Language::assembly)
    return (for_nvidia ? toolchain::ptx::compile_cuda : toolchain::compile_hip)(source, target, options);
  if (for_nvidia)
    throw InputError(fmt::format("{} is AMD assembly, which {} cannot run", source.path, target));
  return toolchain::assemble(source, target, options);
}

Source cleaned(Source source) {
  source.text = clean_text(source.text, source.path);
  return source;
}

/// Puts the file's name before the message of an error that does not come from a compiler.
template <class Action>
auto naming(const std::string& path, Action action) try {
  return action();
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", path, error.what()));
}

std::vector<std::string> bitcode_of(std::span<const Object> objects) {
  std::vector<std::string> modules;
  for (const Object& object : objects) modules.push_back(object.bitcode);
  return modules;
}

std::vector<Source> sources_of(std::span<const Object> objects) {
  std::vector<Source> sources;
  for (const Object& object : objects) sources.append_range(object.sources);
  return sources;
}

std::string without_spaces(std::string_view name) {
  std::string text(name);
  std::erase(text, ' ');
  return text;
}

}  // namespace

Language language_of(const std::string& path) { return language_from(read_program(path), path); }

std::optional<std::string> target_of(const std::string& path) {
  std::error_code unknown;
  if (fs::is_other(path, unknown)) return std::nullopt;  // A pipe can be read only once.
  const std::string bytes = read_program(path);
  switch (language_from(bytes, path)) {
    case Language::binary: return naming(path, [&] { return targets_in(bytes)[0]; });
    case Language::ptx:
      return toolchain::ptx::nearest_target(loader::ptx::target_of(clean_text(bytes, path), path));
    case Language::assembly: return toolchain::assembly_target(clean_text(bytes, path), path);
    default: return std::nullopt;
  }
}

Build build_file(const std::string& path, const std::string& target, const BuildOptions& options,
                 const std::optional<std::string>& text) {
  std::string bytes = text ? *text : read_program(path);
  const Language language = language_from(bytes, path);
  std::error_code unknown;
  if (language != Language::binary) {
    return build_source({path, std::move(bytes), fs::is_regular_file(path, unknown)}, target, options,
                        language);
  }
  return naming(path, [&] { return load(std::move(bytes), target, {.path = path}); });
}

Build build_source(const Source& source, const std::string& target, const BuildOptions& options,
                   Language language) {
  if (language == Language::binary) return load_binary(source.text, target);
  const Source clean = cleaned(source);
  if (language == Language::ptx) {
    loader::ptx::target_of(clean.text, clean.path);
    return finish(toolchain::ptx::annotate(clean, target), target, {&clean, 1});
  }
  toolchain::CodeObject object = compile_whole(clean, target, options, language);
  return naming(source.path, [&] { return finish(std::move(object), target, {&clean, 1}, options.kernel); });
}

Build load_binary(std::string_view bytes, const std::string& target, std::span<const Source> sources) {
  loader::Provenance provenance;
  for (const Source& source : sources) provenance.sources.push_back({source.path, cleaned(source).text});
  return load(std::string(bytes), target, std::move(provenance));
}

Object compile(const Source& source, std::span<const Source> headers, const std::string& target,
               const BuildOptions& options) {
  std::vector<Source> sources{cleaned(source)};
  std::ranges::transform(headers, std::back_inserter(sources), cleaned);
  const auto run =
      toolchain::ptx::is_target(target) ? toolchain::ptx::compile_bitcode : toolchain::compile_bitcode;
  toolchain::Output output = run(sources[0], std::span(sources).subspan(1), target, options);
  return {std::move(output.bytes), std::move(output.log), std::move(sources)};
}

Object link_library(std::span<const Object> objects, const std::string& target, const BuildOptions& options) {
  const auto run =
      toolchain::ptx::is_target(target) ? toolchain::ptx::merge_bitcode : toolchain::merge_bitcode;
  toolchain::Output output = run(bitcode_of(objects), target, options);
  return {std::move(output.bytes), std::move(output.log), sources_of(objects)};
}

Build link(std::span<const Object> objects, const std::string& target, const BuildOptions& options) {
  const auto run = toolchain::ptx::is_target(target) ? toolchain::ptx::link_bitcode : toolchain::link_bitcode;
  return finish(run(bitcode_of(objects), target, options), target, sources_of(objects));
}

const loader::Kernel& find_kernel(const loader::Module& module, std::string_view name) {
  if (module.kernels.empty()) {
    throw InputError(
        "there is no kernel: check its #if conditions, or instantiate a template with --kernel 'NAME<...>'");
  }
  const std::string wanted = without_spaces(name);
  std::vector<const loader::Kernel*> similar;
  std::vector<std::string_view> names;
  for (const loader::Kernel& kernel : module.kernels) {
    const std::string own = without_spaces(kernel.name);
    if (own == wanted || kernel.symbol == name) return kernel;
    const std::string stem = own.substr(0, own.find_first_of("<(", own.starts_with('(') ? own.find(')') : 0));
    if (name.empty() || stem == wanted || stem.ends_with("::" + wanted)) similar.push_back(&kernel);
    names.emplace_back(kernel.name);
  }
  if (similar.size() == 1) return *similar[0];
  const std::string problem =
      similar.empty() ? fmt::format("there is no kernel '{}'", name) : "there are several kernels";
  throw InputError(fmt::format("{}: choose one with --kernel\n  {}", problem, fmt::join(names, "\n  ")));
}

}  // namespace wavegrind::api
