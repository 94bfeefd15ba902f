#include "loader/merge.h"

#include <map>
#include <set>

namespace wavegrind::loader {
namespace {

constexpr u64 page_bytes = 4096;

/// Code reaches its data relative to itself, so an image may move as a whole.
u64 append_image(Module& whole, const Module& part) {
  const u64 base = round_up(whole.image.size(), page_bytes);
  whole.image.resize(base);
  whole.image.insert(whole.image.end(), part.image.begin(), part.image.end());
  for (const Relocation& relocation : part.relocations) {
    whole.relocations.push_back({base + relocation.offset, base + relocation.addend});
  }
  return base;
}

u32 append_stacks(Module& whole, Module& part, std::map<std::string, u32>& files) {
  const u32 base = whole.stacks.size();
  for (InlineStack& stack : part.stacks) {
    for (Frame& frame : stack) {
      const auto [entry, is_new] = files.emplace(part.files[frame.file].path, whole.files.size());
      if (is_new) whole.files.push_back(part.files[frame.file]);
      frame.file = entry->second;
    }
    whole.stacks.push_back(std::move(stack));
  }
  return base;
}

}  // namespace

Module merge(std::vector<Module> modules) {
  if (modules.size() == 1) return std::move(modules[0]);
  Module whole{modules[0].target, modules[0].compiler};
  std::map<std::string, u32> files;
  std::set<std::string> symbols;
  for (Module& part : modules) {
    const u64 address = append_image(whole, part);
    const u32 first_stack = append_stacks(whole, part, files);
    whole.printf_formats.append_range(part.printf_formats);  // HIP finds each by a hash of its text.
    for (Kernel& kernel : part.kernels) {
      // Every file that uses a template has its own copy. Static kernels may differ under one name.
      const bool is_static = kernel.symbol.starts_with("_ZL") || kernel.symbol.starts_with("_ZN12_GLOBAL__N");
      if (!symbols.insert(kernel.symbol).second) {
        if (!is_static) continue;
        kernel.name += "#" + std::to_string(&part - modules.data() + 1);
      }
      kernel.entry += address;
      for (Instruction& instruction : kernel.instructions) {
        instruction.address += address;
        instruction.stack += first_stack;
      }
      whole.kernels.push_back(std::move(kernel));
    }
  }
  return whole;
}

}  // namespace wavegrind::loader
