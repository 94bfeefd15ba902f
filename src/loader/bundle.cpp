// The layouts are those of clang's documentation, "Clang Offload Bundler".
#include "loader/bundle.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/DataExtractor.h>

#include "loader/code_object.h"
#include "support/error.h"

namespace wavegrind::loader {
namespace {

using llvm::DataExtractor;
using llvm::StringRef;

constexpr StringRef plain_magic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr StringRef compressed_magic = "CCOB";
constexpr u64 max_bundle_bytes = u64{2} << 30;

/// Each reader returns the bytes that its bundle spans, or 0 if `bytes` only begin like one.
u64 read_plain(StringRef bytes, std::string_view wanted, std::vector<BundledObject>& objects) {
  DataExtractor data(bytes, true, 8);
  DataExtractor::Cursor cursor(plain_magic.size());
  const u64 count = data.getU64(cursor);
  std::vector<BundledObject> found;
  u64 end = 0;
  for (u64 index = 0; index < count && cursor; ++index) {
    const u64 offset = data.getU64(cursor);
    const u64 size = data.getU64(cursor);
    const StringRef id = data.getBytes(cursor, data.getU64(cursor));
    if (offset > bytes.size() || size > bytes.size() - offset) data.skip(cursor, bytes.size());
    end = std::max({end, offset + size, cursor.tell()});
    const StringRef object = bytes.substr(offset, size);
    const StringRef target = id.substr(id.find("gfx")).split(':').first;
    if (!target.empty() && is_code_object(object))
      found.push_back({target.str(), target == StringRef(wanted) ? object.str() : ""});
  }
  if (llvm::errorToBool(cursor.takeError())) return 0;
  std::ranges::move(found, std::back_inserter(objects));
  return end;
}

u64 read_compressed(StringRef bytes, std::string_view wanted, std::vector<BundledObject>& objects) {
  const DataExtractor data(bytes, true, 8);
  DataExtractor::Cursor cursor(compressed_magic.size());
  const u16 version = data.getU16(cursor);
  const u16 method = data.getU16(cursor);
  const u32 width = version >= 3 ? 8 : 4;
  const u64 total = version >= 2 ? data.getUnsigned(cursor, width) : bytes.size();
  const u64 size = data.getUnsigned(cursor, width);
  const u64 start = cursor.tell() + sizeof(u64);  // After a hash.
  if (llvm::errorToBool(cursor.takeError()) || version < 1 || version > 3 || method > 1 || start > total ||
      total > bytes.size() || size > max_bundle_bytes) {
    return 0;
  }
  llvm::SmallVector<u8, 0> plain;
  if (llvm::errorToBool(llvm::compression::decompress(static_cast<llvm::compression::Format>(method),
                                                      llvm::arrayRefFromStringRef(bytes.slice(start, total)),
                                                      plain, size))) {
    return 0;
  }
  return read_plain(llvm::toStringRef(plain), wanted, objects) != 0 ? total : 0;
}

}  // namespace

bool is_bundle(std::string_view bytes) {
  return bytes.starts_with(plain_magic) ||
         (bytes.starts_with(compressed_magic) && bytes.size() > 5 && bytes[5] == 0);
}

std::vector<BundledObject> unbundle(std::string_view bytes, std::string_view target) {
  std::vector<BundledObject> objects;
  // Searching for bundles, rather than for their section, also finds them in archives and Windows programs.
  for (const auto& [magic, read] :
       {std::pair{plain_magic, &read_plain}, {compressed_magic, &read_compressed}}) {
    for (size_t at = StringRef(bytes).find(magic); at != StringRef::npos;
         at = StringRef(bytes).find(magic, at)) {
      at += std::max<u64>(read(bytes.substr(at), target, objects), 1);
    }
  }
  if (!objects.empty()) return objects;
  if (is_bundle(bytes)) throw InputError("the bundle is damaged or holds no finished AMD code object");
  const bool has_nul = bytes.contains('\0');
  throw InputError(std::string("this is not an AMD code object and holds none") +
                   (has_nul ? ". If it is source, save it as UTF-8 with no NUL bytes" : ""));
}

}  // namespace wavegrind::loader
