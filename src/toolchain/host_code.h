// LLVM IR compiled for this machine, and loaded into this process.
#pragma once

#include <memory>
#include <string>

#include "support/simd_level.h"

namespace wavegrind::toolchain {

struct HostJob {
  std::string ir;  ///< It has no variables, and needs no symbol.
  Simd simd = Simd::baseline;
  std::string_view symbol;
  bool only_if_cached = false;
};

/// The job's symbol, which keeps the code loaded, or null if that was to come from the cache and is not
/// there. Throws InputError if clang is missing or fails, or the system forbids new code.
std::shared_ptr<const void> load_host_code(const HostJob& job);

}  // namespace wavegrind::toolchain
