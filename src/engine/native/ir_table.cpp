#include "engine/native/ir_table.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace wavegrind::engine::native {
namespace {

/// GCC puts an `L` before the name of a function in an anonymous namespace, or in a substitution for one.
std::string as_clang_spells(std::string_view name) {
  std::string spelt;
  for (size_t at = 0; at < name.size(); ++at) {
    const bool is_mark = name[at] == 'L' && at + 1 < name.size() && std::isdigit(name[at + 1]) != 0 &&
                         (spelt.ends_with("_GLOBAL__N_1") || spelt.ends_with('_'));
    if (!is_mark) spelt += name[at];
  }
  return spelt;
}

}  // namespace

Ir find_ir(const IrKey& key) {
  if (key.name == nullptr) return {};
  const auto name_of = [](const IrRow& row) { return std::string_view(row.name); };
  for (const IrRow& row :
       std::ranges::equal_range(ir_rows(), as_clang_spells(key.name->name()), {}, name_of)) {
    if (std::string_view(key.source).ends_with(row.source)) return row.ir;
  }
  return {};
}

}  // namespace wavegrind::engine::native
