#include "toolchain/ptx/notes.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "support/error.h"
#include "support/interruption.h"
#include "toolchain/cache.h"
#include "toolchain/process.h"

namespace wavegrind::toolchain::ptx {
namespace {

using llvm::StringRef;

StringRef between(StringRef text, StringRef before, StringRef ends) {
  const StringRef rest = text.split(before).second;
  return rest.substr(0, rest.find_first_of(ends));
}

std::string argument_note(StringRef kernel, StringRef name, StringRef type, StringRef qualifiers) {
  return fmt::format("//wavegrind\targument\t{}\t{}\t{}\t{}\n", kernel.str(), name.str(), type.str(),
                     qualifiers.str());
}

/// The lines `!12 = ...` of LLVM's text.
class Metadata {
 public:
  explicit Metadata(StringRef ir) {
    for (const StringRef line : llvm::split(ir, '\n')) {
      if (!line.starts_with("!")) continue;
      const auto [id, node] = line.split(" = ");
      nodes_[id] = node;
      if (node.starts_with("!DILocalVariable") && node.contains(" arg: "))
        parameters_[field(node, "scope")].push_back(node);
    }
  }

  std::string compiler() const {
    const StringRef identity = nodes_.lookup(between(nodes_.lookup("!llvm.ident"), "{", ",}"));
    return between(identity, "clang version ", " \"").str();
  }

  std::string describe_opencl(StringRef kernel, StringRef definition) const {
    const auto column = [&](StringRef key) {
      llvm::SmallVector<StringRef> strings;
      for (StringRef rest = nodes_.lookup(between(definition, key, " ")); rest.contains('"');
           rest = rest.split('"').second.split('"').second)
        strings.push_back(between(rest, "\"", "\""));
      return strings;
    };
    std::string notes;
    for (const auto& [name, type, base, qualifiers, access] :
         llvm::zip(column("!kernel_arg_name "), column("!kernel_arg_type "), column("!kernel_arg_base_type "),
                   column("!kernel_arg_type_qual "), column("!kernel_arg_access_qual "))) {
      const bool is_opaque = base == "sampler_t" || base.starts_with("image");
      notes += argument_note(kernel, name, is_opaque ? base : type, (qualifiers + " " + access).str());
    }
    return notes;
  }

  std::string describe_cuda(StringRef kernel, StringRef definition) const {
    std::string notes;
    for (const StringRef parameter : parameters_.lookup(between(definition, "!dbg ", " "))) {
      std::string stars, qualifiers;
      StringRef type = nodes_.lookup(field(parameter, "type"));
      for (; type.starts_with("!DIDerivedType"); type = nodes_.lookup(field(type, "baseType"))) {
        const StringRef tag = field(type, "tag").drop_front(StringRef("DW_TAG_").size()).split('_').first;
        if (tag == "pointer" || tag == "reference") stars += '*';
        if (tag == "restrict" || !stars.empty()) qualifiers += (tag + " ").str();
      }
      const StringRef name = type.empty()              ? "void"
                             : type.contains("name: ") ? between(type, "name: \"", "\"")
                                                       : "struct";
      notes += argument_note(kernel, between(parameter, "name: \"", "\""),
                             (name == "__half" ? "half" : name).str() + stars, qualifiers);
    }
    return notes;
  }

 private:
  static StringRef field(StringRef node, StringRef key) { return between(node, (key + ": ").str(), ",)"); }

  llvm::StringMap<StringRef> nodes_;
  llvm::StringMap<std::vector<StringRef>> parameters_;  ///< By their function's node.
};

std::optional<std::string> find_assembler() {
  const char* chosen = std::getenv("WAVEGRIND_PTXAS");
  if (chosen == nullptr || *chosen == 0) {
    const auto on_path = find_program("ptxas");
    return on_path ? on_path : find_program("/usr/local/cuda/bin/ptxas");
  }
  if (StringRef(chosen) == "none") return std::nullopt;
  if (const auto path = find_program(chosen)) return path;
  throw InputError(fmt::format("cannot find '{}', which WAVEGRIND_PTXAS names", chosen));
}

/// Line information changes how ptxas allocates registers.
std::string without_lines(StringRef text) {
  std::string kept;
  for (const StringRef line : llvm::split(text, '\n')) {
    const StringRef directive = llvm::getToken(line).first;
    if (directive == ".section") break;
    if (directive != ".loc" && directive != ".file")
      kept += ((directive == ".target" ? line.split(", debug").first : line) + "\n").str();
  }
  return kept;
}

std::string notes_from_log(StringRef log) {
  std::string notes;
  for (StringRef rest = log.split("entry function '").second; !rest.empty();
       rest = rest.split("entry function '").second) {
    const StringRef kernel = rest.split('\'').first;
    const StringRef frame = rest.split(("properties for " + kernel + "\n").str()).second;
    notes += fmt::format("//wavegrind\tassembled\t{}\t{}\t{}\n", kernel.str(),
                         between(rest, "Used ", " ").str(), between(frame, "stack frame, ", " ").str());
  }
  return notes;
}

}  // namespace

u32 architecture_number(std::string_view target) {
  u32 number = 0;
  StringRef rest = target;
  return rest.consume_front("sm_") && !rest.consumeInteger(10, number) ? number : 0;
}

std::string source_notes(std::string_view ir) {
  const Metadata metadata(ir);
  std::string notes = fmt::format("\n//wavegrind\tcompiler\tclang {}\n", metadata.compiler());
  for (const StringRef line : llvm::split(ir, '\n')) {
    if (!line.starts_with("define ")) continue;
    const StringRef name = between(line, " @", "(");
    if (line.contains("!kernel_arg_name ")) {
      notes += metadata.describe_opencl(name, line);
    } else if (StringRef(ir).contains(("ptr @" + name + ", !\"kernel\"").str())) {
      notes += metadata.describe_cuda(name, line);
    }
  }
  return notes;
}

std::string assembler_notes(const std::string& text, const std::string& target) {
  constexpr u32 oldest_known = 50;
  const std::optional<std::string> program = find_assembler();
  if (!program || architecture_number(target) < oldest_known) return "";
  const std::string own = between(text, "\n.target ", ", \n").str();
  const std::string architecture = architecture_number(own) >= architecture_number(target) ? own : target;
  const std::string code = without_lines(text);
  const CacheKey key = CacheKey().add_installed(*program).add(architecture).add(code);
  if (const std::optional<Output> cached = find_cached(key)) return cached->bytes;
  const PendingCleanup cleanup;
  const TemporaryFolder folder;
  const ProcessResult result =
      run_process({*program, "-v", "-arch=" + architecture, folder.write("kernel.ptx", code), "-o",
                   folder.path("kernel.cubin")});
  const std::string notes = notes_from_log(result.output);
  const Output output{notes.empty() ? "" : '\n' + notes};
  // A failure may be that of a full disk or of Ctrl-C, which a later run must not inherit.
  if (result.status.value_or(0) == 0) store_cached(key, output);
  return output.bytes;
}

}  // namespace wavegrind::toolchain::ptx
