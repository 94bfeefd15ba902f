#include <fmt/core.h>

#include "toolchain/amd_target.h"
#include "toolchain/gpu_cxx.h"

namespace wavegrind::toolchain {

CodeObject compile_hip(const Source& source, const std::string& target, const Options& options) {
  Options with_defaults = options;
  with_defaults.build_options.insert(0, "-fhip-fp32-correctly-rounded-divide-sqrt ");
  const AmdTarget amd(target, with_defaults);
  // Printing through a buffer needs no thread on the host, and its allocator lies in the OpenCL library.
  ClangJob job =
      amd.job("hip", instantiate(source, options.kernel),
              {"-std=c++17", "-nogpuinc", "--hip-version=6.2.0", "-cuid=0", "-mprintf-kind=buffered",
               "-Xclang", "-cl-kernel-arg-info", "-D__HIP_PLATFORM_AMD__",
               fmt::format("-D__WAVEGRIND_WAVE_SIZE={}", amd.wave_size())});
  add_gpu_headers(job, "hip_prelude.h", "hip");
  // nvcc declares its API in every file.
  if (!source.text.contains("hip/hip_runtime")) {
    job.arguments.insert(job.arguments.end(), {"-include", "cuda_runtime.h"});
  }
  amd.link_replacements(job, "printf_allocator.h");
  amd.link_libraries(job, {"hip", "opencl"});
  amd.link_constants(job);
  return amd.generate_code(std::move(job));
}

}  // namespace wavegrind::toolchain
