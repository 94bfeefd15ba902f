// Results of earlier compilations, found by the content of their inputs. The cache lies in
// WAVEGRIND_CACHE_DIR, or else in XDG_CACHE_HOME/wavegrind. Nothing that is wrong with it fails a build.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavegrind::toolchain {

/// What a tool made.
struct Output {
  std::string bytes;
  std::string log;  ///< Its warnings.
};

class CacheKey {
 public:
  CacheKey& add(std::string_view text);
  /// A program or a library, too big to read each time: its real path, size and time of change stand for it.
  CacheKey& add_installed(const std::string& path);
  std::string name() const;

 private:
  std::string parts_;
};

/// Nothing if the user has no such folder. It need not exist yet.
std::optional<std::string> cache_folder();

/// Of the files with `suffix` in their name, removes those that were written longest ago.
void trim_folder(const std::string& folder, std::string_view suffix, size_t max_files,
                 std::uint64_t max_bytes);

std::optional<Output> find_cached(const CacheKey& key);

/// The entry holds while each of `dependencies` keeps its content, or stays absent.
void store_cached(const CacheKey& key, const Output& output,
                  const std::vector<std::string>& dependencies = {});

}  // namespace wavegrind::toolchain
