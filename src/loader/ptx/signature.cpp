#include "loader/ptx/signature.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

#include "loader/names.h"

namespace wavegrind::loader::ptx {
namespace {

std::vector<ArgumentNote> from_mangled_name(const Definition& kernel) {
  std::vector<Kernel> typed(1);
  typed[0].symbol = kernel.function->name;
  typed[0].arguments.resize(kernel.parameters.size());
  name_kernels(typed);
  std::vector<ArgumentNote> notes;
  for (const Argument& argument : typed[0].arguments)
    if (!argument.type.empty()) notes.push_back({"", argument.type, argument.is_const ? "const" : ""});
  return notes;
}

/// The parameters that are read and never reach an address, following moves and sums in the text's order.
std::set<std::string> numbers_among(const Definition& kernel) {
  std::set<std::string> numbers, pointers;
  std::map<std::string, std::string> origins;
  for (const Statement& statement : kernel.statements) {
    llvm::SmallVector<llvm::StringRef, 8> words;
    llvm::SplitString(statement.text, words, " ,+]");
    if (words[0].starts_with("@")) words.erase(words.begin());
    if (words.size() < 3) continue;
    const auto origin = [&](llvm::StringRef word) { return origins[word.ltrim('[').str()]; };
    if (words[0].starts_with("ld.param")) {
      numbers.insert(origins[words[1].str()] = words[2].ltrim('[').str());
    } else if (words[0].starts_with("cvta")) {
      pointers.insert(origin(words[2]));
    } else if (words[0].starts_with("mov.") || words[0].starts_with("add.") || words[0].starts_with("mad.")) {
      const std::string first = words[0].starts_with("mad.") ? "" : origin(words[2]);
      origins[words[1].str()] = first.empty() ? origin(words.back()) : first;
    } else {
      for (const llvm::StringRef word : words)
        if (word.starts_with("[")) pointers.insert(origin(word));
    }
  }
  std::erase_if(numbers, [&](const std::string& name) { return pointers.contains(name); });
  return numbers;
}

std::string number_type(const Variable& parameter) {
  constexpr const char* floats[] = {"", "half", "float", "double", ""};
  const size_t size = std::countr_zero(parameter.type.bytes() | 16);
  // Compilers declare every integer as unsigned, and newer ones every float as bits.
  return parameter.is_array || parameter.type.kind != Type::Kind::floating ? "" : floats[size];
}

ArgumentKind kind_of(const Variable& parameter, const std::string& type, bool may_be_pointer) {
  if (type == "sampler_t" || parameter.opaque == ".samplerref") return ArgumentKind::sampler;
  if ((type.starts_with("image") && type.ends_with("_t")) || !parameter.opaque.empty())
    return ArgumentKind::image;
  if (parameter.pointee == Space::shared) return ArgumentKind::local_buffer;
  if (parameter.pointee == Space::constant) return ArgumentKind::constant_buffer;
  const bool could_hold = !parameter.is_array && parameter.bytes == 8 && !parameter.type.is_float();
  const bool points = type.empty() ? may_be_pointer : type.find_first_of("*&") != std::string::npos;
  return parameter.pointee || (could_hold && points) ? ArgumentKind::global_buffer : ArgumentKind::value;
}

}  // namespace

std::vector<Argument> describe_arguments(const Definition& kernel, const KernelNotes& notes) {
  const size_t count = kernel.parameters.size();
  std::vector<ArgumentNote> known = notes.arguments;
  if (known.size() != count) known = from_mangled_name(kernel);
  std::set<std::string> numbers;
  if (known.size() != count) {
    known.assign(count, {});
    numbers = numbers_among(kernel);
  }
  std::vector<Argument> arguments;
  for (u64 offset = 0; const Variable& parameter : kernel.parameters) {
    const ArgumentNote& note = known[arguments.size()];
    const auto has = [&](std::string_view word) { return note.qualifiers.contains(word); };
    const bool generated =
        parameter.name == fmt::format("{}_param_{}", kernel.function->name, arguments.size());
    offset = round_up(offset, parameter.alignment);
    Argument argument{.name = generated ? note.name : parameter.name,
                      .type = note.type.empty() ? number_type(parameter) : note.type,
                      .kind = kind_of(parameter, note.type, !numbers.contains(parameter.name)),
                      .offset = static_cast<u32>(offset),
                      .size = static_cast<u32>(parameter.bytes),
                      .pointee_alignment = parameter.pointee_alignment,
                      .is_const = has("const"),
                      .is_restrict = has("restrict"),
                      .is_volatile = has("volatile")};
    if (argument.kind == ArgumentKind::image)
      argument.access = has("write_only") ? "write_only" : has("read_write") ? "read_write" : "read_only";
    offset += parameter.bytes;
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

}  // namespace wavegrind::loader::ptx
