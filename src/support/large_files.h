// Files of data, which may be too large to hold in memory beside their buffers. Defined in files.cpp.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "support/types.h"

namespace wavegrind {

/// A file that can be read again and again, from any thread. A large one is kept open, and a small one or a
/// pipe in memory. Failures are InputErrors, as is a file that someone rewrites in place meanwhile.
class InputFile {
 public:
  InputFile(const std::string& path, u64 limit);

  u64 size() const { return size_; }
  /// Of bytes that lie within the file.
  void read(u64 offset, u64 count, void* to) const;
  /// Fewer at the end of the file.
  std::string read(u64 offset, u64 count) const;

 private:
  std::string path_;
  u64 size_ = 0;
  std::string held_;
  std::shared_ptr<std::FILE> open_;
  i64 modified_ = 0;
};

/// As `write_file` of the two joined.
void write_file(const std::string& path, std::string_view head, std::string_view body);

}  // namespace wavegrind
