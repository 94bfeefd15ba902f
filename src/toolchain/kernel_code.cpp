// Names follow LLVM's AMDKernelCodeTInfo.h, and bit positions "Kernel Descriptor" in its AMDGPUUsage.
#include "toolchain/kernel_code.h"

#include <fmt/core.h>

#include <algorithm>

#include "toolchain/clang.h"

namespace wavegrind::toolchain {
namespace {

enum Word { rsrc1, rsrc2, properties };

struct BitField {
  std::string_view name;
  std::string_view register_name;  ///< The same field's other name, after `compute_pgm_rsrc1_` or `_rsrc2_`.
  Word word;
  u32 shift;
  u32 width = 1;
};

constexpr BitField bit_fields[] = {
    {"granulated_workitem_vgpr_count", "vgprs", rsrc1, 0, 6},
    {"granulated_wavefront_sgpr_count", "sgprs", rsrc1, 6, 4},
    {"priority", "priority", rsrc1, 10, 2},
    {"float_mode", "float_mode", rsrc1, 12, 8},
    {"priv", "priv", rsrc1, 20},
    {"enable_dx10_clamp", "dx10_clamp", rsrc1, 21},
    {"debug_mode", "debug_mode", rsrc1, 22},
    {"enable_ieee_mode", "ieee_mode", rsrc1, 23},
    {"enable_wgp_mode", "wgp_mode", rsrc1, 29},
    {"enable_mem_ordered", "mem_ordered", rsrc1, 30},
    {"enable_fwd_progress", "fwd_progress", rsrc1, 31},
    {"enable_sgpr_private_segment_wave_byte_offset", "scratch_en", rsrc2, 0},
    {"user_sgpr_count", "user_sgpr", rsrc2, 1, 5},
    {"enable_trap_handler", "trap_handler", rsrc2, 6},
    {"enable_sgpr_workgroup_id_x", "tgid_x_en", rsrc2, 7},
    {"enable_sgpr_workgroup_id_y", "tgid_y_en", rsrc2, 8},
    {"enable_sgpr_workgroup_id_z", "tgid_z_en", rsrc2, 9},
    {"enable_sgpr_workgroup_info", "tg_size_en", rsrc2, 10},
    {"enable_vgpr_workitem_id", "tidig_comp_cnt", rsrc2, 11, 2},
    {"enable_exception_msb", "excp_en_msb", rsrc2, 13, 2},
    {"granulated_lds_size", "lds_size", rsrc2, 15, 9},
    {"enable_exception", "excp_en", rsrc2, 24, 7},
    {"enable_sgpr_private_segment_buffer", "", properties, 0},
    {"enable_sgpr_dispatch_ptr", "", properties, 1},
    {"enable_sgpr_queue_ptr", "", properties, 2},
    {"enable_sgpr_kernarg_segment_ptr", "", properties, 3},
    {"enable_sgpr_dispatch_id", "", properties, 4},
    {"enable_sgpr_flat_scratch_init", "", properties, 5},
    {"enable_sgpr_private_segment_size", "", properties, 6},
    {"enable_wavefront_size32", "", properties, 10},
};

/// The user registers that each property takes, by its bit.
constexpr std::array user_registers{4, 2, 2, 2, 2, 2, 1};

/// Beginnings of the other fields' names. Those that are not printed change nothing in a simulation.
constexpr std::string_view other_fields[] = {"amd_",
                                             "kernel_code_",
                                             "max_scratch_",
                                             "workitem_",
                                             "workgroup_",
                                             "wavefront_",
                                             "kernarg_segment_",
                                             "gds_segment_",
                                             "reserved_",
                                             "debug_",
                                             "group_segment_",
                                             "private_",
                                             "is_",
                                             "call_convention",
                                             "runtime_loader_",
                                             "enable_ordered_append_gds",
                                             "compute_pgm_resource_registers",
                                             "enable_sgpr_grid_workgroup_count_"};

}  // namespace

KernelCode::KernelCode(const Gfx& gfx, u32 wave_size) {
  if (!gfx.has_wave32()) return;
  values_ = {{"enable_wgp_mode", "1"},
             {"enable_mem_ordered", "1"},
             {"enable_wavefront_size32", wave_size == 32 ? "1" : "0"}};
}

KernelCode KernelCode::bare(const Gfx& gfx, u32 wave_size) {
  KernelCode code(gfx, wave_size);
  code.is_bare_ = true;
  for (const char* field : {"enable_sgpr_kernarg_segment_ptr", "enable_sgpr_workgroup_id_x",
                            "enable_sgpr_workgroup_id_y", "enable_sgpr_workgroup_id_z"}) {
    code.set(field, "1");
  }
  // The float mode is that of compiled OpenCL C. Where the ids share v0, only x is given.
  code.set("float_mode", gfx.major < 9 ? "0xc0" : "0xf0");
  for (const char* field : {"enable_dx10_clamp", "enable_ieee_mode"})
    code.set(field, gfx.major < 12 ? "1" : "0");
  code.set("enable_vgpr_workitem_id", gfx.has_unified_registers() || gfx.major >= 11 ? "0" : "2");
  return code;
}

bool KernelCode::set(std::string field, const std::string& value) {
  for (const BitField& bits : bit_fields) {
    if (field == fmt::format("compute_pgm_rsrc{}_{}", bits.word + 1, bits.register_name)) field = bits.name;
  }
  values_[field] = "(" + value + ")";
  return std::ranges::contains(bit_fields, field, &BitField::name) ||
         std::ranges::any_of(other_fields, [&](std::string_view start) { return field.starts_with(start); });
}

std::string KernelCode::value(const std::string& field) const {
  if (const auto found = values_.find(field); found != values_.end()) return found->second;
  std::string sum = "0";
  if (field != "user_sgpr_count" || values_.contains("compute_pgm_resource_registers")) return sum;
  for (const BitField& bits : bit_fields) {
    if (bits.word != properties || bits.shift >= user_registers.size()) continue;
    sum += fmt::format(" + {} * {}", user_registers[bits.shift], value(std::string(bits.name)));
  }
  return "(" + sum + ")";
}

std::string KernelCode::word(int which) const {
  std::string text = "0";
  if (which != properties) {
    text = fmt::format("(({} >> {}) & 0xffffffff)", value("compute_pgm_resource_registers"), 32 * which);
  }
  for (const BitField& bits : bit_fields) {
    if (bits.word != which) continue;
    text +=
        fmt::format(" | (({} & {}) << {})", value(std::string(bits.name)), low_bits(bits.width), bits.shift);
  }
  return text;
}

std::string KernelCode::print(const std::string& name, const std::string& entry) const {
  const std::string symbol = string_literal(name + ".kd");
  std::string text = fmt::format(
      ".rodata\n.p2align 6\n{0}:\n.long {1}, {2}, {3}, 0\n.quad {4} - {0}\n.zero 24\n.long {5}\n.long {6}\n"
      ".short {7}\n.zero 6\n",
      symbol, value("workgroup_group_segment_byte_size"), value("workitem_private_segment_byte_size"),
      value("kernarg_segment_byte_size"), entry, word(rsrc1), word(rsrc2), word(properties));
  // The loader reads from these symbols what a descriptor has no room for.
  for (const auto& [suffix, number] : {std::pair{".num_vgpr", value("workitem_vgpr_count")},
                                       {".num_sgpr", value("wavefront_sgpr_count")},
                                       {".is_bare", is_bare_ ? "1" : "0"}}) {
    text += fmt::format(".set {}, {}\n", string_literal(name + suffix), number);
  }
  return text;
}

}  // namespace wavegrind::toolchain
