#include "api/program_file.h"

#include <filesystem>
#include <fstream>

#include "loader/bundle.h"
#include "support/files.h"

namespace wavegrind::api {
namespace {

constexpr u64 max_text_bytes = 256 << 20;
constexpr u64 max_binary_bytes = u64{2} << 30;
constexpr size_t telling_bytes = 256;

/// A pipe can be read only once, so it is not looked into.
bool starts_as_binary(const std::string& path) {
  if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) return false;
  std::string start(telling_bytes, '\0');
  start.resize(std::ifstream(path).read(start.data(), telling_bytes).gcount());
  return is_binary(start);
}

}  // namespace

bool is_binary(std::string_view bytes) {
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  return loader::is_bundle(bytes) || bytes.starts_with("\177ELF") ||
         (!is_utf16 && bytes.substr(0, telling_bytes).find('\0') < bytes.size() - 1);
}

std::string read_program(const std::string& path) {
  return read_file(path, starts_as_binary(path) ? max_binary_bytes : max_text_bytes);
}

}  // namespace wavegrind::api
