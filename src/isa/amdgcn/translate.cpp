#include "isa/amdgcn/translate.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "isa/amdgcn/launch.h"
#include "isa/amdgcn/missing_wait.h"
#include "isa/amdgcn/table.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::isa::amdgcn {
namespace {

void lower(Emitter& emitter, const Table& table, const Line& line, const std::string& text) {
  try {
    lower_line(emitter, table, line);
  } catch (const Unsupported& unsupported) {
    emitter.builder.trap(unknown_instruction, fmt::format("cannot run `{}`: {}", text, unsupported.reason));
  }
}

bool reads(const Statement& statement, const Operand& written) {
  // The first operand is left out unless it accumulates, or is a source of a comparison that writes EXEC.
  const bool reads_first = statement.mnemonic.contains("fmac") || statement.mnemonic.starts_with("v_cmpx");
  return std::ranges::any_of(statement.operands | std::views::drop(reads_first ? 0 : 1),
                             [&](const Operand& operand) {
                               return operand.is_vector() && operand.first < written.first + written.words &&
                                      written.first < operand.first + operand.words;
                             });
}

/// For the last of `infos`. Hints and waits take no time, so they add nothing to the age.
u32 source_age(const Listing& listing, std::span<const InstructionInfo> infos) {
  constexpr size_t horizon = 12;
  const size_t last = infos.size() - 1;
  const Line& reader = listing.lines[last];
  const auto feeds = [&](const Statement& writer) {
    if (writer.operands.empty() || !writer.operands[0].is_vector() || writer.mnemonic.starts_with("v_cmpx"))
      return false;
    return reads(reader.statement, writer.operands[0]) ||
           (reader.partner && reads(*reader.partner, writer.operands[0]));
  };
  if (infos[last].category != Category::valu) return 0;
  for (size_t index = last, age = 0; index-- > last - std::min(last, horizon);) {
    const Line& line = listing.lines[index];
    age += infos[index].category != Category::other;
    if (infos[index].category == Category::valu &&
        (feeds(line.statement) || (line.partner && feeds(*line.partner))))
      return age;
  }
  return 0;
}

/// A compiler's listing that someone has edited still names the compiler.
bool may_be_hand_written(const loader::Module& module) {
  return module.compiler.empty() || std::ranges::any_of(module.files, [](const loader::SourceFile& file) {
           const std::string path = lower_case(file.path);
           return path.ends_with(".s") || path.ends_with(".asm");
         });
}

/// Sets `uses`. Leaves the translation's flow empty.
Translation lower_all(const Target& target, const Listing& listing, const loader::Kernel& kernel, Simd simd,
                      std::vector<RegisterUse>& uses, WaitChecks* checks) {
  const Table table(target);
  const Mode mode = Descriptor{kernel.descriptor}.mode(target.generation);
  engine::Builder builder(kernel.wave_size, simd, mode.float_modes());
  Emitter emitter(builder, target, listing, mode);
  emit_prologue(emitter, kernel);
  if (checks != nullptr) checks->start(builder);
  if (*listing.entry != 0) builder.jump(emitter.label(*listing.entry));

  std::vector<InstructionInfo> infos;
  uses.resize(listing.lines.size());
  for (u32 index = 0; index < listing.lines.size(); ++index) {
    const Line& line = listing.lines[index];
    const Row* row = table.find(line.statement.mnemonic);
    infos.push_back(row ? row->info : InstructionInfo{});
    if (target.is_rdna()) infos.back().source_age = source_age(listing, infos);
    if (line.is_branch_target) builder.place(emitter.label(index));
    builder.begin_instruction(
        infos.back().category == Category::valu,
        listing.computes_jumps ? std::optional(code_address(line.address)) : std::nullopt);
    if (checks != nullptr) checks->check(builder, emitter.registers, index);
    lower(emitter, table, line, kernel.instructions[index].text);
    uses[index] = register_use(listing, line, infos.back().category, emitter.registers, builder.effects());
    if (index + 1 < listing.lines.size() && listing.lines[index + 1].address != line.next_address)
      builder.trap("out-of-bounds", "the wave ran past the end of a function");
  }
  engine::Program program = std::move(builder).finish();
  program.finished_waves_pass_barriers = kernel.may_end_before_barrier;
  return {.program = std::move(program),
          .instructions = std::move(infos),
          .entry = *listing.entry,
          .joins_units = target.is_rdna() && Descriptor{kernel.descriptor}.in_wgp_mode()};
}

}  // namespace

Translation translate(const loader::Module& module, const loader::Kernel& kernel, Simd simd) {
  const Target& target = find_target(module.target);
  const Listing listing(kernel);
  if (!listing.entry) throw InputError(fmt::format("kernel {} has no instruction at its entry", kernel.name));

  std::vector<RegisterUse> uses;
  Translation translation = lower_all(target, listing, kernel, simd, uses, nullptr);
  translation.flow = find_flow(listing, uses);
  if (!may_be_hand_written(module)) return translation;
  WaitChecks checks(target, listing, translation, uses);
  if (checks.has_suspects())
    translation.program = lower_all(target, listing, kernel, simd, uses, &checks).program;
  return translation;
}

}  // namespace wavegrind::isa::amdgcn
