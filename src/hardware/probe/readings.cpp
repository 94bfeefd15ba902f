#include "hardware/probe/readings.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/files.h"

namespace wavegrind::hardware::probe {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Card, name, platform, driver, compute_capability, compute_units,
                                   simds_per_unit, clock_mhz, memory_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BankSplits, write, bytes, paired, microseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chase, bytes, nanoseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stream, bytes, read_microseconds, copy_microseconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Readings, card, bank_stride_microseconds, bank_splits, local_nanoseconds,
                                   chases, buffer_bytes, streams, column_microseconds,
                                   lone_launch_microseconds, queued_launch_microseconds)

namespace {

using Json = nlohmann::json;

constexpr const char* format = "wavegrind-probe";
constexpr int version = 1;
constexpr u64 largest_file = 1 << 20;

/// Nothing that is counted or timed is negative, and a coarse timer can give 0.
bool check_number(int /*depth*/, Json::parse_event_t /*event*/, const Json& value) {
  if (value.is_number() && (value < 0 || value > 1e15))
    throw InputError(fmt::format("{} is out of range", value.dump()));
  return true;
}

}  // namespace

std::string to_json(const Readings& readings) {
  Json json = readings;
  json["format"] = format;
  json["version"] = version;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Readings load_readings(const std::string& path) {
  const std::string text = clean_text(read_file(path, largest_file), path);
  try {
    const Json json = Json::parse(text, check_number);
    if (json.value("format", "") != format || json.value("version", 0) != version)
      throw InputError(fmt::format("it is not version {} of the format {}", version, format));
    return json.get<Readings>();
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is not what `wavegrind probe --json` saves: {}", path, error.what()));
  }
}

}  // namespace wavegrind::hardware::probe
