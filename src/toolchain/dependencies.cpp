#include "toolchain/dependencies.h"

#include <algorithm>
#include <set>

#include "support/files.h"

namespace wavegrind::toolchain {
namespace {

namespace fs = std::filesystem;

/// The words of `target: a.h b\ c.h`, after the target.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> words(1);
  for (size_t index = std::min(rule.find(':'), rule.size()) + 1; index < rule.size(); ++index) {
    const std::string_view pair = rule.substr(index, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      words.back() += rule[++index];
    } else if (pair != "\\\n" && rule[index] != ' ' && rule[index] != '\n') {
      words.back() += rule[index];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool has_hidden_input(std::string_view text) {
  return std::ranges::any_of(
      std::array{"__has_include", "__TIME__", "__DATE__", "__TIMESTAMP__", ".incbin", ".include"},
      [&](std::string_view word) { return text.contains(word); });
}

bool is_installed(std::string_view path) {
  return path.starts_with("/usr/") || path.contains("/lib/clang/") || path.contains("/include/c++/");
}

fs::path normal(const fs::path& path) { return ("." / path).lexically_normal(); }

std::set<fs::path> search_folders(const ClangJob& job, const std::vector<fs::path>& headers) {
  std::set<fs::path> folders{job.source.on_disk ? normal(job.source.path).parent_path() : ""};
  for (const fs::path& header : headers) folders.insert(header.parent_path());
  std::string_view previous;
  for (const std::string& word : job.arguments) {
    if (word.starts_with("-I")) folders.insert(normal(word.substr(2)));
    if (previous == "-iquote" || previous == "-isystem") folders.insert(normal(word));
    previous = word;
  }
  return folders;
}

}  // namespace

std::optional<std::vector<std::string>> dependencies_of(const ClangJob& job, std::string_view make_rule,
                                                        fs::file_time_type start) {
  if (has_hidden_input(job.source.text)) return std::nullopt;
  std::set<fs::path> in_memory;
  for (const Source& file : job.files) {
    if (!file.path.starts_with(builtin_folder) && has_hidden_input(file.text)) return std::nullopt;
    in_memory.insert(normal(file.path));
  }

  std::set<std::string> paths;
  std::vector<fs::path> headers;
  for (const std::string& path : prerequisites(make_rule)) {
    if (in_memory.contains(normal(path))) continue;
    std::error_code absent;
    if (fs::last_write_time(path, absent) > start || absent) return std::nullopt;
    if (job.source.on_disk && normal(path) == normal(job.source.path)) continue;
    paths.insert(path);
    if (is_installed(path)) continue;
    if (has_hidden_input(read_file(path, ~u64{0}))) return std::nullopt;
    headers.push_back(normal(path));
  }

  const std::set<fs::path> folders = search_folders(job, headers);
  for (const fs::path& header : headers) {
    for (const fs::path& found_in : folders) {
      const fs::path name = header.lexically_relative(found_in);
      if (name.empty() || *name.begin() == "..") continue;
      for (const fs::path& folder : folders) paths.insert(folder / name);
    }
  }
  return std::vector(paths.begin(), paths.end());
}

}  // namespace wavegrind::toolchain
