#include "tuning/journal.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "toolchain/cache.h"

namespace wavegrind::tuning {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view heading = "wavegrind-journal";
constexpr std::string_view suffix = ".journal";
constexpr u64 max_journal_bytes = u64{1} << 30;
// Enough for the shards of a large job array, which may share a home folder.
constexpr size_t max_journals = 1024;
constexpr u64 max_folder_bytes = u64{256} << 20;

std::string checksum(std::string_view text) { return fmt::format("{:016x}", digest(text)); }

}  // namespace

Journal::Journal(const std::string& path) {
  std::error_code unknown;
  const std::string text = fs::is_regular_file(path, unknown) ? read_file(path, max_journal_bytes) : "";
  if (!text.starts_with(heading) && !heading.starts_with(text))
    throw InputError(fmt::format("{} is not a journal of `wavegrind tune`, so it is left alone", path));
  for (const std::string_view line : split(text, '\n')) {
    const size_t start = line.find(' ');
    const std::string_view entry = trim(line.substr(start + 1));
    const size_t key_end = entry.find(' ');
    if (key_end != std::string_view::npos && line.substr(0, start) == checksum(entry))
      records_.emplace(entry.substr(0, key_end), entry.substr(key_end + 1));
  }
  file_.open(path, std::ios::app | std::ios::binary);
  if (text.size() < heading.size()) file_ << heading.substr(text.size()) << std::flush;
  if (has_lost_records())
    throw InputError(fmt::format("cannot write {}: {}", path, std::generic_category().message(errno)));
}

std::unique_ptr<Journal> Journal::in_cache(const std::string& name) try {
  const std::optional<std::string> cache = toolchain::cache_folder();
  if (!cache) throw InputError("there is no cache");
  const fs::path folder = fs::path(*cache) / "sweeps";
  fs::create_directories(folder);
  toolchain::trim_folder(folder, suffix, max_journals, max_folder_bytes);
  return std::make_unique<Journal>(folder / (name + std::string(suffix)));
} catch (const std::runtime_error&) {
  return std::unique_ptr<Journal>(new Journal);
}

std::optional<std::string> Journal::find(const std::string& key) const {
  const auto found = records_.find(key);
  return found == records_.end() ? std::nullopt : std::optional(found->second);
}

void Journal::add(const std::string& key, const std::string& record) {
  const std::string entry = key + ' ' + record;
  const std::scoped_lock lock(mutex_);
  // The line end comes first, to close a line that an earlier run left torn.
  file_ << fmt::format("\n{} {}", checksum(entry), entry) << std::flush;
}

}  // namespace wavegrind::tuning
