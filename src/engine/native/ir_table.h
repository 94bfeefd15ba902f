// The IR of every lane function and control step, which the build puts into the program.
#pragma once

#include <span>

#include "engine/native/ir_key.h"

namespace wavegrind::engine::native {

/// Each text is one definition named `@NAME`, or null. See lane_parts.h. A control step has only `low`.
struct Ir {
  const char* low = nullptr;
  const char* high = nullptr;
  const char* flag = nullptr;

  explicit operator bool() const { return low != nullptr || flag != nullptr; }
};

struct IrRow {
  const char* name;
  const char* source;  ///< From `src/` on, for a name that is local to it. Otherwise empty.
  Ir ir;
};

/// In the order of their names. Empty in a build with sanitizers.
std::span<const IrRow> ir_rows();

/// Empty if the function needs anything outside itself, such as a table, or if clang has not seen it.
Ir find_ir(const IrKey& key);

}  // namespace wavegrind::engine::native
