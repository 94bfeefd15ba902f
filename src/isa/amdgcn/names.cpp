#include "isa/amdgcn/names.h"

#include <span>

namespace wavegrind::isa::amdgcn {
namespace {

/// A part of a mnemonic and what the table has in its place. They apply in order.
using Renaming = std::pair<std::string_view, std::string_view>;

constexpr Renaming general[] = {
    // gfx6's signalling comparisons differ only in the exceptions that they raise.
    {"v_cmps", "v_cmp"},
    // From gfx10.
    {"_nc_", "_"},
    {"v_add_co_ci", "v_addc_co"},
    {"v_sub_co_ci", "v_subb_co"},
    {"v_subrev_co_ci", "v_subbrev_co"},
    // From gfx11.
    {"v_dual_", "v_"},
    {"_not0", "n1"},
    {"_not1", "n2"},
    {"_t_f", "_tru_f"},
    {"dx9_zero", "legacy"},
    {"dot2acc", "dot2c"},
    {"pk_rtz", "pkrtz"},
    {"pk_norm", "pknorm"},
    {"cvt_nearest", "cvt_rpi"},
    {"cvt_floor", "cvt_flr"},
    {"s_ctz", "s_ff1"},
    {"s_clz_i32_u", "s_flbit_i32_b"},
    {"s_cls", "s_flbit"},
    {"v_ctz_i32", "v_ffbl"},
    {"v_clz_i32", "v_ffbh"},
    {"v_cls", "v_ffbh"},
    {"ds_load", "ds_read"},
    {"ds_storexchg", "ds_wrxchg"},
    {"ds_store", "ds_write"},
    {"_2addr", "2"},
    {"_stride64", "st64"},
    // From gfx12.
    {"_num_", "_"},
    {"s_add_co_ci", "s_addc"},
    {"s_sub_co_ci", "s_subb"},
    {"s_add_co", "s_add"},
    {"s_sub_co", "s_sub"},
    {"s_addk_co", "s_addk"},
    {"v_mad_co", "v_mad"},
};

constexpr Renaming transfers[] = {
    {"d16_hi_u8", "u8_d16_hi"}, {"d16_hi_i8", "i8_d16_hi"},
    {"d16_hi_b8", "b8_d16_hi"}, {"d16_hi_b16", "b16_d16_hi"},
    {"d16_u8", "u8_d16"},       {"d16_i8", "i8_d16"},
    {"d16_b16", "b16_d16"},     {"addtid_b32", "dword_addtid"},
    {"_u8", "_ubyte"},          {"_i8", "_sbyte"},
    {"_b8", "_byte"},           {"_u16", "_ushort"},
    {"_i16", "_sshort"},        {"_b16", "_short"},
    {"_b32", "_dword"},         {"_b64", "_dwordx2"},
    {"_b96", "_dwordx3"},       {"_b128", "_dwordx4"},
    {"_b256", "_dwordx8"},      {"_b512", "_dwordx16"},
};

constexpr Renaming atomics[] = {
    {"fmin", "min_f32"}, {"fmax", "max_f32"},   {"fcmpswap", "cmpswap_f32"},
    {"f32_x2", "f64"},   {"csub", "sub_clamp"}, {"min_u", "umin_b"},
    {"max_u", "umax_b"}, {"min_i", "smin_b"},   {"max_i", "smax_b"},
    {"_u32", ""},        {"_b32", ""},          {"_u64", "_x2"},
    {"_b64", "_x2"},
};

void rename(std::string& name, std::span<const Renaming> renamings) {
  for (const auto& [part, replacement] : renamings)
    if (const size_t start = name.find(part); start != name.npos)
      name.replace(start, part.size(), replacement);
}

}  // namespace

std::string table_name(std::string_view mnemonic) {
  std::string name(mnemonic);
  rename(name, general);
  if (name.contains("_load_") || name.contains("_store_")) rename(name, transfers);
  if (name.contains("_atomic_")) rename(name, atomics);
  return name;
}

}  // namespace wavegrind::isa::amdgcn
