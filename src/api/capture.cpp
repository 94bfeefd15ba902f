#include "api/capture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "api/arguments/npy.h"
#include "api/arguments/options.h"
#include "engine/image/layout.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

namespace fs = std::filesystem;

constexpr const char* launch_file = "launch.txt";
constexpr u64 max_launch_file_bytes = 16 << 20;

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Never an existing folder, in which the user may have edited a kernel.
fs::path make_folder(const fs::path& parent, std::string name) {
  constexpr size_t longest_name = 200;
  name.resize(std::min(name.size(), longest_name));
  std::ranges::replace_if(name, [](char letter) { return letter == '/' || letter == '.'; }, '_');
  std::error_code error;
  fs::create_directories(parent, error);
  for (u32 number = 1; !error || error == std::errc::file_exists; ++number) {
    fs::path folder = parent / (number == 1 ? name : fmt::format("{}-{}", name, number));
    if (fs::create_directory(folder, error)) return folder;
  }
  throw InputError(fmt::format("cannot make a folder in {}: {}", parent.string(), error.message()));
}

/// Whether the source and the options give the very code that ran. They do not for a linked program, nor for
/// a binary that was built with other options.
bool is_reproducible(const Origin& origin) try {
  return !origin.source.text.empty() &&
         build_source(origin.source, origin.build.module->target, origin.options).binary ==
             origin.build.binary;
} catch (const InputError&) {
  return false;
}

/// The build options with absolute include folders, so that they hold in any working folder.
std::string portable_options(const Origin& origin) {
  std::vector<std::string> words = toolchain::user_arguments(origin.options);
  if (origin.source.text.contains("include")) words.insert(words.begin(), "-I.");
  std::string text;
  for (const std::string& word : words) {
    const std::string portable =
        word.starts_with("-I")
            ? "-I" + (fs::path(origin.working_folder) / word.substr(2)).lexically_normal().string()
            : word;
    if (!text.empty()) text += ' ';
    for (const char letter : portable) {
      if (std::string_view(" \t\"'\\").contains(letter)) text += '\\';
      text += letter == '\n' ? ' ' : letter;
    }
  }
  return text;
}

/// A number or a vector as text, if that reads back as the same bytes.
std::optional<std::string> spell(const loader::Kernel& kernel, size_t position,
                                 const ValueArgument& value) try {
  const std::optional<VectorType> type = parse_type(kernel.arguments[position].type);
  if (!type || type->bytes() != value.bytes.size()) return std::nullopt;
  std::vector<std::string> numbers;
  for (u32 lane = 0; lane < type->lanes; ++lane) {
    u64 bits = 0;
    std::memcpy(&bits, &value.bytes[lane * type->scalar.bytes], type->scalar.bytes);
    numbers.push_back(type->scalar == float_type ? fmt::to_string(std::bit_cast<f32>(static_cast<u32>(bits)))
                      : type->scalar == double_type ? fmt::to_string(std::bit_cast<f64>(bits))
                                                    : format_scalar(bits, type->scalar));
  }
  std::string text = fmt::to_string(fmt::join(numbers, ","));
  if (std::get<ValueArgument>(parse_argument(kernel, position, text).value).bytes == value.bytes) return text;
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

std::string spell(const SamplerArgument& sampler) {
  constexpr std::array addressings{"clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
  return fmt::format("sampler:{},{},{}",
                     sampler.filter == engine::image::Filter::linear ? "linear" : "nearest",
                     sampler.normalized ? "normalized" : "unnormalized",
                     addressings[static_cast<size_t>(sampler.addressing)]);
}

std::string packed_texels(const ImageArgument& image) {
  const auto [width, rows, slices] = image.shape.size;
  const u64 row_bytes = u64{width} * image.format.texel_bytes();
  const engine::image::Layout layout = row_layout(image.shape, image.format.texel_bytes());
  std::string texels;
  for (u64 row = 0; row < u64{rows} * slices; ++row) {
    texels += as_text(
        image.bytes.subspan(row / rows * layout.slice_pitch + row % rows * layout.row_pitch, row_bytes));
  }
  return texels;
}

/// Returns the argument's value for `--arg`.
std::string save_argument(const fs::path& folder, const loader::Kernel& kernel, size_t position,
                          const Argument& argument) {
  const auto save = [&](std::string_view extension, std::string_view bytes) {
    const std::string name = fs::path(argument_name(kernel, position)).filename().concat(extension);
    write_file(folder / name, bytes);
    return '@' + name;
  };
  if (const auto* local = std::get_if<LocalArgument>(&argument)) return fmt::format("local:{}", local->bytes);
  if (const auto* value = std::get_if<ValueArgument>(&argument)) {
    const std::optional<std::string> text = spell(kernel, position, *value);
    return text ? *text : save(".bin", as_text(value->bytes));
  }
  if (const auto* sampler = std::get_if<SamplerArgument>(&argument)) return spell(*sampler);
  if (const auto* image = std::get_if<ImageArgument>(&argument)) {
    const auto sides = std::span(image->shape.size).first(coordinate_count(image->shape.geometry));
    return fmt::format("image:{}:{}:{}", fmt::join(sides, "x"), image->format.name(),
                       save(".bin", packed_texels(*image)));
  }
  const std::span<const std::byte> bytes = std::get<BufferArgument>(argument).bytes;
  if (bytes.empty()) return "null";
  const std::optional<VectorType> type = parse_type(kernel.arguments[position].type);
  const bool typed = type && bytes.size() % type->scalar.bytes == 0;
  return save(".npy", format_npy({typed ? type->scalar : uchar_type, bytes.size()}, bytes));
}

void note_shared_memory(const loader::Kernel& kernel, const Launch& launch,
                        std::vector<std::string>& caveats) {
  for (size_t later = 0; later < launch.arguments.size(); ++later) {
    for (size_t earlier = 0; earlier < later; ++earlier) {
      const auto* a = std::get_if<BufferArgument>(&launch.arguments[earlier]);
      const auto* b = std::get_if<BufferArgument>(&launch.arguments[later]);
      if (a == nullptr || b == nullptr) continue;
      if (std::max(a->bytes.data(), b->bytes.data()) >=
          std::min(std::to_address(a->bytes.end()), std::to_address(b->bytes.end()))) {
        continue;
      }
      caveats.push_back(fmt::format("`{}` and `{}` share memory, but a replay gives each a copy",
                                    argument_name(kernel, earlier), argument_name(kernel, later)));
    }
  }
}

fs::path find_capture(const fs::path& folder, const std::string& kernel) {
  std::error_code error;
  if (fs::exists(folder / launch_file, error)) return folder;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    const bool wanted = kernel.empty() || name == kernel || name.starts_with(kernel + '-');
    if (wanted && fs::exists(entry.path() / launch_file, error)) names.push_back(entry.path());
  }
  if (names.size() == 1) return names[0];
  if (names.empty()) {
    throw InputError(fmt::format("{} is a folder, and holds no launch{} from `wavegrind run --capture`",
                                 folder.string(), kernel.empty() ? "" : " of " + kernel));
  }
  std::ranges::sort(names);
  throw InputError(
      fmt::format("{} holds several launches: name one\n  {}", folder.string(), fmt::join(names, "\n  ")));
}

void read_line(const fs::path& folder, std::string_view line, Request& saved) {
  const std::string_view key = line.substr(0, line.find_first_of(" \t"));
  const std::string value(trim(line.substr(key.size())));
  if (key == "file") {
    saved.file = folder / value;
  } else if (key == "kernel") {
    saved.kernel = value;
  } else if (key == "device") {
    saved.devices = {value};
  } else if (key == "build-options") {
    saved.build.build_options += value + ' ';
  } else if (key == "global" || key == "local") {
    (key == "global" ? saved.launch.global : saved.launch.local) = parse_sizes(key, value);
  } else if (key == "offset") {
    saved.launch.offset = parse_offset(key, value);
  } else if (key == "arg") {
    Setting& setting = saved.launch.arguments.emplace_back(parse_setting(key, value));
    if (const size_t at = setting.value.find('@'); at != std::string::npos) {
      setting.value.replace(at + 1, std::string::npos, folder / setting.value.substr(at + 1));
    }
  } else {
    throw InputError(fmt::format("unknown key '{}'", key));
  }
}

Request read_capture(const fs::path& folder) {
  const std::string path = folder / launch_file;
  const std::string text = clean_text(read_file(path, max_launch_file_bytes), path);
  Request saved;
  size_t number = 0;
  for (const std::string_view padded : split(text, '\n')) {
    ++number;
    const std::string_view line = trim(padded);
    try {
      if (!line.empty() && !line.starts_with('#')) read_line(folder, line, saved);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", path, number, error.what()));
    }
  }
  if (saved.file.empty()) throw InputError(path + " has no `file` line");
  return saved;
}

}  // namespace

SavedCapture save_capture(const std::string& parent, const Origin& origin, const loader::Kernel& kernel,
                          const Launch& launch) {
  const fs::path folder = make_folder(parent, kernel.name);
  SavedCapture saved{folder};
  const bool editable = is_reproducible(origin);
  const std::string file = editable ? origin.source.path : "program.co";
  write_file(folder / file, editable ? origin.source.text : origin.build.binary);
  if (!editable) saved.caveats.emplace_back("it was not built from one source, so only its binary is saved");
  note_shared_memory(kernel, launch, saved.caveats);

  std::string text = "# Options for `wavegrind profile FOLDER`. Those on the command line replace them.\n";
  const auto add = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("{} {}\n", key, value);
  };
  const Grid& grid = launch.grid;
  const auto axes = [&](const auto& all) {
    return fmt::to_string(fmt::join(std::span(all).first(grid.dimensions), ","));
  };
  add("file", file);
  add("kernel", kernel.name);
  add("device", origin.device);
  add("build-options", editable ? portable_options(origin) : "");
  add("global", axes(grid.global));
  add("local", axes(grid.local));
  add("offset", grid.offset == Grid{}.offset ? "" : axes(grid.offset));
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    add("arg", argument_name(kernel, i) + '=' + save_argument(folder, kernel, i, launch.arguments[i]));
  }
  write_file(folder / launch_file, text);
  return saved;
}

void unwrap_capture(Request& request) {
  std::error_code unknown;
  if (!fs::is_directory(request.file, unknown)) return;
  const Request saved = read_capture(find_capture(request.file, request.kernel));
  const auto fill = [](auto& own, const auto& other) {
    if (own.empty()) own = other;
  };
  request.file = saved.file;
  fill(request.kernel, saved.kernel);
  fill(request.devices, saved.devices);
  request.build.build_options.insert(0, saved.build.build_options);
  LaunchOptions& launch = request.launch;
  if (launch.groups.empty()) fill(launch.global, saved.launch.global);
  fill(launch.local, saved.launch.local);
  fill(launch.offset, saved.launch.offset);
  const std::vector<Setting> given = launch.arguments;
  for (size_t position = 0; position < saved.launch.arguments.size(); ++position) {
    const Setting& setting = saved.launch.arguments[position];
    const auto replaces = [&](const Setting& own) {
      return own.name == setting.name || own.name == std::to_string(position);
    };
    if (std::ranges::none_of(given, replaces)) launch.arguments.push_back(setting);
  }
}

}  // namespace wavegrind::api
