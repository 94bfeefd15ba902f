// What the builds of HIP and CUDA have in common.
#pragma once

#include <string>
#include <string_view>

#include "toolchain/clang.h"

namespace wavegrind::toolchain {

/// The text of a file of toolchain/headers.
std::string_view gpu_header(std::string_view name);

/// Puts the built-in headers on the include path, also under the names of HIP's and CUDA's own, and includes
/// `prelude` before the source. It must declare the host API with the prefix `native_api`: `hip` or `cuda`.
void add_gpu_headers(ClangJob& job, const std::string& prelude, std::string_view native_api);

/// The device variable that `instantiate` points at the kernel.
constexpr std::string_view chosen_kernel_symbol = "__wavegrind_chosen_kernel";

/// If `kernel` is a name such as `scan<float, 4>`, appends code that makes the compiler emit it.
Source instantiate(Source source, const std::string& kernel);

}  // namespace wavegrind::toolchain
