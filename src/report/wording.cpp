#include "report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "profile/rates.h"
#include "report/page.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("-_./:=,@+%").contains(letter);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::string per_wave(u64 events, const profile::Launch& launch) {
  return amount(profile::ratio(events, launch.waves).value_or(0));
}

std::string estimated(const std::string& number) {
  if (number == "<1%") return "~0%";
  if (number == ">99%") return "~100%";
  return number.empty() ? "" : "~" + number;
}

std::string extent(const Dim3& size, u32 dimensions) {
  return fmt::to_string(fmt::join(size.begin(), size.begin() + dimensions, "x"));
}

std::string shell_words(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + shell_word(word);
  return text;
}

std::string place(const profile::Launch& launch, u32 file, u32 line) {
  return place(launch.files[file].path, line);
}

std::string place(const std::string& path, u32 line) {
  const std::string name = path.substr(path.rfind('/') + 1);
  return line == 0 ? name : fmt::format("{}:{}", name, line);
}

std::string access_name(const profile::Launch& launch, profile::Space space, profile::Direction direction,
                        std::optional<u32> buffer) {
  constexpr std::array spaces{"global", "local", "scratch", "global", "image"};
  constexpr std::array directions{"read", "write", "atomic"};
  constexpr int longest_name = 12;
  std::string target = spaces[static_cast<size_t>(space)];
  if (buffer) {
    const profile::Buffer& named = launch.buffers[*buffer];
    target = shortened(named.name, longest_name) + (named.image ? " image" : is_argument(named) ? "[]" : "");
  }
  return fmt::format("{} {}", target,
                     space == profile::Space::scalar ? "scalar" : directions[static_cast<size_t>(direction)]);
}

bool is_argument(const profile::Buffer& buffer) { return !buffer.name.starts_with('('); }

Sources::Sources(const profile::Launch& launch) {
  for (const profile::SourceFile& file : launch.files) lines_.push_back(split(file.text, '\n'));
}

std::string Sources::line(u32 file, u32 number) const {
  // No page is wider, and a generated file may be one huge line.
  constexpr size_t most_bytes = 1000;
  if (number == 0 || number > lines_[file].size()) return {};
  std::string text;
  for (const char letter : printable(lines_[file][number - 1].substr(0, most_bytes))) {
    if (letter != ' ' || (!text.empty() && text.back() != ' ')) text += letter;
  }
  if (text.ends_with(' ')) text.pop_back();
  return text;
}

}  // namespace wavegrind::report
