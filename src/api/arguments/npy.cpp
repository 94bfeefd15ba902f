#include "api/arguments/npy.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/large_files.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

[[noreturn]] void refuse_damaged() { throw InputError("the .npy header is damaged"); }

/// The header's text from the start of a key's value on.
std::string_view value_of(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.rfind(fmt::format("'{}'", key)));
  if (colon == std::string_view::npos) refuse_damaged();
  return trim(header.substr(colon + 1));
}

std::string_view enclosed(std::string_view value, char open, char close) {
  const size_t end = value.find(close, 1);
  if (!value.starts_with(open) || end == std::string_view::npos) refuse_damaged();
  return value.substr(1, end - 1);
}

/// Sets the type from a description such as `<f4`. A complex number adds a dimension.
void read_type(std::string_view description, BufferRecipe& buffer) {
  const char kind = description.size() > 2 ? description[1] : '?';
  if (std::string_view("iufbc").contains(kind)) {
    const u32 bytes = parse_scalar(description.substr(2), uchar_type);
    buffer.type = {static_cast<Scalar::Kind>(kind == 'b'   ? 'u'
                                             : kind == 'c' ? 'f'
                                                           : kind),
                   kind == 'c' ? bytes / 2 : bytes};
    if (kind == 'c') buffer.shape.push_back(2);
    if (!buffer.type.name().empty()) return;
  }
  throw InputError(fmt::format("no kernel can take an array of dtype '{}'", description));
}

void check_size(const BufferRecipe& buffer) {
  u64 bytes = buffer.type.bytes;
  for (const u64 size : buffer.shape) {
    if (__builtin_mul_overflow(bytes, size, &bytes)) refuse_damaged();
  }
  if (bytes != buffer.bytes) {
    throw InputError(fmt::format("the header promises {} bytes of data, and {} follow", bytes, buffer.bytes));
  }
}

std::string header_of(const BufferRecipe& recipe) {
  const std::vector<u64> shape = recipe.shape.empty() ? std::vector{recipe.count()} : recipe.shape;
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   recipe.type.bytes == 1 ? '|' : '<', static_cast<char>(recipe.type.kind),
                                   recipe.type.bytes, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr size_t preamble = 10;
  header.resize(round_up(preamble + header.size() + 1, 64) - preamble, ' ');
  header.back() = '\n';
  std::string file(magic);
  file += {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  return file + header;
}

}  // namespace

bool is_npy(const InputFile& file) { return file.read(0, magic.size()) == magic; }

BufferRecipe parse_npy(const std::shared_ptr<const InputFile>& file) {
  if (!is_npy(*file)) throw InputError("this is not a NumPy file: save it with numpy.save");
  if (file->size() < 12) refuse_damaged();
  const size_t length_bytes = file->read(6, 1)[0] == 1 ? 2 : 4;
  u32 length = 0;
  file->read(8, length_bytes, &length);
  FileFill fill{file, 8 + length_bytes + length};
  if (fill.offset > file->size()) refuse_damaged();
  const std::string header = file->read(8 + length_bytes, length);

  BufferRecipe buffer{.type = uchar_type, .bytes = file->size() - fill.offset};
  for (const std::string_view size : split(enclosed(value_of(header, "shape"), '(', ')'), ',')) {
    if (!trim(size).empty()) buffer.shape.push_back(parse_scalar(trim(size), ulong_type));
  }
  if (value_of(header, "fortran_order").starts_with("True")) {
    throw InputError(
        "the array is in Fortran order: save numpy.ascontiguousarray(a) to pass it by rows, or a.T "
        "to pass it by columns");
  }
  if (const std::string_view value = value_of(header, "descr"); value.starts_with('[')) {
    if (value.contains("'>") || value.contains("'|O'")) {
      throw InputError("the array's records hold objects or big-endian numbers");
    }
    buffer.shape.clear();
  } else {
    const std::string_view description = enclosed(value, '\'', '\'');
    read_type(description, buffer);
    check_size(buffer);
    fill.big_endian = description.starts_with('>');
  }
  buffer.fill = std::move(fill);
  return buffer;
}

std::string format_npy(const BufferRecipe& recipe, std::span<const std::byte> data) {
  return header_of(recipe).append(reinterpret_cast<const char*>(data.data()), data.size());
}

void write_npy(const std::string& path, const BufferRecipe& recipe, std::span<const std::byte> data) {
  write_file(path, header_of(recipe), {reinterpret_cast<const char*>(data.data()), data.size()});
}

}  // namespace wavegrind::api
