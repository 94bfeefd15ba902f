#include "isa/amdgcn/register_use.h"

#include <algorithm>

namespace wavegrind::isa::amdgcn {
namespace {

using Extent = engine::Effects::Extent;
using Kind = Operand::Kind;

RegisterSet range(u32 first, u32 count) { return ~(~RegisterSet{} << count) << first; }

RegisterSet named_by(const Operand& operand) {
  if (operand.kind == Kind::sgpr) return range(first_sgpr + operand.first, operand.words);
  if (!operand.is_vector()) return {};
  return range((operand.kind == Kind::agpr ? first_agpr : 0) + operand.first, operand.words);
}

struct File {
  engine::Value start;
  u32 count = 0;
  u32 first_number = 0;
};

/// Returns whether the extent is only a lane of its register.
bool add_extent(RegisterSet& set, std::span<const File> files, Extent extent) {
  for (const auto& [start, count, first_number] : files) {
    const u32 first = (extent.offset - start.offset) / start.pitch;
    if (extent.offset < start.offset || first >= count) continue;
    const u32 end = std::min<u32>(first + divide_up(extent.bytes, start.pitch), count);
    for (u32 number = first; number < end; ++number) set.set(first_number + number);
    return extent.bytes < start.pitch;
  }
  return false;
}

/// Custom operations do not say what they touch, but the syntax does: a result comes first.
void add_operands(RegisterUse& use, const Statement& statement, Category category) {
  for (const Operand& operand : statement.operands) {
    const RegisterSet named = named_by(operand);
    if (&operand == &statement.operands.front()) {
      if ((named & use.writes).any()) continue;
      if (category == Category::valu) use.writes |= named;
      if (category == Category::valu && !operand.is_vector()) continue;
    }
    use.reads |= named;
  }
}

/// No code says where an indexed array ends, so it is taken to be as long as LLVM's longest.
RegisterSet indexed_sources(const Listing& listing, size_t index) {
  constexpr u32 longest_array = 32;
  const Line& line = listing.lines[index];
  const auto names_source = [](const Modifier& each) { return each.value.contains("SRC"); };
  const bool reads =
      line.statement.mnemonic.starts_with("v_movrels") ||
      (line.is_indexed && std::ranges::any_of(listing.lines[index - 1].statement.modifiers, names_source));
  if (!reads || line.statement.operands.empty() || line.statement.operands.back().kind != Kind::vgpr)
    return {};
  const u32 first = line.statement.operands.back().first;
  return range(first, std::min(longest_array, listing.vgprs - first));
}

std::array<u32, 2> successors(const Listing& listing, u32 index) {
  const Line& line = listing.lines[index];
  const std::string_view mnemonic = line.statement.mnemonic;
  const bool stops =
      mnemonic == "s_branch" || mnemonic.starts_with("s_endpgm") || mnemonic.starts_with("s_setpc");
  return {stops || index + 1 == listing.lines.size() ? Flow::none : index + 1,
          line.branch_target.value_or(Flow::none)};
}

/// Calls `pass` until it changes nothing. Each level of nested loops takes one more, and only tangled jumps
/// many.
void settle(const auto& pass) {
  constexpr u32 most_passes = 32;
  for (u32 count = 0; count < most_passes && pass();) ++count;
}

bool grow(RegisterSet& set, const RegisterSet& more) {
  const bool grows = (more & ~set).any();
  set |= more;
  return grows;
}

}  // namespace

RegisterUse register_use(const Listing& listing, const Line& line, Category category,
                         const Registers& registers, const engine::Effects& effects) {
  const std::array<File, 3> files{{{registers.vgprs, listing.vgprs, 0},
                                   {registers.agprs, listing.agprs, first_agpr},
                                   {registers.scalars, sgpr::count, first_sgpr}}};
  RegisterUse use{.wait = effects.wait,
                  .indexed = line.is_indexed || line.statement.mnemonic.contains("movrel")};
  for (const Extent extent : effects.reads) use.crosses_lanes |= add_extent(use.reads, files, extent);
  for (const Extent extent : effects.writes) {
    if (add_extent(use.writes, files, extent)) use.crosses_lanes |= add_extent(use.reads, files, extent);
  }
  // To the engine a mask has two words at any wave size, but wave32 names only the first.
  static const RegisterSet always = ~range(first_sgpr, sgpr::general);
  RegisterSet possible = always;
  for (const Operand& operand : line.statement.operands) {
    if (operand.kind == Kind::sgpr) possible |= named_by(operand);
  }
  use.reads &= possible;
  use.writes &= possible;
  if (effects.incomplete) {
    add_operands(use, line.statement, category);
    use.crosses_lanes |= category == Category::valu || category == Category::lds;
  }
  return use;
}

std::vector<Flow> find_flow(const Listing& listing, std::span<const RegisterUse> uses) {
  std::vector<Flow> flow(uses.size());
  for (u32 i = 0; i < flow.size(); ++i) {
    flow[i].next = successors(listing, i);
    flow[i].depends_on_lanes = listing.lines[i].statement.mnemonic.starts_with("s_cbranch_exec");
  }

  // At the start of each instruction. Only a backward branch calls for another pass.
  std::vector<RegisterSet> needed(flow.size()), written(flow.size());
  const auto needed_after = [&](size_t i) {
    RegisterSet set;
    for (const u32 next : flow[i].next) {
      if (next != Flow::none) set |= needed[next];
    }
    return set;
  };
  settle([&] {
    bool again = false;
    for (size_t i = flow.size(); i-- > 0;) {
      RegisterSet set = uses[i].reads | (needed_after(i) & ~uses[i].writes);
      if (uses[i].indexed) set |= indexed_sources(listing, i);
      again |= grow(needed[i], set) && listing.lines[i].is_branch_target;
    }
    return again;
  });
  written[*listing.entry] = range(0, 3);  // The work-item ids.
  settle([&] {
    bool again = false;
    for (size_t i = 0; i < flow.size(); ++i) {
      for (const u32 next : flow[i].next)
        again |= next != Flow::none && grow(written[next], written[i] | uses[i].writes) && next <= i;
    }
    return again;
  });
  const RegisterSet vectors = range(0, first_sgpr);
  for (size_t i = 0; i < flow.size(); ++i) {
    flow[i].live_registers = std::max((needed[i] & written[i] & vectors).count(),
                                      (((needed_after(i) & written[i]) | uses[i].writes) & vectors).count());
  }
  return flow;
}

}  // namespace wavegrind::isa::amdgcn
