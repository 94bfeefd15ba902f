// OpenCL C, HIP and assembly to AMD code objects. The objects are relocatable: the loader links them, which
// saves starting a linker.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "toolchain/cache.h"
#include "toolchain/options.h"

namespace wavegrind::toolchain {

struct CodeObject {
  std::string bytes;
  std::string log;
  /// For targets that LLVM cannot disassemble: the assembler's lines `instruction ; encoding: [bytes]`.
  std::string listing;
  std::string optimisation;      ///< Such as `-O3`. Empty for assembly.
  std::string device_libraries;  ///< Their folder.
};

CodeObject compile_opencl(const Source& source, const std::string& target, const Options& options);
CodeObject compile_hip(const Source& source, const std::string& target, const Options& options);

/// Unoptimised bitcode, for `link_bitcode`. The path of each of `headers` is the name that includes it.
Output compile_bitcode(const Source& source, std::span<const Source> headers, const std::string& target,
                       const Options& options);
Output merge_bitcode(std::span<const std::string> modules, const std::string& target, const Options& options);
CodeObject link_bitcode(std::span<const std::string> modules, const std::string& target,
                        const Options& options);

/// The target that a text names in `.amdgcn_target` or `.hsa_code_object_isa`.
std::optional<std::string> assembly_target(std::string_view text, const std::string& path = "");

/// Assembly as people write it. A target that the text names overrides `target`.
CodeObject assemble(const Source& source, const std::string& target, const Options& options);

}  // namespace wavegrind::toolchain
