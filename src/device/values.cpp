#include "device/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "support/error.h"
#include "support/text.h"

namespace wavegrind::device {
namespace {

std::optional<double> read_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{}) return {};
  std::string unit = lower_case({end, text.data() + text.size()});
  std::erase(unit, ' ');
  if (unit.empty()) return value;
  for (const std::string_view known : {"b", "kib", "mib", "gib", "tib"}) {
    if (unit == known) return value;
    value *= 1024;
  }
  throw InputError("must be a number with no unit, or with one of B, KiB, MiB, GiB and TiB");
}

bool is_count(std::optional<double> value, u64 least, u64 most) {
  return value && *value >= least && *value <= most && *value == std::floor(*value);
}

std::optional<LaneMask> read_lanes(std::string_view list) {
  LaneMask lanes = 0;
  for (const std::string_view range : split(list, ',')) {
    const auto ends = split(range, '-');
    const auto first = read_number(ends.front());
    const auto last = read_number(ends.back());
    if (ends.size() > 2 || !is_count(first, 0, max_lanes - 1)) return {};
    if (!is_count(last, static_cast<u64>(*first), max_lanes - 1)) return {};
    lanes |= low_bits(static_cast<u32>(*last) + 1) & ~low_bits(static_cast<u32>(*first));
  }
  return lanes;
}

}  // namespace

u64 parse_count(std::string_view text, u64 least, u64 most) {
  const auto value = read_number(text);
  if (!is_count(value, least, most)) {
    throw InputError(fmt::format("must be a whole number from {} to {}", least, most));
  }
  return static_cast<u64>(*value);
}

u64 parse_power_of_two(std::string_view text, u64 least, u64 most) {
  const auto value = read_number(text);
  if (!is_count(value, least, most) || !std::has_single_bit(static_cast<u64>(*value))) {
    throw InputError(fmt::format("must be a power of two from {} to {}", least, most));
  }
  return static_cast<u64>(*value);
}

double parse_number(std::string_view text, double least, double most) {
  const auto value = read_number(text);
  if (value && *value >= least && *value <= most) return *value;
  throw InputError(fmt::format("must be a number from {} to {}", least, most));
}

std::vector<u32> parse_rising_sizes(std::string_view text) {
  std::vector<u32> sizes;
  if (lower_case(text) == "none") return sizes;
  for (const std::string_view word : words(text, " ")) sizes.push_back(parse_count(word, 0, 1 << 20));
  if (!std::ranges::is_sorted(sizes)) throw InputError(R"(must be rising sizes, such as "32KiB 64KiB")");
  return sizes;
}

size_t parse_word(std::string_view text, std::initializer_list<std::string_view> words) {
  const auto* word = std::ranges::find(words, text);
  if (word == words.end()) throw InputError(fmt::format("must be one of {}", fmt::join(words, ", ")));
  return word - words.begin();
}

LaneGroups parse_lane_groups(std::string_view text, u32 wave_size) {
  const auto refuse = [&] {
    return InputError(fmt::format(
        "must be lists such as \"0-3,8-11 4-7,12-15\" that hold each of the first 2, 4, ... or {} lanes once",
        wave_size));
  };
  LaneGroups groups;
  if (text.find_first_of("-, ") == std::string_view::npos) {
    groups.push_back(low_bits(parse_power_of_two(text, 1, wave_size)));
  } else {
    for (const std::string_view list : words(text, " ")) groups.push_back(read_lanes(list).value_or(0));
  }
  LaneMask covered = 0;
  for (const LaneMask group : groups) {
    if (group == 0 || (covered & group) != 0) throw refuse();
    covered |= group;
  }
  const u32 period = std::popcount(covered);
  if (period == 0 || covered != low_bits(period) || wave_size % period != 0) throw refuse();
  const size_t count = groups.size() * (wave_size / period);
  for (size_t i = 0; groups.size() < count; ++i) groups.push_back(groups[i] << period);
  return groups;
}

std::vector<ScalarRegisterStep> parse_register_steps(std::string_view text) {
  std::vector<ScalarRegisterStep> steps;
  if (text == "none") return steps;
  ScalarRegisterStep previous{0, 64};
  for (const std::string_view word : words(text, " ")) {
    const auto parts = split(word, ':');
    const auto registers = read_number(parts.front());
    const auto waves = read_number(parts.back());
    if (parts.size() != 2 || !is_count(registers, previous.registers + 1, 1024) ||
        !is_count(waves, 1, previous.waves)) {
      throw InputError(
          R"(must be "none" or REGISTERS:WAVES pairs such as "80:10 88:9", with registers rising)");
    }
    previous = steps.emplace_back(ScalarRegisterStep{static_cast<u32>(*registers), static_cast<u32>(*waves)});
  }
  return steps;
}

}  // namespace wavegrind::device
