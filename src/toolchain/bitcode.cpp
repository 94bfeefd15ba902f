#include "toolchain/bitcode.h"

namespace wavegrind::toolchain {

Output emit_unoptimised(ClangJob job, const std::vector<std::string>& form) {
  job.arguments.append_range(form);
  job.arguments.insert(job.arguments.end(), {"-emit-llvm", "-Xclang", "-disable-llvm-passes"});
  return run_clang(job);
}

void add_headers(ClangJob& job, std::span<const Source> headers) {
  if (!headers.empty()) job.arguments.insert(job.arguments.begin(), "-I.");
  job.files.append_range(headers);
}

void add_modules(ClangJob& job, std::span<const std::string> modules) {
  if (modules.empty()) throw InputError("there is nothing to link");
  job.source.text = modules[0];
  for (size_t index = 1; index < modules.size(); ++index) {
    const std::string path = job.add_builtin(std::to_string(index) + ".bc", modules[index]);
    job.arguments.insert(job.arguments.end(), {"-Xclang", "-mlink-bitcode-file", "-Xclang", path});
  }
}

}  // namespace wavegrind::toolchain
