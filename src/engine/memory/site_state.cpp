#include "engine/memory/site_state.h"

namespace wavegrind::engine::memory {

std::vector<SiteState> fresh_sites(const Program& program) {
  std::vector<SiteState> sites;
  sites.reserve(program.memory_instructions.size());
  for (const auto& [instruction, index] : program.memory_instructions) {
    sites.push_back(
        {.event = {.instruction = index,
                   .direction = instruction.direction,
                   .coherent = instruction.coherent,
                   .combines_lanes = instruction.combines_lanes,
                   .site = static_cast<u32>(sites.size() + 1)},  // Image instructions share site 0.
         .transfer =
             transfer_for(instruction.direction, instruction.bytes, instruction.sign_extend, program.simd),
         .registers = {instruction.data, instruction.data2, instruction.result, instruction.atomic},
         .instruction = instruction});
  }
  return sites;
}

}  // namespace wavegrind::engine::memory
