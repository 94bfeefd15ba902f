// The rules are those of "Data Dependency Resolution" in AMD's manuals. Vector memory and LDS instructions
// each finish in the order of their issue, so a wait for N covers all but their last N. Scalar loads finish
// in any order, so only a wait for 0 covers them. Where hardware leaves a doubt, the code is taken to be
// right.
#include "isa/amdgcn/missing_wait.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <utility>

namespace wavegrind::isa::amdgcn {
namespace {

enum class Queue : u8 { none, vector, lds, scalar };

struct Load {
  LaneMask lanes = 0;
  u32 instruction = 0;
  u16 later = 0;  ///< Instructions that joined its queue after it.
  Queue queue = Queue::none;
};

/// Plain bytes, since it lives among a wave's registers.
struct Loads {
  std::span<Load> all() { return std::span(slots).first(count); }
  void drop_if(const auto& arrived) {
    count = std::ranges::remove_if(all(), arrived).begin() - all().begin();
  }
  bool is_full() const { return count == slots.size(); }

  u64 count = 0;
  std::array<Load, 128> slots;
};

void await(Loads& loads, const engine::Wait& wait) {
  loads.drop_if([&](const Load& load) {
    if (load.queue == Queue::scalar) return wait.scalar_loads;
    return load.later >= (load.queue == Queue::vector ? wait.vector_memory : wait.local_memory);
  });
}

/// Adds what is in flight on another path. Returns whether that changed anything.
bool join(Loads& loads, Loads other) {
  bool changed = false;
  for (const Load& load : other.all()) {
    const auto known = std::ranges::find(loads.all(), load.instruction, &Load::instruction);
    if (known != loads.all().end()) {
      changed |= load.later < known->later;
      known->later = std::min(known->later, load.later);
    } else if (!loads.is_full()) {
      loads.slots[loads.count++] = load;
      changed = true;
    }
  }
  return changed;
}

Queue queue_of(const Target& target, Category category, std::string_view mnemonic) {
  if (category == Category::smem) return Queue::scalar;
  if (category == Category::lds) return Queue::lds;
  // RDNA counts its stores apart.
  if (target.is_rdna() && mnemonic.contains("_store")) return Queue::none;
  const bool is_vector = category == Category::vmem_read || category == Category::vmem_write ||
                         category == Category::flat || mnemonic.starts_with("buffer_");
  return is_vector ? Queue::vector : Queue::none;
}

std::string register_name(u32 number) {
  if (number < first_agpr) return fmt::format("v{}", number);
  if (number < first_sgpr) return fmt::format("a{}", number - first_agpr);
  const u32 scalar = number - first_sgpr;
  if (scalar < sgpr::general) return fmt::format("s{}", scalar);
  return scalar < sgpr::ttmp ? "vcc" : "a special scalar register";
}

/// The register with the upper half of a flat instruction's address, which tells LDS from other memory.
engine::Value flat_address(const Line& line, const RegisterUse& use, const Registers& registers) {
  const std::vector<Operand>& operands = line.statement.operands;
  const size_t position = use.writes.any() ? 1 : 0;
  if (!line.statement.mnemonic.starts_with("flat_") || position >= operands.size() ||
      operands[position].kind != Operand::Kind::vgpr || operands[position].words != 2)
    return {};
  return registers.vgprs.word(operands[position].first + 1);
}

}  // namespace

struct WaitChecks::Code {
  struct Step {
    RegisterUse use;
    Queue queue = Queue::none;
    std::string name;
  };

  /// What the instruction must not touch of a load's result.
  RegisterSet clash(u32 index, const Load& load) const {
    const Step& step = steps[index];
    if (step.use.indexed) return {};
    // Another load may aim at the same register, as prefetches do.
    const RegisterSet touched = step.queue == Queue::none ? step.use.reads | step.use.writes : step.use.reads;
    return touched & steps[load.instruction].use.writes;
  }

  void issue(Loads& loads, u32 index, Queue queue, LaneMask lanes) const {
    if (const auto& wait = steps[index].use.wait) await(loads, *wait);
    if (queue == Queue::none) return;
    for (Load& load : loads.all()) load.later += load.queue == queue && queue != Queue::scalar;
    // A wave stalls rather than overflow a counter.
    await(loads, {.vector_memory = generation >= Generation::gfx9 ? 64U : 16U,
                  .local_memory = generation >= Generation::gfx10 ? 64U : 16U});
    if (steps[index].use.writes.none() || loads.is_full()) return;
    if (queue == Queue::scalar) loads.drop_if([&](const Load& load) { return load.instruction == index; });
    loads.slots[loads.count++] = {queue == Queue::scalar ? ~LaneMask{0} : lanes, index, 0, queue};
  }

  std::vector<bool> find_suspects(const Listing& listing, const Translation& translation) const;
  void verify(Loads& loads, u32 index, LaneMask active) const;
  std::string remedy(const Load& load) const;

  std::vector<Step> steps;
  Generation generation{};
};

std::vector<bool> WaitChecks::Code::find_suspects(const Listing& listing,
                                                  const Translation& translation) const {
  std::vector<bool> suspects(steps.size());
  std::map<u32, Loads> at_labels;
  std::set<u32> due;
  for (u32 index = 0; index < steps.size(); ++index) {
    if (index == 0 || listing.lines[index].is_branch_target || translation.flow[index - 1].next[0] != index)
      due.insert(index);
  }
  bool lost_track = false;
  for (i64 budget = 64 * static_cast<i64>(steps.size()); !due.empty() && !lost_track;
       lost_track |= budget < 0) {
    u32 index = due.extract(due.begin()).value();
    const auto known = at_labels.find(index);
    for (Loads loads = known != at_labels.end() ? known->second : Loads{}; index != Flow::none; --budget) {
      if (std::ranges::any_of(loads.all(), [&](const Load& load) { return clash(index, load).any(); }))
        suspects[index] = true;
      issue(loads, index, steps[index].queue, ~LaneMask{0});
      const std::string_view mnemonic = listing.lines[index].statement.mnemonic;
      lost_track |=
          loads.is_full() ||
          (loads.count != 0 && (mnemonic.starts_with("s_setpc") || mnemonic.starts_with("s_swappc")));
      for (const u32 next : translation.flow[std::exchange(index, Flow::none)].next) {
        if (next == Flow::none) continue;
        if (!listing.lines[next].is_branch_target) {
          index = next;
        } else if (loads.count != 0 && join(at_labels[next], loads)) {
          due.insert(next);
        }
      }
    }
  }
  if (lost_track) suspects.assign(steps.size(), true);
  return suspects;
}

std::string WaitChecks::Code::remedy(const Load& load) const {
  const std::string& name = steps[load.instruction].name;
  const u32 count = name.starts_with("flat_") ? 0 : load.later;
  if (generation < Generation::gfx12)
    return fmt::format("s_waitcnt {}({})", load.queue == Queue::vector ? "vmcnt" : "lgkmcnt", count);
  if (name.starts_with("image_sample")) return "s_wait_samplecnt 0";
  return fmt::format("s_wait_{}cnt {}",
                     load.queue == Queue::vector ? "load"
                     : load.queue == Queue::lds  ? "ds"
                                                 : "km",
                     count);
}

void WaitChecks::Code::verify(Loads& loads, u32 index, LaneMask active) const {
  const RegisterUse& use = steps[index].use;
  for (const Load& load : loads.all()) {
    const RegisterSet registers = clash(index, load);
    if (registers.none()) continue;
    // A vector instruction with no active lane does nothing, but a scalar one still runs.
    const LaneMask lanes = load.lanes & active;
    const bool by_scalar_unit = steps[index].name.starts_with("s_");
    if ((lanes == 0 && !by_scalar_unit) || (use.crosses_lanes && lanes != active)) continue;
    u32 number = 0;
    while (!registers[number]) ++number;
    throw engine::Trap{
        "missing-wait",
        fmt::format("{} is {} while {} may still be loading it: put `{}` before this instruction",
                    register_name(number), use.reads[number] ? "read" : "overwritten",
                    steps[load.instruction].name, remedy(load)),
        static_cast<u32>(std::countr_zero(lanes))};
  }
}

WaitChecks::WaitChecks(const Target& target, const Listing& listing, const Translation& translation,
                       std::span<const RegisterUse> uses)
    : listing_(listing) {
  Code code{.generation = target.generation};
  for (size_t index = 0; index < uses.size(); ++index) {
    const Line& line = listing.lines[index];
    const std::string_view mnemonic = line.statement.mnemonic;
    RegisterUse use = uses[index];
    // Other code may use the half of the register that such a load leaves alone.
    if (mnemonic.contains("_d16")) use.reads &= ~std::exchange(use.writes, {});
    code.steps.push_back({use, queue_of(target, translation.instructions[index].category, mnemonic),
                          fmt::format("{} at {:#x}", mnemonic, line.address)});
  }
  suspects_ = code.find_suspects(listing, translation);
  code_ = std::make_shared<const Code>(std::move(code));
}

bool WaitChecks::has_suspects() const { return std::ranges::contains(suspects_, true); }

void WaitChecks::start(engine::Builder& builder) {
  state_ = builder.scalar_registers(sizeof(Loads) / 4);
  builder.copy(state_, builder.constant(0), 2);
}

void WaitChecks::check(engine::Builder& builder, const Registers& registers, u32 index) const {
  const Code::Step& step = code_->steps[index];
  const bool suspect = suspects_[index];
  if (!suspect && step.queue == Queue::none && !step.use.wait) return;
  builder.custom([code = code_, state = state_,
                  address = flat_address(listing_.lines[index], step.use, registers), index,
                  suspect](engine::Wave& wave, engine::Worker& /*worker*/) {
    auto& loads = wave.at<Loads>(state.offset);
    if (suspect) code->verify(loads, index, wave.exec);
    const bool reaches_lds = address && wave.exec != 0 &&
                             wave.lane(address, std::countr_zero(wave.exec)) == engine::local_aperture;
    // A flat access to LDS is on both counters, and either may be the one that the code waits for.
    if (reaches_lds) code->issue(loads, index, Queue::lds, 0);
    code->issue(loads, index, code->steps[index].queue, reaches_lds ? 0 : wave.exec);
  });
}

}  // namespace wavegrind::isa::amdgcn
