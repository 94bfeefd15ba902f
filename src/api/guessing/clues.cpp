#include "api/guessing/clues.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <optional>

#include "api/arguments/scalar.h"
#include "support/gfx.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

using Role = Meaning::Role;

struct Vocabulary {
  std::string_view words;
  Meaning meaning;
};

// The first row with a word of the name decides: `filter_width` is no width, and `row_stride` no row count.
constexpr Vocabulary vocabularies[] = {
    {"offset off ofs start base first begin", {Role::offset}},
    {"radius rad r halo", {Role::constant, 2}},
    {"filter kernel window ksize taps kw kh", {Role::constant, 5}},
    {"pad padding border inc incx incy step dilation shift bit pass stage level flag flags mode seed val "
     "value",
     {Role::constant, 1}},
    {"channels nchannels components batch batches heads", {Role::constant, 4}},
    {"iterations iteration iters iter niter niters maxiter steps nsteps rounds reps repeat repeats loops",
     {Role::constant, 64}},
    {"clusters nclusters centroids classes features nfeatures dims tile block chunk per",
     {Role::constant, 16}},
    {"bins nbins buckets", {Role::constant, 256}},
    {"pitch stride ld lda ldb ldc", {Role::pitch}},
    {"width w cols col ncols columns nx dimx sizex xsize", {Role::columns}},
    {"height h rows row nrows m ny dimy sizey ysize", {Role::rows}},
    {"depth nz dimz sizez zsize slices", {Role::layers}},
    {"total pixels npixels elements numel", {Role::total}},
    {"n size count len length num dim", {Role::count}},
};

/// `numRows2` as `num rows`.
std::string spaced_words(std::string_view name) {
  std::string spaced;
  for (size_t i = 0; i < name.size(); ++i) {
    const auto letter = static_cast<u8>(name[i]);
    if (i > 0 && std::isupper(letter) != 0 && std::islower(static_cast<u8>(name[i - 1])) != 0) spaced += ' ';
    spaced += std::isalpha(letter) != 0 ? name[i] : ' ';
  }
  return lower_case(spaced);
}

bool has_word(std::string_view name, std::string_view list) {
  const std::string spaced = spaced_words(name);
  const std::vector<std::string_view> parts = words(spaced, " ");
  return std::ranges::find_first_of(parts, words(list, " ")) != parts.end();
}

/// Whether an operand such as `v3` or `v[2:5]` holds the register.
bool holds(std::string_view operand, char file, u32 number) {
  if (operand == fmt::format("{}{}", file, number)) return true;
  const std::vector<std::string_view> parts = words(operand, "[:]");
  return parts.size() == 3 && parts[0] == std::string_view(&file, 1) && parse_count(parts[1]) <= number &&
         number <= parse_count(parts[2]);
}

/// Whether the first instruction that names a register reads it.
bool reads_initial(const loader::Kernel& kernel, char file, u32 number) {
  const auto names_it = [&](std::string_view operand) { return holds(operand, file, number); };
  for (const loader::Instruction& instruction : kernel.instructions) {
    const std::vector<std::string_view> parts = words(instruction.text, " ,");
    if (parts.size() < 2) continue;
    if (std::any_of(parts.begin() + 2, parts.end(), names_it)) return true;
    if (names_it(parts[1])) return parts[0].starts_with("s_cmp") || parts[0].starts_with("s_mulk");
  }
  return false;
}

/// Bare assembly is given every id, so only its instructions tell which it uses.
u32 dimensions_in_assembly(const loader::Module& module, const loader::Kernel& kernel) {
  const u32 rsrc2 = kernel.descriptor.rsrc2;
  const Gfx gfx(module.target);
  const bool shares_v0 = gfx.has_unified_registers() || gfx.major >= 11;
  u32 group_id = (rsrc2 >> 1 & 31) + (rsrc2 >> 7 & 1);  // After the user's registers and the x id.
  u32 dimensions = 1;
  for (const u32 axis : {1U, 2U}) {
    const bool by_group = (rsrc2 >> (7 + axis) & 1) != 0 && reads_initial(kernel, 's', group_id++);
    const bool by_item = (rsrc2 >> 11 & 3) >= axis && (shares_v0 || reads_initial(kernel, 'v', axis));
    if (by_group || by_item) dimensions = axis + 1;
  }
  return dimensions;
}

u32 dimensions_in_code(const loader::Module& module, const loader::Kernel& kernel) {
  if (!module.target.starts_with("gfx")) {
    const auto reads = [&](std::string_view special) {
      return std::ranges::any_of(kernel.instructions, [&](const loader::Instruction& instruction) {
        return instruction.text.contains(special);
      });
    };
    return reads("id.z") ? 3 : reads("id.y") ? 2 : 1;
  }
  // COMPUTE_PGM_RSRC2 enables the group's y and z ids in bits 8 and 9, and counts the item's in bits 11
  // and 12.
  const u32 rsrc2 = kernel.descriptor.rsrc2;
  const u32 extra = std::max<u32>(std::bit_width(rsrc2 >> 8 & 3), rsrc2 >> 11 & 3);
  return extra >= 2 && !kernel.declares_arguments ? dimensions_in_assembly(module, kernel)
                                                  : 1 + std::min(extra, 2U);
}

/// Nothing unless the sources name every dimension that they use outright.
std::optional<u32> dimensions_in_source(const loader::Module& module) {
  constexpr std::string_view readers[] = {"get_global_id", "get_local_id", "get_group_id", "threadIdx",
                                          "blockIdx"};
  std::optional<u32> dimensions;
  for (const loader::SourceFile& file : module.files) {
    if (file.text.empty()) return std::nullopt;
    for (const std::string_view reader : readers) {
      for (size_t at = file.text.find(reader); at != std::string::npos; at = file.text.find(reader, at + 1)) {
        const size_t next = file.text.find_first_not_of(" (.", at + reader.size());
        const size_t axis = std::string_view(reader.ends_with("Idx") ? "xyz" : "012")
                                .find(next == std::string::npos ? '?' : file.text[next]);
        if (axis == std::string_view::npos) return std::nullopt;
        dimensions = std::max<u32>(dimensions.value_or(1), axis + 1);
      }
    }
  }
  return dimensions;
}

/// The registers that point to the arguments follow those of the scratch descriptor, the dispatch and the
/// queue.
std::string argument_registers(const loader::Kernel& kernel) {
  const u32 enabled = kernel.descriptor.code_properties;
  const u32 first = 4 * (enabled & 1) + 2 * std::popcount(enabled & 6);
  return fmt::format("s[{}:{}]", first, first + 1);
}

}  // namespace

Meaning meaning_of(std::string_view name) {
  for (const Vocabulary& vocabulary : vocabularies) {
    if (has_word(name, vocabulary.words)) return vocabulary.meaning;
  }
  return {};
}

std::string_view real_for(std::string_view name) {
  if (has_word(name, "min minimum lo low lower xmin ymin")) return "0";
  return has_word(name, "max maximum hi high upper xmax ymax") ? "1" : "0.5";
}

u32 used_dimensions(const loader::Module& module, const loader::Kernel& kernel) {
  // Unoptimised code and code with calls ask for every id, whether or not they use it.
  const u32 dimensions = dimensions_in_code(module, kernel);
  return dimensions < 3 ? dimensions : dimensions_in_source(module).value_or(3);
}

std::vector<loader::Argument> implied_arguments(const loader::Kernel& kernel) {
  constexpr std::string_view load = "s_load_dword";
  constexpr u64 max_words = 1024;
  const std::string base = argument_registers(kernel);
  std::vector<bool> paired;  // For each word of the arguments: whether a wider load reads it.
  for (const loader::Instruction& instruction : kernel.instructions) {
    const std::vector<std::string_view> parts = words(instruction.text, " ,");
    if (parts.size() < 4 || !parts[0].starts_with(load)) continue;
    if (parts[2] == base && parts[3].starts_with("0x")) {
      const u64 count = parts[0] == load ? 1 : parse_count(parts[0].substr(load.size() + 1));
      const u64 first = std::min(parse_count(parts[3]) / 4, max_words);
      paired.resize(std::max(paired.size(), first + count));
      if (count > 1) std::fill_n(paired.begin() + first, count, true);
    }
    if (parts[1].starts_with(base.substr(0, base.find(':') + 1))) break;
  }
  std::vector<loader::Argument> arguments;
  for (u32 word = 0; word < paired.size(); word += arguments.back().size / 4) {
    if (word % 2 == 0 && word + 1 < paired.size() && paired[word] && paired[word + 1]) {
      arguments.push_back({.kind = loader::ArgumentKind::global_buffer, .offset = 4 * word, .size = 8});
    } else {
      arguments.push_back({.type = "uint", .offset = 4 * word, .size = 4});
    }
  }
  return arguments;
}

}  // namespace wavegrind::api
