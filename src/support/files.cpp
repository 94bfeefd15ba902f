#include "support/files.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "support/error.h"
#include "support/interruption.h"
#include "support/large_files.h"
#include "support/text.h"

namespace wavegrind {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, decltype(&std::fclose)>;

InputError failure(std::string_view action, const std::string& path, int code) {
  return InputError{fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(code))};
}

/// `shown` is the name for a message.
File create(const fs::path& path, const std::string& shown) {
  File file(std::fopen(path.c_str(), "wbe"), std::fclose);
  if (!file) throw failure("write", shown, errno);
  return file;
}

void write_all(File file, std::initializer_list<std::string_view> parts, const std::string& path) {
  constexpr size_t piece_bytes = 16 << 20;
  for (const std::string_view bytes : parts) {
    for (size_t done = 0; done < bytes.size(); done += piece_bytes) {
      throw_if_interrupted();
      const std::string_view piece = bytes.substr(done, piece_bytes);
      if (std::fwrite(piece.data(), piece.size(), 1, file.get()) != 1) throw failure("write", path, errno);
    }
  }
  if (std::fclose(file.release()) != 0) throw failure("write", path, errno);
}

/// Where the links from `path` lead. Nothing for a pipe, a device or an open descriptor such as /dev/stdout,
/// which renaming would replace rather than write to.
std::optional<fs::path> replaceable_file(fs::path path) {
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type != fs::file_type::regular && type != fs::file_type::not_found) return std::nullopt;
  for (; fs::is_symlink(path, error); path = path.parent_path() / fs::read_symlink(path, error)) {
    if (fs::canonical(path.parent_path(), error).native().starts_with("/proc/")) return std::nullopt;
  }
  return path;
}

i64 time_of_change(std::FILE* file) {
  struct stat status{};
  fstat(fileno(file), &status);
  return status.st_mtim.tv_sec % 1'000'000'000 * 1'000'000'000 + status.st_mtim.tv_nsec;
}

}  // namespace

std::string read_file(const std::string& path, u64 limit) {
  if (path == "-") throw InputError("'-' does not stand for standard input: name a file, or /dev/stdin");
  const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) throw failure("read", path, errno);
  std::error_code unknown_size;
  const u64 size = fs::file_size(path, unknown_size);
  const auto check_size = [&](u64 bytes) {
    if (bytes > limit) throw InputError(fmt::format("{} is over the limit of {}", path, format_bytes(limit)));
  };
  std::string bytes;
  if (!unknown_size) {
    check_size(size);
    bytes.reserve(size);
  }
  std::array<char, 1 << 16> piece;
  while (const size_t count = std::fread(piece.data(), 1, piece.size(), file.get())) {
    check_size(bytes.size() + count);
    bytes.append(piece.data(), count);
  }
  if (std::ferror(file.get()) != 0) throw failure("read", path, errno);
  return bytes;
}

InputFile::InputFile(const std::string& path, u64 limit) : path_(path) {
  // A launch may have a thousand buffers, and a process as many open files.
  constexpr u64 most_held = 4 << 20;
  std::error_code unknown_size;
  size_ = fs::file_size(path, unknown_size);
  if (unknown_size || size_ <= most_held || size_ > limit) {
    held_ = read_file(path, limit);
    size_ = held_.size();
    return;
  }
  open_ = File(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!open_) throw failure("read", path, errno);
  modified_ = time_of_change(open_.get());
}

void InputFile::read(u64 offset, u64 count, void* to) const {
  auto* const start = static_cast<char*>(to);
  if (!open_) {
    held_.copy(start, count, offset);
    return;
  }
  for (u64 done = 0; done < count;) {
    const ssize_t got =
        pread(fileno(open_.get()), start + done, count - done, static_cast<off_t>(offset + done));
    if (got < 0) throw failure("read", path_, errno);
    if (got == 0 || time_of_change(open_.get()) != modified_)
      throw InputError(path_ + " was changed while it was in use");
    done += got;
  }
}

std::string InputFile::read(u64 offset, u64 count) const {
  std::string bytes(std::min(count, size_ - offset), '\0');
  read(offset, bytes.size(), bytes.data());
  return bytes;
}

std::string clean_text(std::string_view bytes, const std::string& path) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    throw InputError(fmt::format("{} is saved as UTF-16: save it as UTF-8", path));
  }
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  std::string text;
  text.reserve(bytes.size());
  char previous = 0;
  for (const char letter : bytes) {
    if (letter != '\n' || previous != '\r') text += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return text;
}

void write_file(const std::string& path, std::string_view bytes) { write_file(path, {}, bytes); }

void write_file(const std::string& path, std::string_view head, std::string_view body) {
  const std::optional<fs::path> target = replaceable_file(path);
  if (!target) return write_all(create(path, path), {head, body}, path);
  // A process id would not do for a name, since containers that share a folder repeat them.
  std::random_device random;
  const fs::path draft = target->parent_path() / fmt::format(".wavegrind-{:08x}{:08x}", random(), random());
  const PendingCleanup cleanup;
  std::error_code error;
  try {
    File file = create(draft, path);
    if (const fs::file_status old = fs::status(*target, error); fs::exists(old))
      fs::permissions(draft, old.permissions() & fs::perms::all, error);
    write_all(std::move(file), {head, body}, path);
    if (std::rename(draft.c_str(), target->c_str()) != 0) throw failure("write", path, errno);
  } catch (const InputError&) {
    fs::remove(draft, error);
    throw;
  }
}

std::optional<std::string> inside_working_folder(const std::string& path) {
  std::error_code error;
  const fs::path relative = fs::relative(fs::absolute(path, error), error);
  if (relative.empty() || *relative.begin() == "..") return {};
  return relative.string();
}

u64 digest(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace wavegrind
