#include "api/sim_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>

#include "api/arguments/options.h"
#include "api/arguments/value.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind::api {
namespace {

constexpr u64 max_file_bytes = 256 << 20;
constexpr u64 max_rounded_sums = 1 << 24;
constexpr std::string_view blanks = " \t\v\f";

void read_tag(std::string_view tag, SimArgument& argument) {
  const size_t equals = tag.find('=');
  const std::string name = lower_case(tag.substr(0, equals));
  const std::string_view value = equals == std::string_view::npos ? "" : tag.substr(equals + 1);
  const std::optional<VectorType> type = parse_type(name);
  const bool bare = equals == std::string_view::npos;
  if (name == "size" && !value.empty()) {
    argument.size = parse_count(value);
  } else if (name == "fill" && !value.empty()) {
    argument.fill = value;
  } else if (name == "range" && !value.empty()) {
    argument.range = value;
  } else if (bare && type && type->lanes == 1) {
    if (argument.type) throw InputError("an argument has one type");
    argument.type = type->scalar;
  } else if (bare && (name == "noinit" || name == "null" || name == "hex" || name == "dump")) {
    (name == "noinit" ? argument.noinit
     : name == "null" ? argument.null
     : name == "hex"  ? argument.hex
                      : argument.dump) = true;
  } else if (!bare || (name != "ro" && name != "wo")) {
    throw InputError(
        fmt::format("unknown tag '{}': there are size=N, fill=V, range=START:STEP:END, noinit, null, "
                    "hex, dump, ro, wo and the scalar types",
                    tag));
  }
}

void read_word(std::string_view word, SimFile& sim) {
  if (sim.program.empty()) {
    sim.program = word;
  } else if (sim.kernel.empty()) {
    sim.kernel = word;
  } else if (sim.local.size() < 3) {
    const u64 size = parse_scalar(word, uint_type);
    if (size == 0) throw InputError("sizes start at 1");
    (sim.global.size() < 3 ? sim.global : sim.local).push_back(size);
  } else if (sim.arguments.empty()) {
    throw InputError(fmt::format("expected an argument's header, such as <size=4>, and found '{}'", word));
  } else {
    sim.arguments.back().values.emplace_back(word);
  }
}

/// Text from a web page has no-break spaces, which look like others.
std::string with_plain_spaces(std::string_view line) {
  constexpr std::string_view no_break = "\u00a0";
  std::string text(line);
  for (size_t at = 0; (at = text.find(no_break, at)) != std::string::npos;)
    text.replace(at, no_break.size(), no_break.size(), ' ');
  return text;
}

void read_line(std::string_view line, u32 number, SimFile& sim) {
  while (true) {
    const size_t open = line.find('<');
    for (const std::string_view word : words(line.substr(0, open), blanks)) read_word(word, sim);
    if (open == std::string_view::npos) return;
    const size_t close = line.find('>', open);
    if (close == std::string_view::npos) throw InputError("the header has no closing '>' on its line");
    if (sim.local.size() < 3)
      throw InputError("the program, the kernel and six sizes come before the arguments");
    sim.arguments.push_back({.line = number});
    for (const std::string_view tag : words(line.substr(open + 1, close - open - 1), blanks)) {
      read_tag(tag, sim.arguments.back());
    }
    line.remove_prefix(close + 1);
  }
}

/// A number of the file as bits. A negative one wraps in an unsigned type.
u64 read_number(std::string_view text, Scalar type, bool hex) {
  const bool negative = text.starts_with('-');
  if (type.is_real()) return parse_scalar(text, type);
  if (negative && type.kind == Scalar::Kind::unsigned_integer) {
    return -read_number(text.substr(text.find_first_not_of('-') == 1 ? 1 : text.size()), type, hex) &
           low_bits(8 * type.bytes);
  }
  const std::string_view digits = text.substr(negative ? 1 : 0);
  if (!hex || lower_case(digits).starts_with("0x")) return parse_scalar(text, type);
  return parse_scalar(fmt::format("{}0x{}", negative ? "-" : "", digits), type);
}

std::string list_of(std::span<const u64> numbers) { return fmt::format("{:#x}", fmt::join(numbers, ",")); }

std::string range_fill(const SimArgument& argument, Scalar type, u64 count) {
  const std::vector<std::string_view> parts = split(argument.range, ':');
  if (parts.size() != 3) throw InputError("a range is START:STEP:END");
  const auto number = [&](std::string_view text) -> long double {
    if (type.is_real()) return real_value(parse_scalar(text, type), type);
    const u64 bits = read_number(text, type, argument.hex);
    return text.starts_with('-') ? -static_cast<long double>(-bits & low_bits(8 * type.bytes)) : bits;
  };
  const long double start = number(parts[0]);
  const long double step = number(parts[1]);
  const long double values = (number(parts[2]) - start) / step + 1;
  if (!(std::abs(values - count) < (type.is_real() ? 0.25 : 1e-9))) {
    throw InputError(fmt::format("the range has {:.12g} values, and the size holds {}",
                                 static_cast<double>(values), count));
  }
  if (!type.is_real())
    return fmt::format("range:{:#x}:{:.0f}", read_number(parts[0], type, argument.hex), step);
  // Oclgrind adds the step again and again. That differs from multiplying only where a sum is rounded.
  const auto rounded = [&](double value) { return real_value(real_bits(value, type), type); };
  const double first = start;
  const double stride = step;
  double sum = first;
  u64 exact = 0;
  for (; exact < count && sum == rounded(first + exact * stride); ++exact) sum = rounded(sum + stride);
  if (exact == count) return fmt::format("range:{}:{}", first, stride);
  if (count > max_rounded_sums) {
    throw InputError(
        fmt::format("a range that {} cannot hold exactly has at most {} values: write noinit, and "
                    "give --arg a range",
                    type.name(), max_rounded_sums));
  }
  std::vector<u64> sums(count, real_bits(first, type));
  for (u64 i = 1; i < count; ++i) sums[i] = real_bits(real_value(sums[i - 1], type) + stride, type);
  return list_of(sums);
}

std::string fill_of(const SimArgument& argument, Scalar type, u64 count) {
  const int initialisers = !argument.fill.empty() + !argument.range.empty() + argument.noinit;
  if (initialisers > 1) throw InputError("only one of fill, range and noinit may be given");
  if (argument.values.size() != (initialisers == 0 ? count : 0)) {
    throw InputError(fmt::format("{} values follow the header, which calls for {}", argument.values.size(),
                                 initialisers == 0 ? count : 0));
  }
  if (argument.noinit) return "zero";
  if (!argument.range.empty()) return range_fill(argument, type, count);
  std::vector<u64> numbers;
  numbers.reserve(argument.values.size() + 1);
  for (const std::string& value : argument.values) numbers.push_back(read_number(value, type, argument.hex));
  if (numbers.empty()) numbers.push_back(read_number(argument.fill, type, argument.hex));
  return list_of(numbers);
}

std::string value_of(const SimArgument& argument, const loader::Argument& declared) {
  if ((argument.null || argument.dump) && !is_buffer(declared)) {
    throw InputError("null and dump are for global and constant buffers");
  }
  const bool is_local = declared.kind == loader::ArgumentKind::local_buffer;
  if ((argument.null || is_local) && !argument.values.empty())
    throw InputError("no values may follow this header");
  if (argument.null) {
    if (argument.size || !argument.fill.empty() || !argument.range.empty() || argument.noinit ||
        argument.dump) {
      throw InputError("a null pointer has no size, data or dump");
    }
    return "null";
  }
  if (argument.size == 0 && is_buffer(declared)) return "null";
  if (argument.size.value_or(0) == 0) throw InputError("the header needs size=BYTES");
  if (is_local) return fmt::format("local:{}", *argument.size);
  std::optional<Scalar> type = argument.type;
  if (const std::optional<VectorType> stated = parse_type(declared.type); stated && !type)
    type = stated->scalar;
  if (!type && declared.type.starts_with("void")) type = uchar_type;
  if (!type)
    throw InputError(fmt::format("the header needs a scalar type for the elements of `{}`", declared.type));
  if (*argument.size % type->bytes != 0) {
    throw InputError(fmt::format("the size is no multiple of the {} bytes of {}", type->bytes, type->name()));
  }
  if (!is_buffer(declared) && *argument.size != declared.size) {
    throw InputError(fmt::format("the argument takes {} bytes, not {}", declared.size, *argument.size));
  }
  const u64 count = *argument.size / type->bytes;
  check_count(count, *type);
  return fmt::format("{}:{}:{}", type->name(), count, fill_of(argument, *type, count));
}

}  // namespace

bool is_sim_file(const std::string& path) { return lower_case(path).ends_with(".sim"); }

SimFile parse_sim(std::string_view text, const std::string& path) {
  SimFile sim{.path = path};
  u32 number = 0;
  for (const std::string_view line : split(text, '\n')) {
    try {
      read_line(with_plain_spaces(line.substr(0, line.find('#'))), ++number, sim);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", path, number, error.what()));
    }
  }
  if (sim.local.size() < 3) {
    throw InputError(fmt::format(
        "{} ends early: it needs a program, a kernel, three global sizes and three group sizes", path));
  }
  return sim;
}

SimFile read_sim(const std::string& path) {
  namespace fs = std::filesystem;
  SimFile sim = parse_sim(clean_text(read_file(path, max_file_bytes), path), path);
  const fs::path beside = fs::path(path).parent_path() / sim.program;
  if (std::error_code error; !fs::exists(sim.program, error) && fs::exists(beside, error))
    sim.program = beside;
  return sim;
}

std::optional<SimFile> unwrap_sim(Request& request) {
  if (!is_sim_file(request.file)) return std::nullopt;
  SimFile sim = read_sim(request.file);
  request.file = sim.program;
  if (request.kernel.empty()) request.kernel = sim.kernel;
  return sim;
}

LaunchOptions launch_options(const SimFile& sim, const loader::Kernel& kernel) {
  if (sim.arguments.size() != kernel.arguments.size()) {
    throw InputError(fmt::format("{} describes {} arguments, and {} takes {}", sim.path, sim.arguments.size(),
                                 kernel.name, kernel.arguments.size()));
  }
  LaunchOptions options{.global = sim.global, .local = sim.local};
  for (size_t position = 0; position < sim.arguments.size(); ++position) {
    const std::string name = argument_name(kernel, position);
    try {
      options.arguments.push_back({name, value_of(sim.arguments[position], kernel.arguments[position])});
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: argument `{}`: {}", sim.path, sim.arguments[position].line, name,
                                   error.what()));
    }
  }
  return options;
}

std::string format_dumps(const SimFile& sim, const Recipe& recipe, const LaunchData& data) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (size_t position = 0; position < sim.arguments.size(); ++position) {
    if (!sim.arguments[position].dump) continue;
    const ArgumentRecipe& argument = recipe.arguments[position];
    const Scalar type = argument.buffer()->type;
    fmt::format_to(out, "\nArgument '{}': {} bytes\n", argument.name, argument.buffer()->bytes);
    for (u64 index = 0; index < argument.buffer()->count(); ++index) {
      u64 bits = 0;
      std::memcpy(&bits, &data.buffer(position)[index * type.bytes], type.bytes);
      const bool hex = sim.arguments[position].hex && !type.is_real();
      fmt::format_to(out, "  {}[{}] = {}\n", argument.name, index,
                     hex ? fmt::format("0x{:0{}x}", bits, 2 * type.bytes) : format_scalar(bits, type));
    }
    text += '\n';
  }
  return text;
}

}  // namespace wavegrind::api
