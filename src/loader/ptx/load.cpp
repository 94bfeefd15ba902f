#include "loader/ptx/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "loader/names.h"
#include "loader/ptx/lines.h"
#include "loader/ptx/signature.h"
#include "support/error.h"

namespace wavegrind::loader::ptx {
namespace {

constexpr u32 instruction_bytes = 16;         // As in NVIDIA's machine code.
constexpr u32 max_argument_bytes = 32764;     // CUDA's limit.
constexpr u64 first_function_pointer = 4096;  // No memory lies this low.
constexpr u32 max_call_depth = 256;

class Linker {
 public:
  Linker(const Unit& unit, const Tokens& tokens, LineTable& lines, Module& module)
      : unit_(unit), tokens_(tokens), lines_(lines), module_(module) {
    for (const Definition& definition : unit.definitions) {
      Function& function = *definition.function;
      function.pointer = first_function_pointer + definitions_.size() * instruction_bytes;
      if (!definitions_.emplace(function.name, &definition).second)
        tokens.fail(definition.line, fmt::format("`{}` is defined twice", function.name));
      symbols_[function.name] = {.kind = Symbol::Kind::function, .value = function.pointer};
      if (!definition.is_kernel && unit.pointed_to.contains(function.name))
        pointed_to_.push_back(&definition);
    }
    lay_out_image();
  }

  Kernel link(const Definition& definition, const KernelNotes& notes, bool ignores_offset) {
    Kernel kernel{.symbol = definition.function->name};
    kernel.wave_size = 32;
    if (definition.max_threads) kernel.max_group_size = std::min<u64>(volume(*definition.max_threads), 1024);
    kernel.required_group_size = definition.required_threads;
    auto code = std::make_shared<Code>();
    kernel.may_end_before_barrier = !unit_.opencl;
    const std::set<std::string> names = expand_calls(definition, kernel, *code);
    for (const std::string& name : names)
      if (const auto found = symbols_.find(name); found != symbols_.end()) code->symbols.insert(*found);
    add_arguments(definition, notes, kernel, *code);
    if (names.contains("vprintf") || names.contains("printf")) add_printf_buffer(kernel);
    lay_out_shared(names, kernel, *code);
    kernel.resources.estimated_registers = !notes.assembled;
    if (notes.assembled) {
      kernel.resources.vgprs = std::max(notes.assembled->registers, min_registers);
      kernel.resources.spilled_vgprs = notes.assembled->spilled_bytes / 4;
    }
    if (const auto threads = definition.max_threads ? definition.max_threads : definition.required_threads)
      code->max_threads = std::min<u64>(volume(*threads), 1024);
    code->ignores_offset = ignores_offset;
    code->max_registers = definition.max_registers;
    code->min_groups = definition.min_groups;
    kernel.ptx = std::move(code);
    return kernel;
  }

 private:
  void lay_out_image() {
    for (const Variable& variable : unit_.variables) {
      if (variable.space == Space::shared || variable.is_external || !variable.opaque.empty()) continue;
      const u64 offset = round_up(module_.image.size(), std::max<u32>(variable.alignment, 16));
      if (offset + variable.bytes > max_variable_bytes)
        tokens_.fail(variable.line, "the variables together are larger than 1 GiB");
      symbols_[variable.name] = {Symbol::Kind::image, static_cast<u32>(variable.bytes), 1, offset};
      module_.image.resize(offset + variable.bytes);
      std::ranges::copy(variable.initial, module_.image.data() + offset);
    }
    for (const Variable& variable : unit_.variables)
      for (const InitialPointer& pointer : variable.pointers) store_pointer(variable, pointer);
  }

  void store_pointer(const Variable& variable, const InitialPointer& pointer) {
    const auto holder = symbols_.find(variable.name), target = symbols_.find(pointer.symbol);
    if (holder == symbols_.end() || pointer.offset + 8 > variable.bytes)
      tokens_.fail(variable.line, fmt::format("`{}` has no room for an address", variable.name));
    const u64 offset = holder->second.value + pointer.offset;
    if (target == symbols_.end()) {
      if (unit_.declared_functions.contains(pointer.symbol)) return;  // Such as __cxa_pure_virtual.
      tokens_.fail(variable.line, fmt::format("`{}` is not defined", pointer.symbol));
    }
    if (target->second.kind == Symbol::Kind::image) {
      module_.relocations.push_back({offset, target->second.value + pointer.addend});
      return;
    }
    std::memcpy(&module_.image[offset], &target->second.value, 8);
    const Definition* function = definitions_.at(pointer.symbol);
    if (!std::ranges::contains(pointed_to_, function)) pointed_to_.push_back(function);
  }

  std::vector<const Definition*> callees_of(const Call& call) const {
    std::vector<const Definition*> callees;
    if (call.callee.empty()) callees = pointed_to_;
    if (const auto found = definitions_.find(call.callee); found != definitions_.end())
      callees = {found->second};
    std::erase_if(callees, [&](const Definition* callee) {
      return callee->is_kernel || callee->parameters.size() != call.arguments ||
             callee->results.size() != call.results;
    });
    return callees;
  }

  static bool may_enter(const Code& code, u32 body, const Definition& callee) {
    for (u32 depth = 0; code.bodies[body].function != callee.function; body = code.bodies[body].caller) {
      if (body == 0) return true;
      if (++depth == max_call_depth) break;
    }
    return false;
  }

  /// Returns the names of the module that the kernel and its callees use.
  std::set<std::string> expand_calls(const Definition& root, Kernel& kernel, Code& code) {
    std::set<std::string> names;
    std::set<const Definition*> seen;
    code.bodies.push_back({root.function});
    for (u32 index = 0; index < code.bodies.size(); ++index) {
      code.bodies[index].first = kernel.instructions.size();
      const Body body = code.bodies[index];
      const Definition& definition = *definitions_.at(body.function->name);
      if (seen.insert(&definition).second)
        names.insert(definition.outer_names.begin(), definition.outer_names.end());
      const u32 frame_end = body.frame + definition.frame_bytes;
      if (frame_end > max_frame_bytes)
        tokens_.fail(definition.line, "a thread may have at most 512 KiB of local memory");
      kernel.resources.scratch_bytes = std::max<u32>(kernel.resources.scratch_bytes, round_up(frame_end, 4));
      const auto caller = index == 0 ? std::nullopt : std::optional(kernel.instructions[body.call].stack);
      for (const Statement& statement : definition.statements) {
        const u32 position = kernel.instructions.size();
        kernel.instructions.push_back(
            {u64{position} * instruction_bytes, instruction_bytes, 0, statement.text});
        if (!statement.call) continue;
        for (const Definition* callee : callees_of(*statement.call)) {
          if (!may_enter(code, index, *callee)) continue;
          const u32 frame = round_up(frame_end, callee->frame_alignment);
          code.bodies.push_back({callee->function, 0, frame, index, position});
          count_instructions(*callee, statement.line);
        }
      }
      lines_.attribute(definition, std::span(kernel.instructions).subspan(body.first), caller);
    }
    count_instructions(root, root.line);
    return names;
  }

  void count_instructions(const Definition& definition, u32 line) {
    instructions_ += definition.statements.size();
    if (instructions_ > max_instructions)
      tokens_.fail(line, fmt::format("with calls expanded, the kernels have more than {} instructions",
                                     max_instructions));
  }

  void add_arguments(const Definition& definition, const KernelNotes& notes, Kernel& kernel,
                     Code& code) const {
    u64 bytes = 0;
    for (const Variable& parameter : definition.parameters)
      bytes = round_up(bytes, parameter.alignment) + parameter.bytes;
    if (bytes > max_argument_bytes)
      tokens_.fail(definition.line,
                   fmt::format("a kernel's parameters may have at most {} bytes", max_argument_bytes));
    kernel.arguments = describe_arguments(definition, notes);
    kernel.argument_bytes = bytes;
    for (size_t i = 0; const Argument& argument : kernel.arguments)
      code.symbols[definition.parameters[i++].name] = {Symbol::Kind::kernel_parameter, argument.size, 1,
                                                       argument.offset};
  }

  /// Its records are in HIP's form, each with its own format.
  void add_printf_buffer(Kernel& kernel) const {
    const u32 offset = round_up(kernel.argument_bytes, 8);
    kernel.hidden_arguments.push_back({"hidden_printf_buffer", offset, 8});
    kernel.argument_bytes = offset + 8;
    module_.printf_formats = {"0:0:0,"};
  }

  /// Every `.extern .shared` array starts after the static ones.
  void lay_out_shared(const std::set<std::string>& names, Kernel& kernel, Code& code) const {
    u64 bytes = 0;
    std::vector<const Variable*> dynamic;
    for (const Variable& variable : unit_.variables) {
      if (variable.space != Space::shared || !names.contains(variable.name)) continue;
      if (variable.is_external && variable.bytes == 0) {
        dynamic.push_back(&variable);
        continue;
      }
      bytes = round_up(bytes, variable.alignment);
      code.symbols[variable.name] = {Symbol::Kind::shared, static_cast<u32>(variable.bytes), 1, bytes};
      bytes += variable.bytes;
      if (bytes > max_variable_bytes)
        tokens_.fail(variable.line, "the shared variables together are larger than 1 GiB");
    }
    if (!dynamic.empty()) {
      bytes = round_up(bytes, 16);
      for (const Variable* variable : dynamic) bytes = round_up(bytes, variable->alignment);
      for (const Variable* variable : dynamic)
        code.symbols[variable->name] = {Symbol::Kind::shared, 0, 1, bytes};
      kernel.has_dynamic_lds = true;
    }
    kernel.resources.lds_bytes = bytes;
  }

  const Unit& unit_;
  const Tokens& tokens_;
  LineTable& lines_;
  Module& module_;
  std::map<std::string, const Definition*> definitions_;
  std::vector<const Definition*> pointed_to_;
  SymbolTable symbols_;
  u64 instructions_ = 0;
};

/// Typedefs, macros and default arguments make the user's name for an instance differ from the symbol's.
void name_chosen_kernel(const Unit& unit, const Provenance& provenance, Module& module) {
  const auto holder = std::ranges::find(unit.variables, provenance.chosen_kernel.pointer, &Variable::name);
  if (holder == unit.variables.end() || holder->pointers.empty() || provenance.chosen_kernel.name.empty())
    return;
  const auto kernel = std::ranges::find(module.kernels, holder->pointers[0].symbol, &Kernel::symbol);
  if (kernel != module.kernels.end()) kernel->name = provenance.chosen_kernel.name;
}

}  // namespace

bool is_ptx(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  try {
    return Tokens(text, "").at(".version");
  } catch (const InputError&) {
    return false;
  }
}

std::string target_of(std::string_view text, const std::string& path) {
  Tokens tokens(text, path);
  return parse_heading(tokens).target;
}

Module load(std::string_view text, const Provenance& provenance) {
  if (text.size() > max_text_bytes)
    throw InputError(fmt::format("{}: PTX may have at most 256 MiB", provenance.path));
  Tokens tokens(text, provenance.path);
  const Unit unit = parse_unit(tokens);
  Module module{.target = unit.target, .compiler = compiler_of(text)};
  LineTable lines(unit, text, provenance, module);
  Linker linker(unit, tokens, lines, module);
  auto notes = read_notes(text);
  const bool ignores_offset = !heeds_offset(text);
  for (const Definition& definition : unit.definitions)
    if (definition.is_kernel)
      module.kernels.push_back(linker.link(definition, notes[definition.function->name], ignores_offset));
  name_kernels(module.kernels);
  std::ranges::for_each(module.kernels, ask_for_dynamic_lds);
  name_chosen_kernel(unit, provenance, module);
  return module;
}

}  // namespace wavegrind::loader::ptx
