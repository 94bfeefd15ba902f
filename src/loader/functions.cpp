#include "loader/functions.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include <ranges>
#include <set>

#include "loader/limits.h"

namespace wavegrind::loader {
namespace {

using llvm::StringRef;

bool ends_flow(StringRef text) {
  return text.starts_with("s_endpgm") || text.starts_with("s_setpc") || text.starts_with("s_branch");
}

bool is_padding(StringRef text) { return text == "s_code_end" || text == "s_nop 0"; }

i64 last_number(StringRef text) {
  i64 number = 0;
  return text.rsplit(' ').second.getAsInteger(0, number) ? 0 : number;
}

/// Code finds a function or a table as `s_getpc_b64 s[N:N+1]` and then `s_add_u32 sN, sN, distance`.
std::vector<u64> references_of(const std::vector<Instruction>& instructions) {
  std::vector<u64> targets;
  std::map<StringRef, u64> program_counters;
  for (const Instruction& instruction : instructions) {
    const auto [mnemonic, operands] = StringRef(instruction.text).split(' ');
    const u64 next = instruction.address + instruction.size;
    if (mnemonic == "s_getpc_b64") {
      program_counters[operands.split('[').second.split(':').first] = next;
    } else if (mnemonic == "s_branch" || mnemonic == "s_call_b64" || mnemonic.starts_with("s_cbranch_")) {
      targets.push_back(next + 4 * i64{static_cast<i16>(last_number(instruction.text))});
    } else if (mnemonic == "s_add_u32" || mnemonic == "s_add_co_u32") {
      const auto base = program_counters.find(operands.split(", s").second.split(',').first);
      if (base == program_counters.end()) continue;
      targets.push_back(base->second + static_cast<i32>(last_number(instruction.text)));
      program_counters.erase(base);
    }
  }
  return targets;
}

}  // namespace

Functions::Functions(const ElfImage& image, std::span<const Kernel> kernels, std::unique_ptr<Decoder> decoder)
    : image_(image), decoder_(std::move(decoder)) {
  for (const AddressRange& section : image.code) functions_[section.begin].range = section;
  const auto cut_at = [&](u64 address) -> Function* {
    Function* whole = containing(address);
    if (whole == nullptr || whole->range.begin == address) return whole;
    Function& tail = functions_[address];
    tail.range = {address, std::exchange(whole->range.end, address)};
    return &tail;
  };
  for (const Kernel& kernel : kernels) {
    Function* function = cut_at(kernel.entry);
    if (function == nullptr || kernel.entry % 4 != 0) damaged(fmt::format("{} has no code", kernel.name));
    function->symbol = kernel.symbol;
  }
  for (const auto& [name, symbol] : image.symbols) {
    if (!symbol.is_function) continue;
    if (Function* function = cut_at(symbol.address); function && function->symbol.empty())
      function->symbol = name;
    if (symbol.size != 0) cut_at(symbol.address + symbol.size);
  }
  for (const auto& [name, symbol] : image.symbols) {
    Function* function = symbol.is_function && symbol.size != 0 ? containing(symbol.address) : nullptr;
    if (function != nullptr && function->range.end == symbol.address + symbol.size) function->has_size = true;
  }
}

Function* Functions::containing(u64 address) {
  auto found = functions_.upper_bound(address);
  if (found == functions_.begin()) return nullptr;
  --found;
  return found->second.range.contains(address) ? &found->second : nullptr;
}

void Functions::decode(Function& function) {
  std::vector<Instruction>& code = function.instructions;
  const auto* bytes = reinterpret_cast<const u8*>(image_.bytes.data());
  for (u64 address = function.range.begin; address + 4 <= function.range.end; address += code.back().size) {
    if (code.size() > max_kernel_instructions) return;
    Instruction& instruction = code.emplace_back(Instruction{address});
    if (!decoder_->decode({bytes + address, bytes + function.range.end}, instruction)) {
      instruction.size = 4;
      instruction.text = fmt::format(".long {:#010x}", llvm::support::endian::read32le(bytes + address));
    }
    function.calls |= instruction.text.starts_with("s_swappc") || instruction.text.starts_with("s_setpc");
  }
  function.references = references_of(code);
  llvm::erase_if(function.references, [&](u64 address) { return function.range.contains(address); });
  if (function.has_size) return;
  const auto last =
      std::find_if(code.rbegin(), code.rend(), [](const auto& one) { return !is_padding(one.text); });
  if (last != code.rend() && ends_flow(last->text)) {
    code.erase(last.base(), code.end());
  } else {
    function.references.push_back(function.range.end);
  }
}

std::vector<Function*> Functions::reachable_from(u64 entry) {
  std::map<u64, Function*> reached;
  std::vector<u64> pending{entry};
  bool calls = false;
  bool reads_tables = false;
  const auto follow = [&] {
    while (!pending.empty()) {
      Function* function = containing(pending.back());
      pending.pop_back();
      reads_tables |= function == nullptr;
      if (function == nullptr || !reached.emplace(function->range.begin, function).second) continue;
      if (function->instructions.empty()) decode(*function);
      calls |= function->calls;
      llvm::append_range(pending, function->references);
    }
  };
  follow();
  if (calls && reads_tables) {  // It may call any function whose address is in a table.
    for (const Relocation& relocation : image_.relocations) pending.push_back(relocation.addend);
    follow();
  }
  return {std::from_range, std::views::values(reached)};
}

}  // namespace wavegrind::loader
