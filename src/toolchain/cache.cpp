#include "toolchain/cache.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <filesystem>

#include "support/error.h"
#include "support/files.h"
#include "support/records.h"

namespace wavegrind::toolchain {
namespace {

namespace fs = std::filesystem;

// Entries spread over 16 folders that are trimmed one at a time, so that a store never lists the whole cache.
constexpr u64 max_folder_bytes = u64{32} << 20;
constexpr size_t max_folder_entries = 256;
constexpr std::string_view entry_suffix = ".wavegrind";

std::optional<fs::path> entry_path(const CacheKey& key) {
  const std::optional<std::string> root = cache_folder();
  if (!root) return std::nullopt;
  const std::string name = key.name();
  return fs::path(*root) / name.substr(0, 1) / fmt::format("{}{}", name, entry_suffix);
}

std::string state_of(const std::string& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return "absent";
  return std::to_string(digest(read_file(path, max_folder_bytes)));
}

}  // namespace

void trim_folder(const std::string& folder, std::string_view suffix, size_t max_files, u64 max_bytes) {
  std::vector<std::tuple<fs::file_time_type, u64, fs::path>> files;
  std::error_code gone;  // Another process may be trimming too.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
    if (!entry.path().filename().native().contains(suffix)) continue;
    files.emplace_back(entry.last_write_time(gone), entry.file_size(gone), entry.path());
    if (gone) files.pop_back();
  }
  std::ranges::sort(files, std::greater{});
  u64 bytes = 0;
  size_t count = 0;
  for (const auto& [time, size, path] : files) {
    bytes += size;
    if (++count > max_files || bytes > max_bytes) fs::remove(path, gone);
  }
}

CacheKey& CacheKey::add(std::string_view text) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  parts_ += fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
  return *this;
}

CacheKey& CacheKey::add_installed(const std::string& path) {
  std::error_code absent;
  return add(fmt::format("{} {} {}", fs::canonical(path, absent).native(), fs::file_size(path, absent),
                         fs::last_write_time(path, absent).time_since_epoch().count()));
}

std::string CacheKey::name() const { return CacheKey().add(parts_).parts_; }

std::optional<std::string> cache_folder() {
  if (const char* chosen = std::getenv("WAVEGRIND_CACHE_DIR"); chosen != nullptr && *chosen != 0)
    return chosen;
  llvm::SmallString<128> root;
  if (!llvm::sys::path::cache_directory(root) || !llvm::sys::path::is_absolute(root)) return std::nullopt;
  return root.str().str() + "/wavegrind";
}

std::optional<Output> find_cached(const CacheKey& key) try {
  const std::optional<fs::path> path = entry_path(key);
  std::error_code ignored;
  if (!path || !fs::is_regular_file(*path, ignored)) return std::nullopt;
  const std::string bytes = read_file(*path, max_folder_bytes);
  const auto records = trailing_records(bytes);
  if (!records || records->size() < 2) return std::nullopt;
  for (size_t index = 2; index + 1 < records->size(); index += 2) {
    if (state_of(std::string((*records)[index])) != (*records)[index + 1]) return std::nullopt;
  }
  fs::last_write_time(*path, fs::file_time_type::clock::now(), ignored);
  return Output{std::string((*records)[0]), std::string((*records)[1])};
} catch (const InputError&) {
  return std::nullopt;
}

void store_cached(const CacheKey& key, const Output& output,
                  const std::vector<std::string>& dependencies) try {
  const std::optional<fs::path> path = entry_path(key);
  if (!path || output.bytes.size() > max_folder_bytes) return;
  std::vector<std::string> states;
  for (const std::string& file : dependencies) states.insert(states.end(), {file, state_of(file)});
  std::vector<std::string_view> records{output.bytes, output.log};
  records.insert(records.end(), states.begin(), states.end());
  std::string bytes;
  append_records(bytes, records);
  fs::create_directories(path->parent_path());
  write_file(*path, bytes);
  trim_folder(path->parent_path(), entry_suffix, max_folder_entries, max_folder_bytes);
} catch (const std::runtime_error&) {
  return;  // A full or read-only disk only costs a later build its speed.
}

}  // namespace wavegrind::toolchain
