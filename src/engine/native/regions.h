// Divides the operations that can be compiled into regions, each of which becomes one native function.
#pragma once

#include <vector>

#include "engine/program.h"

namespace wavegrind::engine::native {

/// Operations that run one after another. Only the last may jump or end the turn.
struct Block {
  u32 first = 0;
  u32 end = 0;
};

/// Compiled code enters it only at its first block, and any loop within it passes through there.
struct Region {
  std::vector<Block> blocks;
  u32 size = 0;  ///< In operations.
  bool loops = false;
};

/// Each operation that is `compilable` lies in exactly one block.
std::vector<Region> find_regions(const Program& program, const std::vector<bool>& compilable);

inline u32 jump_target(const Program& program, u32 jump) { return jump + program.ops[jump].sources[0]; }

/// A wait for vector memory.
inline bool may_wait(const Program& program, u32 op) {
  return program.forms[op].kind == OpForm::Kind::wait && program.ops[op].sources[1] != Wait::any;
}

}  // namespace wavegrind::engine::native
