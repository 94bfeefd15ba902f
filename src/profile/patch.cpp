#include "profile/patch.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "support/text.h"

namespace wavegrind::profile {
namespace {

constexpr u32 context_lines = 3;
constexpr std::string_view no_newline = "\\ No newline at end of file";

/// With their line ends. One line may become several.
struct Line {
  std::string before;
  std::string after;
};

/// The changed lines and those around them, by number.
using Lines = std::map<u32, Line>;

/// As git spells a name in a diff's header.
std::string header_name(std::string_view path) {
  const auto is_odd = [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; };
  std::string name;
  for (const unsigned char letter : path)
    name += is_odd(letter) ? fmt::format("\\{:03o}", letter) : std::string(1, letter);
  if (name != path) return "\"a/" + name + "\"";
  return "a/" + name + (path.contains(' ') ? "\t" : "");
}

/// Returns how many lines that made.
u32 write_lines(std::string& hunk, char mark, std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (const std::string_view line : lines) hunk += fmt::format("{}{}\n", mark, line);
  if (!text.ends_with('\n')) hunk += fmt::format("{}\n", no_newline);
  return lines.size();
}

std::string write_file_patch(std::string name, const Lines& lines) {
  std::string patch = fmt::format("--- {}\n", name);
  name[name.find('a')] = 'b';
  patch += fmt::format("+++ {}\n", name);
  u32 added = 0;
  for (auto line = lines.begin(); line != lines.end();) {
    const u32 first = line->first;
    u32 before = 0, after = 0;
    std::string hunk;
    for (; line != lines.end() && line->first == first + before; ++line, ++before) {
      const bool changes = line->second.before != line->second.after;
      if (changes) write_lines(hunk, '-', line->second.before);
      after += write_lines(hunk, changes ? '+' : ' ', line->second.after);
    }
    patch += fmt::format("@@ -{},{} +{},{} @@\n{}", first, before, first + added, after, hunk);
    added += after - before;
  }
  return patch;
}

/// Of a patch that `write_file_patch` made, after its header.
Lines read_lines(std::span<const std::string_view> rows) {
  Lines lines;
  u32 next = 0;
  char last_mark = 0;
  for (const std::string_view row : rows) {
    if (row.starts_with("@@ -")) std::from_chars(row.data() + 4, row.data() + row.size(), next);
    if (row.empty() || row.starts_with('@')) continue;
    const std::string text = std::string(row.substr(1)) + "\n";
    if (row[0] == ' ') lines[next++] = {text, text};
    if (row[0] == '-') lines[next++] = {text, ""};
    Line& line = lines[next - 1];
    if (row[0] == '+') line.after += text;
    if (row == no_newline && last_mark != '+' && !line.before.empty()) line.before.pop_back();
    if (row == no_newline && last_mark != '-' && !line.after.empty()) line.after.pop_back();
    last_mark = row[0];
  }
  return lines;
}

/// The smallest edit that makes a line's change.
Edit edit_of(const Line& line) {
  const auto [before, after] = std::ranges::mismatch(line.before, line.after);
  const auto [before_end, after_end] = std::mismatch(line.before.rbegin(), std::reverse_iterator(before),
                                                     line.after.rbegin(), std::reverse_iterator(after));
  return {static_cast<size_t>(before - line.before.begin()), static_cast<size_t>(before_end.base() - before),
          std::string(after, after_end.base())};
}

/// Adds all of a patch's lines or, if any of them clashes, none.
void merge(Lines& into, const Lines& more) {
  Lines merged = into;
  for (const auto& [number, line] : more) {
    Line& have = merged.try_emplace(number, line).first->second;
    if (have.before != line.before) return;
    if (line.before == line.after || have.after == line.after) continue;
    std::array edits{edit_of(have), edit_of(line)};
    std::ranges::sort(edits, {}, &Edit::offset);
    if (have.before != have.after && edits[0].offset + edits[0].length >= edits[1].offset) return;
    have.after = edited(have.before, edits);
  }
  into = std::move(merged);
}

}  // namespace

std::string edited(std::string_view text, std::span<const Edit> edits) {
  std::string result;
  size_t done = 0;
  for (const Edit& edit : edits) {
    result.append(text.substr(done, edit.offset - done)).append(edit.text);
    done = edit.offset + edit.length;
  }
  return result.append(text.substr(done));
}

std::string make_patch(std::string_view path, std::string_view text, std::span<const Edit> edits) {
  std::vector<size_t> starts{0};
  while (starts.back() < text.size())
    starts.push_back(std::min(text.find('\n', starts.back()), text.size() - 1) + 1);
  const auto line_text = [&](u32 number) {
    return std::string(text.substr(starts[number - 1], starts[number] - starts[number - 1]));
  };
  std::map<u32, std::vector<Edit>> by_line;
  for (const Edit& edit : edits) {
    const u32 number = std::upper_bound(starts.begin(), starts.end() - 1, edit.offset) - starts.begin();
    by_line[number].push_back({edit.offset - starts[number - 1], edit.length, edit.text});
  }
  Lines lines;
  for (const auto& [number, own] : by_line) {
    for (u32 near = number - std::min(number - 1, context_lines);
         near <= number + context_lines && near < starts.size(); ++near)
      lines.try_emplace(near, Line{line_text(near), line_text(near)});
    lines[number].after = edited(lines[number].before, own);
  }
  return write_file_patch(header_name(path), lines);
}

std::string combined_patch(const Profile& profile) {
  std::map<std::string, Lines> files;
  std::set<std::string_view> seen;
  for (const Launch& launch : profile.launches) {
    for (const Finding& finding : launch.advice.findings) {
      if (!finding.proof || !seen.insert(finding.proof->patch).second) continue;
      const std::vector<std::string_view> rows = split(finding.proof->patch, '\n');
      if (rows.size() < 3 || !(rows[0].starts_with("--- a/") || rows[0].starts_with("--- \"a/"))) continue;
      merge(files[std::string(rows[0].substr(4))], read_lines(std::span(rows).subspan(2)));
    }
  }
  std::string patch;
  for (const auto& [name, lines] : files) patch += write_file_patch(name, lines);
  return patch;
}

}  // namespace wavegrind::profile
