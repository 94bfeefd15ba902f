#include "api/guessing/images.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "api/arguments/image.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

using namespace engine::image;

bool is_written(const loader::Argument& image) { return image.access == "write_only"; }

/// The source from the start of each line of the kernel that has an image instruction.
std::vector<std::string_view> image_lines(const loader::Module& module, const loader::Kernel& kernel) {
  std::map<u32, std::vector<std::string_view>> files;
  std::vector<std::string_view> found;
  for (const loader::Instruction& instruction : kernel.instructions) {
    if (!instruction.text.starts_with("image_") && !instruction.text.contains("_format_")) continue;
    const loader::Frame& frame = module.stacks[instruction.stack].front();
    if (frame.line == 0) continue;
    const std::string_view text = module.files[frame.file].text;
    std::vector<std::string_view>& lines = files[frame.file];
    if (lines.empty()) lines = split(text, '\n');
    if (frame.line <= lines.size()) found.emplace_back(lines[frame.line - 1].begin(), text.end());
  }
  return found;
}

/// `f`, `i` or `ui`, as in the first call that names the image, or else in the first of its kind.
std::string_view number_suffix(std::span<const std::string_view> lines, const loader::Argument& image) {
  constexpr size_t longest_call = 400;
  const std::string_view function = is_written(image) ? "write_image" : "read_image";
  std::string_view first;
  for (const std::string_view line : lines) {
    const std::vector<std::string_view> tokens = words(line.substr(0, longest_call), "()+-*/=, \t\r\n");
    for (size_t i = 0; i + 1 < tokens.size(); ++i) {
      if (!tokens[i].starts_with(function)) continue;
      const std::string_view suffix = tokens[i].ends_with("ui") ? "ui" : tokens[i].ends_with('i') ? "i" : "f";
      if (tokens[i + 1] == image.name) return suffix;
      if (first.empty()) first = suffix;
    }
  }
  return first.empty() ? "f" : first;
}

/// The compiler fetches only the components that are used.
bool reads_red_alone(const loader::Kernel& kernel) {
  return std::ranges::none_of(kernel.instructions, [](const loader::Instruction& instruction) {
    const std::string_view text = instruction.text;
    if (text.starts_with("buffer_load_") && text.contains("_xy")) return true;
    return (text.starts_with("image_sample") || text.starts_with("image_load")) &&
           !text.contains("dmask:0x1");
  });
}

}  // namespace

std::string guess_image_format(const loader::Module& module, const loader::Kernel& kernel,
                               const loader::Argument& image) {
  const bool has_reads = std::ranges::any_of(kernel.arguments, [](const loader::Argument& argument) {
    return argument.kind == loader::ArgumentKind::image && !is_written(argument);
  });
  return fmt::format("{}32{}", has_reads && reads_red_alone(kernel) ? "r" : "rgba",
                     number_suffix(image_lines(module, kernel), image));
}

std::string image_text(const loader::Argument& image, const std::string& format, const Dim3& extent,
                       u32 dimensions) {
  const Geometry geometry = geometry_of(image.type).value_or(Geometry::d2);
  std::vector<u32> sizes;
  for (u32 axis = 0; axis < coordinate_count(geometry); ++axis) {
    // An axis that the grid lacks is one that each work-item loops over, or folds its id into.
    const bool follows_grid = axis < dimensions && (dimensions > 1 || coordinate_count(geometry) == 1);
    const u32 open = axis < std::min(2U, engine::image::dimensions(geometry)) ? 1024 : 4;
    sizes.push_back(std::min(follows_grid ? extent[axis] : open, max_size(geometry, axis)));
  }
  const std::string_view fill = is_written(image) ? "" : format.ends_with('f') ? ":random" : ":random:256";
  return fmt::format("image:{}:{}{}", fmt::join(sizes, "x"), format, fill);
}

}  // namespace wavegrind::api
