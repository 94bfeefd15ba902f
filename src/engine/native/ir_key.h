// How a function that GCC compiled finds the LLVM IR that clang made of the same source. The build runs clang
// with WAVEGRIND_MAKING_IR defined, and gathers what is `offered` into a table: see cmake/IrTable.cmake.
#pragma once

#include <typeinfo>

#include "support/types.h"

namespace wavegrind::engine::native {

/// The lanes that native code computes at once.
constexpr u32 slice_lanes = 16;

struct IrKey {
  /// Both compilers mangle a function's name by the Itanium ABI. They number lambdas each in its own way.
  const std::type_info* name = nullptr;
  /// Tells apart equal names that are local to their files. For other names it may be any file that uses
  /// them.
  const char* source = nullptr;
};

template <auto Function, bool Vector>
struct IrName {};

#ifdef WAVEGRIND_MAKING_IR
constexpr bool making_ir = true;
#else
constexpr bool making_ir = false;
#endif

template <class Name, auto... Parts>
[[gnu::used]] inline const void* const offered[]{&typeid(Name), reinterpret_cast<const void*>(+Parts)...};

/// The IR under this key is that of `Parts`, each a function or 0.
template <auto Function, bool Vector, auto... Parts>
consteval IrKey ir_key() {
  if constexpr (making_ir) static_cast<void>(&offered<IrName<Function, Vector>, Parts...>);
  return {&typeid(IrName<Function, Vector>), __BASE_FILE__};
}

}  // namespace wavegrind::engine::native
