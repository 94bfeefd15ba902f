// A launch with nothing left open, as plain data. It gives the same bytes on every host, any number of times.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "api/arguments/scalar.h"
#include "api/launch.h"

namespace wavegrind {
class InputFile;
}

namespace wavegrind::api {

struct ZeroFill {
  bool operator==(const ZeroFill&) const = default;
};

/// The start and the step are bits of the buffer's type for integers, and of a double otherwise.
struct RangeFill {
  u64 start = 0;
  u64 step = 0;
  bool operator==(const RangeFill&) const = default;
};

/// Uniform in [0, limit). With no limit, integers take every value that is not negative, and floats [0, 1).
struct RandomFill {
  u64 seed = 0;
  u64 limit = 0;
  bool operator==(const RandomFill&) const = default;
};

/// The bytes repeat until the buffer is full.
struct PatternFill {
  std::shared_ptr<const std::string> bytes;
  bool operator==(const PatternFill&) const = default;
};

/// The rest of a file from `offset` on, which is as long as the buffer.
struct FileFill {
  std::shared_ptr<const InputFile> file;
  u64 offset = 0;
  bool big_endian = false;
  bool operator==(const FileFill&) const = default;
};

using Fill = std::variant<ZeroFill, RangeFill, RandomFill, PatternFill, FileFill>;

struct ImageRecipe {
  engine::image::Format format;
  engine::image::Shape shape;
  bool operator==(const ImageRecipe&) const = default;
};

struct BufferRecipe {
  Scalar type;
  u64 bytes = 0;  ///< 0 for a null pointer.
  Fill fill;
  std::vector<u64> shape;            ///< Of the array that it was read from, if any.
  std::optional<ImageRecipe> image;  ///< If the buffer holds texels. `type` is then that of a channel.
  u64 max_filled_bytes = ~u64{0};    ///< Zeros follow.

  u64 count() const { return bytes / type.bytes; }
  bool operator==(const BufferRecipe&) const = default;
};

using ArgumentValue = std::variant<ValueArgument, BufferRecipe, LocalArgument, SamplerArgument>;

struct ArgumentRecipe {
  std::string name;  ///< Or its position, if it has none.
  ArgumentValue value;

  const BufferRecipe* buffer() const { return std::get_if<BufferRecipe>(&value); }
};

struct Recipe {
  Grid grid;
  std::vector<ArgumentRecipe> arguments;  ///< In the kernel's order.
};

}  // namespace wavegrind::api
