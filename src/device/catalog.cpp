#include "device/catalog.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <tuple>

#include "device/keys.h"
#include "support/embedded.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind {
std::span<const EmbeddedFile> device_files();
std::span<const EmbeddedFile> family_files();
}  // namespace wavegrind

namespace wavegrind::device {
namespace {

constexpr std::string_view extension = ".toml";
constexpr u64 largest_file = 1 << 18;

std::string stem(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return std::string(path.substr(0, path.size() - extension.size()));
}

/// Lower-case letters and digits alone, without a vendor's name in front or target features behind.
std::string simplified(std::string_view name) {
  std::string letters;
  for (const unsigned char letter : name.substr(0, name.find(':'))) {
    if (std::isalnum(letter) != 0) letters += static_cast<char>(std::tolower(letter));
  }
  for (const std::string_view vendor : {"amd", "nvidia"}) {
    if (letters.starts_with(vendor)) letters.erase(0, vendor.size());
  }
  return letters;
}

bool is_path(std::string_view name) {
  return name.size() > extension.size() && lower_case(name).ends_with(extension);
}

Description parse(const EmbeddedFile& file) { return parse_description(file.text, std::string(file.name)); }

const EmbeddedFile* find_by_name(std::span<const EmbeddedFile> files, std::string_view name) {
  const auto file = std::ranges::find(files, simplified(name),
                                      [](const EmbeddedFile& each) { return simplified(stem(each.name)); });
  return file == files.end() ? nullptr : &*file;
}

const EmbeddedFile* find_built_in(std::string_view name) {
  if (const EmbeddedFile* file = find_by_name(device_files(), name)) return file;
  const std::string wanted = simplified(name);
  for (const EmbeddedFile& file : device_files()) {
    const Description description = parse(file);
    if (simplified(description.title) == wanted ||
        std::ranges::contains(description.aliases, wanted, simplified)) {
      return &file;
    }
  }
  return nullptr;
}

std::string unknown_device(std::string_view name) {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : device_files()) names.push_back(stem(file.name));
  return fmt::format("unknown device '{}'{}: the built-in ones are {}; a device file's name ends in {}", name,
                     did_you_mean(name, names), fmt::join(names, ", "), extension);
}

/// Only built-in files are bases, so a user's file cannot make a cycle.
Description with_bases(Description description) {
  if (description.extends.empty()) return description;
  const EmbeddedFile* base = find_by_name(family_files(), description.extends);
  if (base == nullptr) base = find_built_in(description.extends);
  if (base == nullptr) {
    throw InputError(
        fmt::format("{}: extends must name a built-in device, and '{}' is none: see `wavegrind devices`",
                    description.path, description.extends));
  }
  inherit(description, with_bases(parse(*base)));
  return description;
}

Description describe(const std::string& name) {
  if (is_path(name)) return parse_description(clean_text(read_file(name, largest_file), name), name);
  const EmbeddedFile* file = find_built_in(name);
  if (file == nullptr) throw InputError(unknown_device(name));
  return parse(*file);
}

}  // namespace

Device load_device(std::string_view name, std::span<const Override> overrides, Use use) {
  Description description = with_bases(describe(std::string(name)));
  for (const auto& [key, value] : overrides) {
    description.settings[key] = {{key, value, Confidence::assumed, "set for this run"},
                                 fmt::format("{}={}", key, value)};
  }
  Device device = build_device(description, stem(description.path));
  if (device.pattern_only && use != Use::pattern) {
    throw InputError(fmt::format(
        "{} cannot run kernels: only its rules for one access are known, which `wavegrind pattern` shows",
        device.name));
  }
  for (const auto& [key, value] : overrides)
    device.what_if.settings.push_back(fmt::format("{}={}", key, value));
  return device;
}

std::optional<std::string> device_for_target(std::string_view target) {
  const EmbeddedFile* file = find_built_in(target);
  return file == nullptr ? std::nullopt : std::optional(stem(file->name));
}

std::vector<Device> built_in_devices(Use use) {
  std::vector<Device> devices;
  for (const EmbeddedFile& file : device_files())
    devices.push_back(load_device(stem(file.name), {}, Use::pattern));
  std::erase_if(devices, [&](const Device& device) { return device.pattern_only && use != Use::pattern; });
  std::ranges::sort(devices, {}, [](const Device& device) {
    return std::tuple(device.vendor, !device.pattern_only, device.target.size(), device.target, device.name);
  });
  return devices;
}

}  // namespace wavegrind::device
