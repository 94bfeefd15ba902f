#include "api/arguments/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "api/arguments/fill.h"
#include "api/arguments/image.h"
#include "api/arguments/npy.h"
#include "engine/addresses.h"
#include "support/error.h"
#include "support/large_files.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

using loader::ArgumentKind;

constexpr u64 max_file_bytes = u64{16} << 30;

void append(std::string& bytes, u64 bits, Scalar type) {
  bytes.resize(round_up(bytes.size(), type.bytes));
  bytes.append(reinterpret_cast<const char*>(&bits), type.bytes);
}

Scalar parse_scalar_type(std::string_view name) {
  const std::optional<VectorType> type = parse_type(lower_case(name));
  if (!type) {
    throw InputError(
        fmt::format("unknown type '{}': choose char, uchar, short, ushort, int, uint, long, ulong, "
                    "half, float or double",
                    name));
  }
  if (type->lanes > 1) {
    throw InputError(fmt::format("name the scalar type {} and count scalars, {} for each {}",
                                 type->scalar.name(), type->stored_lanes(), name));
  }
  return type->scalar;
}

RangeFill parse_range(std::span<const std::string_view> numbers, Scalar type) {
  const std::string_view start = numbers.empty() ? "0" : numbers[0];
  const std::string_view step = numbers.size() < 2 ? "1" : numbers[1];
  if (type.is_real()) return {parse_scalar(start, double_type), parse_scalar(step, double_type)};
  const Scalar step_type = step.starts_with('-') ? Scalar{Scalar::Kind::signed_integer, 8} : ulong_type;
  return {parse_scalar(start, type), parse_scalar(step, step_type)};
}

RandomFill parse_random(std::span<const std::string_view> numbers, Scalar type, u64 seed) {
  if (numbers.empty()) return {seed};
  const u64 limit = parse_count(numbers[0]);
  if (limit == 0) throw InputError("the limit of random values must be at least 1");
  parse_scalar(std::to_string(limit - 1), type);
  return {seed, limit};
}

Fill parse_fill(std::span<const std::string_view> parts, const BufferRecipe& buffer, u64 seed) {
  const std::string name = parts.empty() ? "zero" : lower_case(parts[0]);
  if (name == "zero" && parts.size() <= 1) return ZeroFill{};
  if (name == "range" && parts.size() <= 3) return parse_range(parts.subspan(1), buffer.type);
  if (name == "random" && parts.size() <= 2) return parse_random(parts.subspan(1), buffer.type, seed);
  if (parts.size() > 1 ||
      (name.find_first_of("0123456789") == std::string::npos && !name.ends_with("inf") && name != "nan")) {
    throw InputError("the fill must be zero, range[:START[:STEP]], random[:LIMIT] or numbers");
  }
  std::string pattern;
  for (const std::string_view number : split(name, ',')) {
    append(pattern, parse_scalar(trim(number), buffer.type), buffer.type);
  }
  if (pattern.size() > buffer.bytes)
    throw InputError(fmt::format("there are more than {} numbers", buffer.count()));
  if (pattern.find_first_not_of('\0') == std::string::npos) return ZeroFill{};
  return PatternFill{std::make_shared<const std::string>(std::move(pattern))};
}

/// Bytes of no stated type take the one that the argument points to.
BufferRecipe untyped_buffer(u64 bytes, Fill fill, const std::optional<VectorType>& pointee) {
  check_count(bytes, uchar_type);
  return {pointee && bytes % pointee->scalar.bytes == 0 ? pointee->scalar : uchar_type, bytes,
          std::move(fill)};
}

// NumPy makes 64-bit numbers unless told otherwise, and a kernel would read them as noise. Bytes suit any
// type, and half-precision numbers are often kept as 16-bit integers.
void check_array_type(Scalar array, Scalar pointee) {
  const bool suits = pointee.is_real()
                         ? array == pointee || array == uchar_type || array.bytes + pointee.bytes == 4
                         : array.bytes < 8 || pointee.bytes == 8 || pointee.bytes == 1;
  if (suits) return;
  throw InputError(fmt::format("the array holds {} and the kernel takes {}: save it with .astype('{}{}')",
                               array.name(), pointee.name(), static_cast<char>(pointee.kind), pointee.bytes));
}

/// An archive of arrays or a table in text is not the numbers that it holds.
void check_is_raw(const std::string& path, std::string_view start) {
  const std::string name = lower_case(path);
  const bool is_table = name.ends_with(".csv") || name.ends_with(".tsv") ||
                        (name.ends_with(".txt") &&
                         start.find_first_not_of("0123456789+-.eE,; \t\r\n\ufeff") == std::string_view::npos);
  if (!is_table && !name.ends_with(".npz")) return;
  throw InputError(fmt::format(
      "{} would be read as noise: save one array with numpy.save, or name the file .bin to pass its bytes",
      is_table ? "a table in text" : "an archive of arrays"));
}

BufferRecipe read_buffer(const std::string& path, const std::optional<VectorType>& pointee) {
  const auto file = std::make_shared<const InputFile>(path, max_file_bytes);
  if (!is_npy(*file) && !lower_case(path).ends_with(".npy")) {
    if (!pointee || pointee->scalar.bytes > 1) check_is_raw(path, file->read(0, 1 << 20));
    return untyped_buffer(file->size(), FileFill{file}, pointee);
  }
  BufferRecipe buffer = parse_npy(file);
  check_count(buffer.count(), buffer.type);
  if (pointee) check_array_type(buffer.type, pointee->scalar);
  return buffer;
}

bool is_size(std::string_view text) {
  const std::string lower = lower_case(text);
  return lower.size() > 1 && std::isdigit(static_cast<u8>(lower[0])) != 0 && !lower.starts_with("0x") &&
         lower.find_first_of(":,") == std::string::npos && lower.find_last_of("bkmgti") == lower.size() - 1;
}

/// Nothing if the text is in none of the forms of a buffer.
std::optional<BufferRecipe> parse_buffer(std::string_view text, const std::optional<VectorType>& pointee,
                                         u64 seed) {
  if (text.starts_with('@')) return read_buffer(std::string(text.substr(1)), pointee);
  if (is_size(text)) return untyped_buffer(parse_count(text), ZeroFill{}, pointee);
  if (lower_case(text) == "null") return BufferRecipe{};
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() < 2 || std::isalpha(static_cast<u8>(text[0])) == 0) return std::nullopt;
  BufferRecipe buffer{parse_scalar_type(parts[0])};
  const u64 count = parse_count(parts[1]);
  check_count(count, buffer.type);
  buffer.bytes = count * buffer.type.bytes;
  buffer.fill = parse_fill(std::span(parts).subspan(2), buffer, seed);
  return buffer;
}

/// The type of a number where the kernel states none: `bytes` wide, and floating-point if it looks so.
Scalar type_by_spelling(std::string_view number, u32 bytes) {
  const std::string lower = lower_case(number);
  if (bytes > 1 && !lower.starts_with("0x") && lower.find_first_of(".en") != std::string::npos) {
    return {Scalar::Kind::real, bytes};
  }
  return {number.starts_with('-') ? Scalar::Kind::signed_integer : Scalar::Kind::unsigned_integer, bytes};
}

/// `NUMBER[:TYPE],...` as the fields of a struct. A number alone takes all of a `size` that a scalar can
/// have.
std::string pack_fields(std::string_view text, u32 size) {
  const std::vector<std::string_view> fields = split(text, ',');
  const u32 width = fields.size() == 1 && std::has_single_bit(size) && size <= 8 ? size : 4;
  std::string bytes;
  u32 alignment = 1;
  for (const std::string_view field : fields) {
    const size_t colon = field.find(':');
    const std::string_view number = trim(field.substr(0, colon));
    const Scalar type = colon == std::string_view::npos ? type_by_spelling(number, width)
                                                        : parse_scalar_type(trim(field.substr(colon + 1)));
    append(bytes, parse_scalar(number, type), type);
    alignment = std::max(alignment, type.bytes);
  }
  if (bytes.size() != size) bytes.resize(round_up(bytes.size(), alignment));
  return bytes;
}

std::string pack_vector(std::string_view text, VectorType type) {
  std::vector<std::string_view> numbers = split(text, ',');
  if (numbers.size() == 1) numbers.resize(type.lanes, text);
  if (numbers.size() != type.lanes) {
    throw InputError(type.lanes == 1
                         ? std::string("it takes one number, with a point for decimals and no comma")
                         : fmt::format("it takes {} numbers, or one for all", type.lanes));
  }
  std::string bytes;
  for (const std::string_view number : numbers)
    append(bytes, parse_scalar(trim(number), type.scalar), type.scalar);
  return bytes;
}

ValueArgument to_value(std::string_view bytes) {
  const auto data = std::as_bytes(std::span(bytes));
  return {{data.begin(), data.end()}};
}

ArgumentValue parse_by_value(std::string_view text, const loader::Argument& declared, u64 seed) {
  const auto check_size = [&](u64 bytes) {
    if (bytes == declared.size) return;
    throw InputError(fmt::format("it is passed by value and takes {} bytes, not {}", declared.size, bytes));
  };
  const std::optional<VectorType> type = parse_type(declared.type);
  if (const std::optional<BufferRecipe> data = parse_buffer(text, type, seed)) {
    // Assembly may declare a pointer as 8 bytes of no type.
    if (declared.size == 8 && declared.type.empty() && data->bytes != 8) return *data;
    // `int:1` and `4B` are buffers by mistake far more often than they are a way to write 0.
    if (!text.starts_with('@') && std::ranges::count(text, ':') < 2 && declared.size <= 8) {
      throw InputError("it takes a number, not a buffer");
    }
    check_size(data->bytes);
    ValueArgument value{std::vector<std::byte>(declared.size)};
    fill_buffer(*data, value.bytes);
    return value;
  }
  if (!type && !declared.type.empty() && declared.size > 1 && declared.size <= 8 && !text.starts_with("0x") &&
      text != "0" && text.find_first_not_of("+-0123456789") == std::string_view::npos) {
    throw InputError(fmt::format("its type may be an integer or not, so write {0}:{1} or {0}.0", text,
                                 Scalar{Scalar::Kind::signed_integer, std::bit_floor(declared.size)}.name()));
  }
  const bool typed = type && !text.contains(':');
  std::string bytes = typed ? pack_vector(text, *type) : pack_fields(text, declared.size);
  if (typed && type->bytes() == declared.size) bytes.resize(declared.size);
  check_size(bytes.size());
  return to_value(bytes);
}

/// A file must hold exactly the image's texels.
Fill read_texels(const std::string& path, const BufferRecipe& image) {
  BufferRecipe file = read_buffer(path, std::nullopt);
  const auto squeezed = [](std::vector<u64> shape) {
    std::erase(shape, 1);
    return shape;
  };
  if (!file.shape.empty() &&
      (file.type != image.type || (file.shape.size() > 1 && squeezed(file.shape) != squeezed(image.shape)))) {
    throw InputError(fmt::format(
        "the array holds {} in the shape ({}), and the image takes {} in the shape ({})", file.type.name(),
        fmt::join(file.shape, ", "), image.type.name(), fmt::join(image.shape, ", ")));
  }
  if (file.bytes != image.bytes) {
    throw InputError(fmt::format("the file holds {} bytes, and the image takes {}", file.bytes, image.bytes));
  }
  return std::move(file.fill);
}

BufferRecipe parse_texels(std::string_view text, std::string_view type, u64 seed) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() < 3 || lower_case(parts[0]) != "image") {
    throw InputError("it takes an image, such as image:640x480:rgba8:random or image:640x480:r32f:@data.npy");
  }
  BufferRecipe image = parse_image(parts[1], parts[2], geometry_of(type));
  const bool from_file = parts.size() > 3 && parts[3].starts_with('@');
  image.fill = from_file ? read_texels(std::string(parts[3].begin() + 1, text.end()), image)
                         : parse_fill(std::span(parts).subspan(3), image, seed);
  return image;
}

std::optional<LocalArgument> parse_local(std::string_view text) {
  if (!lower_case(text.substr(0, 6)).starts_with("local:")) return std::nullopt;
  const u64 bytes = parse_count(text.substr(6));
  if (bytes == 0 || bytes > 1 << 30)
    throw InputError("a local buffer takes from 1 byte to what the device has");
  return LocalArgument{static_cast<u32>(bytes)};
}

}  // namespace

void check_count(u64 count, Scalar type) {
  if (count == 0) throw InputError("a buffer cannot be empty: pass `null` for a null pointer");
  if (count > engine::max_region_bytes / type.bytes)
    throw InputError("a buffer holds at most " + format_bytes(engine::max_region_bytes));
}

bool is_buffer(const loader::Argument& argument) {
  return argument.kind == ArgumentKind::global_buffer || argument.kind == ArgumentKind::constant_buffer;
}

ArgumentValue parse_value(std::string_view text, const loader::Argument* declared, u64 seed) {
  if (text.empty()) throw InputError("the value is missing");
  const std::optional<LocalArgument> local = parse_local(text);
  if (declared == nullptr) {
    if (local) return *local;
    const std::string kind = lower_case(text.substr(0, text.find(':')));
    if (kind == "image") return parse_texels(text, "", seed);
    if (kind == "sampler") return parse_sampler(text);
    if (std::optional<BufferRecipe> buffer = parse_buffer(text, std::nullopt, seed))
      return *std::move(buffer);
    return to_value(pack_fields(text, 0));
  }
  if (declared->kind == ArgumentKind::local_buffer) {
    if (!local) throw InputError("it points to local memory, so it takes local:BYTES");
    return *local;
  }
  if (local) throw InputError("it does not point to local memory");
  if (declared->kind == ArgumentKind::value) return parse_by_value(text, *declared, seed);
  if (declared->kind == ArgumentKind::image) return parse_texels(text, declared->type, seed);
  if (declared->kind == ArgumentKind::sampler) return parse_sampler(text);
  if (lower_case(text).starts_with("image:")) throw InputError("it takes a buffer, not an image");
  const std::optional<VectorType> pointee = parse_type(declared->type);
  if (std::optional<BufferRecipe> buffer = parse_buffer(text, pointee, seed)) return *std::move(buffer);
  throw InputError(fmt::format("it takes a buffer, such as {}:1024:random, 4KiB or @data.npy",
                               pointee ? pointee->scalar.name() : "float"));
}

}  // namespace wavegrind::api
