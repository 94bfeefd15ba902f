#include "toolchain/gpu_cxx.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/embedded.h"

namespace wavegrind {

std::span<const EmbeddedFile> gpu_headers();

}  // namespace wavegrind

namespace wavegrind::toolchain {
namespace {

struct Alias {
  std::string_view api;
  std::string_view header;  ///< The built-in one that it adds to the prelude, if any.
  std::initializer_list<const char*> names;
};

const Alias aliases[] = {
    {"hip",
     "",
     {"hip/hip_runtime.h", "hip/hip_runtime_api.h", "hip/hip_common.h", "hip/hip_vector_types.h",
      "hip/hip_ext.h", "hip/device_functions.h", "hip/math_functions.h"}},
    {"hip", "gpu_half.h", {"hip/hip_fp16.h"}},
    {"hip", "gpu_bfloat16.h", {"hip/hip_bf16.h", "hip/hip_bfloat16.h"}},
    {"hip", "gpu_groups.h", {"hip/hip_cooperative_groups.h"}},
    {"cuda",
     "",
     {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "cuda_profiler_api.h", "vector_types.h",
      "device_launch_parameters.h", "device_functions.h", "math_constants.h"}},
    {"cuda", "gpu_half.h", {"cuda_fp16.h"}},
    {"cuda", "gpu_bfloat16.h", {"cuda_bf16.h"}},
    {"cuda", "gpu_groups.h", {"cooperative_groups.h", "cooperative_groups/reduce.h"}},
};

// Clang's HIP headers look here for the features that they may use.
constexpr std::string_view hip_version =
    "#define HIP_VERSION_MAJOR 6\n#define HIP_VERSION_MINOR 2\n#define HIP_VERSION_PATCH 0\n"
    "#define HIP_VERSION 60200000\n";

}  // namespace

std::string_view gpu_header(std::string_view name) {
  return std::ranges::find(gpu_headers(), name, &EmbeddedFile::name)->text;
}

void add_gpu_headers(ClangJob& job, const std::string& prelude, std::string_view native_api) {
  for (const EmbeddedFile& file : gpu_headers()) {
    job.add_builtin(file.name, fmt::format("#pragma clang system_header\n{}", file.text));
  }
  job.add_builtin("hip/hip_version.h", hip_version);
  for (const Alias& alias : aliases) {
    std::string text;
    if (alias.api != native_api) {
      text = fmt::format(
          "#ifndef __WAVEGRIND_OTHER_API\n#define __WAVEGRIND_OTHER_API\n"
          "#define __WAVEGRIND_API(name) {}##name\n#include <gpu_host_api.h>\n#endif\n",
          alias.api);
    }
    if (!alias.header.empty()) text += fmt::format("#include <{}>\n", alias.header);
    for (const char* name : alias.names) job.add_builtin(name, text);
  }
  // First on the path, because a vendor's own headers would clash with the prelude.
  job.arguments.insert(job.arguments.begin(), {fmt::format("-I{}", builtin_folder), "-include", prelude});
}

Source instantiate(Source source, const std::string& kernel) {
  if (!kernel.ends_with('>')) return source;
  source.text += fmt::format(
      "\n\n#line 1 \"--kernel\"\nextern \"C\" {{ __device__ __attribute__((used)) auto {} = &\n"
      "#line 1\n{}\n; }}\n",
      chosen_kernel_symbol, kernel);
  return source;
}

}  // namespace wavegrind::toolchain
