// A program's arithmetic and control flow as a module of LLVM IR, put together from the very functions that
// the interpreter runs. Each region becomes a handler, which takes the place of its first operation's. All
// the other handlers stay valid, so a wave can pass between the two at any operation.
#pragma once

#include <string>
#include <vector>

#include "engine/program.h"

namespace wavegrind::engine::native {

struct Module {
  std::string ir;            ///< It defines the array of handlers `table_name`, and needs no symbol.
  std::vector<u32> entries;  ///< The operation of each handler. Empty if nothing can be compiled.
};

constexpr std::string_view table_name = "handlers";

Module write_module(const Program& program);

/// No wave may be running. The code must outlive the program's last run.
void install(const Module& module, const Handler* table, Program& program);

}  // namespace wavegrind::engine::native
