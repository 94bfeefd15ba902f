// Results as they come, a line each, under keys that stand for all that decides them.
#pragma once

#include <fstream>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace wavegrind::tuning {

class Journal {
 public:
  /// Throws InputError if the file cannot be written, or holds something else.
  explicit Journal(const std::string& path);
  /// The one of that name in the user's cache, whose oldest journals are removed. If the cache cannot be
  /// written, it keeps nothing.
  static std::unique_ptr<Journal> in_cache(const std::string& name);

  /// Of earlier runs only, so that the answer does not depend on the order of threads.
  std::optional<std::string> find(const std::string& key) const;
  /// Safe from any thread. The record is one line.
  void add(const std::string& key, const std::string& record);
  bool has_lost_records() const { return !file_.is_open() || file_.fail(); }

 private:
  Journal() = default;

  std::map<std::string, std::string> records_;
  std::mutex mutex_;
  std::ofstream file_;
};

}  // namespace wavegrind::tuning
