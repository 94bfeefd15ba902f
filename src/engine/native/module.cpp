#include "engine/native/module.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "engine/control.h"
#include "engine/native/ir_table.h"
#include "engine/native/regions.h"
#include "engine/native/stretch.h"

namespace wavegrind::engine::native {
namespace {

using Kind = OpForm::Kind;

// The whole wave of a loop this short fits the host's registers.
constexpr u32 max_unrolled_ops = 48;

bool is_compilable(const OpForm& form) {
  return form.kind == Kind::lane_function ? bool(find_ir(form.operation->ir)) : form.kind != Kind::other;
}

bool has_ir(const control::Steps& steps) {
  const auto& [count, wait, jump, enter, leave] = steps;
  return find_ir(count) && find_ir(wait) && find_ir(jump) && find_ir(enter) && find_ir(leave);
}

class ModuleWriter {
 public:
  explicit ModuleWriter(const Program& program) : program_(program), region_at_(program.ops.size()) {}

  Module write() && {
    // Without AVX2, lane functions call the C library.
    if (!has_ir(steps_) || program_.simd == Simd::baseline) return {};
    const auto compilable =
        program_.forms | std::views::transform(is_compilable) | std::ranges::to<std::vector>();
    const std::vector<Region> regions = find_regions(program_, compilable);
    Module module;
    for (const Region& region : regions) {
      for (const Block& block : region.blocks) region_at_[block.first] = &region;
      module.entries.push_back(region.blocks[0].first);
    }
    for (const Region& region : regions) write_region(region);
    out_.line("@{} = constant [{} x ptr] [ptr @region{}]", table_name, regions.size(),
              fmt::join(module.entries, ", ptr @region"));
    out_.line(R"(attributes #0 = {{ noinline nounwind "no-builtins" {} }})", float_attribute);
    module.ir = stretch_support(program_.simd) + library_.text() + out_.take();
    return module;
  }

 private:
  void write_region(const Region& region) {
    region_ = &region;
    stretch_.set_unrolling(region.loops && region.size <= max_unrolled_ops);
    out_.line(
        "define internal void @region{0}(ptr %op, ptr noalias align 64 dereferenceable({1}) %wave, "
        "ptr noalias %worker) #0 {{\nbr label %op{0}",
        region.blocks[0].first, program_.wave_bytes);
    for (const Block& block : region.blocks) write_block(block);
    out_.line("turn_over:\nret void\n}}");
  }

  void write_block(Block block) {
    out_.line("op{}:", block.first);
    const u32 last = block.end - 1;
    const bool jumps = program_.forms[last].kind == Kind::jump, waits = may_wait(program_, last);
    for (u32 op = block.first; op < (jumps || waits ? last : block.end); ++op) write_op(op);
    use_other_mode(false);
    stretch_.close();
    if (jumps) return write_jump(last);
    if (waits) end_turn_if(step(steps_.wait, block.end, program_.ops[last].sources));
    go_to(block.end);
  }

  void write_op(u32 index) {
    const Op& op = program_.ops[index];
    const OpForm& form = program_.forms[index];
    if (form.kind == Kind::lane_function) {
      if (uses_floats(*form.operation)) use_other_mode(form.operation->in_other_mode);
      return stretch_.add(op, form);
    }
    stretch_.settle(0, sizeof(Wave));
    step(form.kind == Kind::count ? steps_.count_segment : steps_.wait, index + 1, op.sources);
  }

  void use_other_mode(bool other) {
    if (std::exchange(in_other_mode_, other) == other) return;
    stretch_.close();
    step(other ? steps_.enter_other_mode : steps_.leave_other_mode, 0);
  }

  void write_jump(u32 index) {
    const OpForm& form = program_.forms[index];
    if (form.condition_words != 0) {
      const u32 bits = 32 * form.condition_words;
      const Term condition = stretch_.load_scalar(program_.ops[index].sources[1], bits);
      const Term stays = out_.value("icmp {} i{} {}, 0", form.if_nonzero ? "eq" : "ne", bits, condition);
      out_.line("br i1 {0}, label %stays{1}, label %jumps{1}\nstays{1}:", stays, index);
      go_to(index + 1);
      out_.line("jumps{}:", index);
    }
    const u32 target = jump_target(program_, index);
    end_turn_if(step(steps_.take_jump, target));
    go_to(target);
  }

  Term step(const IrKey& key, u32 next, const std::array<u32, 4>& words = {}) {
    return out_.value("call i1 {}(ptr {}, ptr %wave, ptr %worker, i32 {}) alwaysinline",
                      library_.name_of(find_ir(key).low), address_of(next), fmt::join(words, ", i32 "));
  }

  void end_turn_if(const Term& is_over) {
    out_.line("br i1 {0}, label %turn_over, label %{1}\n{1}:", is_over, out_.new_name());
  }

  void go_to(u32 op) {
    if (region_at_[op] == region_) return out_.line("br label %op{}", op);
    const Term address = address_of(op);
    static_assert(offsetof(Op, run) == 0);
    const Term handler =
        region_at_[op] ? fmt::format("@region{}", op) : out_.value("load ptr, ptr {}", address);
    // Without `nocapture`, LLVM thinks that the counts may lie in the wave, and keeps nothing in registers.
    out_.line("musttail call void {}(ptr {}, ptr nocapture %wave, ptr nocapture %worker)\nret void", handler,
              address);
  }

  Term address_of(u32 op) {
    return out_.address("%op", (i64{op} - region_->blocks[0].first) * i64{sizeof(Op)});
  }

  const Program& program_;
  const control::Steps steps_ = control::steps();
  Library library_;
  Writer out_{'s'};
  Stretch stretch_{program_, library_, out_};
  std::vector<const Region*> region_at_;  ///< For the first operation of each block.
  const Region* region_ = nullptr;
  bool in_other_mode_ = false;
};

}  // namespace

Module write_module(const Program& program) { return ModuleWriter(program).write(); }

void install(const Module& module, const Handler* table, Program& program) {
  for (size_t i = 0; i < module.entries.size(); ++i) program.ops[module.entries[i]].run = table[i];
}

}  // namespace wavegrind::engine::native
