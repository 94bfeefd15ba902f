#include "device/keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "device/values.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::device {
namespace {

constexpr u64 kib = 1024;
constexpr u64 mib = 1024 * kib;
constexpr u64 gib = 1024 * mib;

/// Reads a description's settings, one key at a time, and notes what is missing or left over.
class Figures {
 public:
  Figures(const Description& description, std::vector<Figure>& sheet)
      : description_(description), sheet_(sheet) {}

  /// Sets `member` to `parse(value, arguments...)` if the key is there.
  template <class Member, class Result, class... Arguments>
  bool optional(const std::string& key, Member& member, Result (*parse)(std::string_view, Arguments...),
                std::type_identity_t<Arguments>... arguments) {
    known_.push_back(key);
    const auto found = description_.settings.find(key);
    if (found == description_.settings.end()) return false;
    const auto& [figure, place] = found->second;
    if (figure.value.empty()) throw InputError(fmt::format("{}: {} has no value", place, key));
    try {
      member = static_cast<Member>(parse(figure.value, arguments...));
    } catch (const InputError& expected) {
      throw InputError(fmt::format("{}: {} {}, not {}", place, key, expected.what(), figure.value));
    }
    sheet_.push_back(figure);
    if (const auto source = description_.sources.find(figure.source); source != description_.sources.end()) {
      sheet_.back().source = source->second;
    }
    return true;
  }

  template <class Member, class Result, class... Arguments>
  void required(const std::string& key, Member& member, Result (*parse)(std::string_view, Arguments...),
                std::type_identity_t<Arguments>... arguments) {
    if (!optional(key, member, parse, arguments...) && missing_.empty()) missing_ = key;
  }

  void flag(const std::string& key, bool& member) { optional(key, member, parse_word, {"false", "true"}); }

  bool has_table(const std::string& name) const {
    const auto next = description_.settings.lower_bound(name + ".");
    return next != description_.settings.end() && next->first.starts_with(name + ".");
  }

  /// A mistyped key also leaves one missing, so it is reported first.
  void check_complete() {
    known_.insert(known_.end(), {"extends", "title", "vendor", "target", "aliases"});
    for (const auto& [key, setting] : description_.settings) {
      if (std::ranges::contains(known_, key)) continue;
      throw InputError(fmt::format("{}: unknown key {}{}", setting.place, key, did_you_mean(key, known_)));
    }
    if (missing_.empty()) return;
    throw InputError(
        fmt::format(R"({}: {} is missing: give it, or start from a built-in device with extends = "NAME")",
                    description_.path, missing_));
  }

 private:
  const Description& description_;
  std::vector<Figure>& sheet_;
  std::vector<std::string> known_;
  std::string missing_;
};

void read_speed_and_width(Figures& figures, Chip& chip) {
  figures.required("chip.compute_units", chip.compute_units, parse_count, 1, 1024);
  figures.required("chip.clock_mhz", chip.clock_mhz, parse_count, 1, 100'000);
  figures.required("chip.wave_size", chip.wave_size, parse_power_of_two, 32, max_lanes);
}

void read_chip(Figures& figures, Chip& chip) {
  read_speed_and_width(figures, chip);
  figures.optional("chip.partitions", chip.partitions, parse_count, 1, 16);
  figures.required("chip.max_group_size", chip.max_group_size, parse_count, chip.wave_size, 1024);
  figures.optional("chip.max_waves", chip.max_waves, parse_count, 0, 1 << 20);
}

void read_unit(Figures& figures, ComputeUnit& unit) {
  figures.required("unit.simds", unit.simds, parse_count, 1, 8);
  figures.required("unit.wave_slots", unit.wave_slots, parse_count, 1, 64);
  figures.required("unit.vgprs", unit.vgprs, parse_count, 1, 4096);
  figures.required("unit.vgpr_granule", unit.vgpr_granule, parse_count, 1, 64);
  figures.optional("unit.sgpr_steps", unit.sgpr_steps, parse_register_steps);
  figures.required("unit.max_groups", unit.max_groups, parse_count, 1, 512);
  figures.flag("unit.max_groups_of_one_wave", unit.max_groups_of_one_wave);
  figures.flag("unit.single_issue", unit.single_issue);
  figures.optional("unit.joinable", unit.joinable, parse_count, 1, 2);
  figures.flag("unit.dual_issue", unit.dual_issue);
}

void read_issue_cycles(Figures& figures, std::array<double, cost_classes>& cycles) {
  constexpr std::array names{"simple",    "fma32", "multiply32", "convert",          "transcendental",
                             "integer64", "add64", "multiply64", "transcendental64", "scalar"};
  static_assert(names.size() == cost_classes);
  for (size_t i = 0; i < names.size(); ++i) {
    figures.required(fmt::format("issue_cycles.{}", names[i]), cycles[i], parse_number, 0.125, 1024);
  }
}

void read_banks(Figures& figures, Lds& lds, u32 wave_size, size_t widths) {
  figures.required("lds.max_group_bytes", lds.max_group_bytes, parse_count, kib, mib);
  figures.required("lds.banks", lds.banks, parse_power_of_two, 16, 64);
  for (const auto& [name, groups] : {std::pair{"read", &lds.read_groups}, {"write", &lds.write_groups}}) {
    for (size_t i = 0; i < widths; ++i) {
      figures.required(fmt::format("lds.{}_groups.b{}", name, 32 * (i + 1)), (*groups)[i], parse_lane_groups,
                       wave_size);
    }
  }
}

void read_lds(Figures& figures, Lds& lds, u32 wave_size) {
  figures.required("lds.bytes", lds.bytes, parse_count, kib, mib);
  figures.required("lds.granule", lds.granule, parse_count, 1, 64 * kib);
  read_banks(figures, lds, wave_size, lds.read_groups.size());
  figures.required("lds.idle_groups_cost", lds.idle_groups_cost, parse_word, {"false", "true"});
  figures.optional("lds.reserved_bytes", lds.reserved_bytes, parse_count, 0, 64 * kib);
  figures.flag("lds.paired_reads", lds.paired_reads);
  figures.flag("lds.addresses_share_port", lds.addresses_share_port);
  figures.optional("lds.carve_outs", lds.carve_outs, parse_rising_sizes);
}

void read_cache(Figures& figures, const std::string& name, Cache& cache, u64 most_bytes) {
  figures.required(name + ".bytes", cache.bytes, parse_count, 512, most_bytes);
  figures.required(name + ".line_bytes", cache.line_bytes, parse_power_of_two, 32, 128);
  figures.required(name + ".ways", cache.ways, parse_count, 16, 64);
  cache.fill_bytes = cache.line_bytes;
  figures.optional(name + ".fill_bytes", cache.fill_bytes, parse_power_of_two, 32, 128);
}

void read_address_unit(Figures& figures, AddressUnit& unit, u32 wave_size) {
  figures.required("address_unit.lanes_per_cycle", unit.lanes_per_cycle, parse_power_of_two, 1, wave_size);
  figures.required("address_unit.fast_lanes_per_cycle", unit.fast_lanes_per_cycle, parse_power_of_two, 4,
                   wave_size);
  figures.optional("address_unit.banks", unit.banks, parse_power_of_two, 4, 32);
  figures.optional("address_unit.narrow_banks", unit.narrow_banks, parse_power_of_two, 4, 32);
  figures.optional("address_unit.tag_banks", unit.tag_banks, parse_power_of_two, 1, 32);
  figures.flag("address_unit.hashed_tags", unit.hashed_tags);
}

void read_memory(Figures& figures, Device& device) {
  read_address_unit(figures, device.address_unit, device.chip.wave_size);
  read_cache(figures, "l1", device.l1, mib);
  figures.flag("l1.hashed_sets", device.l1.hashed_sets);
  read_cache(figures, "scalar_cache", device.scalar_cache, mib);
  figures.required("scalar_cache.units", device.units_per_scalar_cache, parse_count, 1, 16);
  if (figures.has_table("array_cache")) {
    read_cache(figures, "array_cache", device.array_cache.emplace(), 16 * mib);
    figures.required("array_cache.units", device.units_per_array, parse_count, 1, 1024);
  }
  read_cache(figures, "l2", device.l2, 256 * mib);
  figures.optional("l2.copies", device.l2_copies, parse_number, 1, 16);
  Channels& channels = device.channels;
  figures.required("channels.count", channels.count, parse_count, 1, 128);
  figures.required("channels.interleave_bytes", channels.interleave_bytes, parse_power_of_two, 32, 64 * kib);
  figures.required("channels.map", channels.map, parse_word, {"interleaved", "hashed", "quadrants"});
  figures.required("channels.write_request_bytes", channels.write_request_bytes, parse_power_of_two, 32, 128);
  figures.optional("channels.read_request_bytes", channels.read_request_bytes, parse_power_of_two, 32, 128);
  figures.flag("channels.partial_writes_fetch", channels.partial_writes_fetch);
  if (figures.has_table("last_level")) read_cache(figures, "last_level", device.last_level.emplace(), gib);
  figures.required("dram.bytes", device.dram.bytes, parse_count, mib, 1024 * gib);
  figures.required("dram.gigabytes_per_second", device.dram.gigabytes_per_second, parse_number, 1, 1e6);
}

void read_timing(Figures& figures, Dispatch& dispatch, Latency& latency, Throughput& throughput) {
  const auto read = [&](const char* key, double& member, double least = 0, double most = 1e6) {
    figures.optional(key, member, parse_number, least, most);
  };
  read("dispatch.launch_microseconds", dispatch.launch_microseconds);
  read("dispatch.first_access_cycles", dispatch.first_access_cycles);
  read("dispatch.group_cycles", dispatch.group_cycles);
  read("dispatch.wave_cycles", dispatch.wave_cycles);
  read("dispatch.turnaround_cycles", dispatch.turnaround_cycles);
  read("latency.l1", latency.l1);
  read("latency.array_cache", latency.array_cache);
  read("latency.l2", latency.l2);
  read("latency.last_level", latency.last_level);
  read("latency.dram", latency.dram);
  read("latency.dram_spread", latency.dram_spread);
  read("latency.lds", latency.lds);
  read("latency.scalar_cache", latency.scalar_cache);
  read("latency.last_store", latency.last_store);
  read("latency.arithmetic", latency.arithmetic);
  read("latency.branch", latency.branch);
  read("latency.barrier", latency.barrier);
  read("latency.barrier_per_wave", latency.barrier_per_wave);
  read("throughput.link_read_bytes", throughput.link_read_bytes, 1);
  read("throughput.link_write_bytes", throughput.link_write_bytes, 1);
  read("throughput.link_request_cycles", throughput.link_request_cycles);
  read("throughput.channel_request_cycles", throughput.channel_request_cycles);
  read("throughput.channel_write_cycles", throughput.channel_write_cycles);
  read("throughput.channel_write_line_cycles", throughput.channel_write_line_cycles);
  read("throughput.partial_sector_cycles", throughput.channel_partial_sector_cycles);
  read("throughput.channel_atomic_cycles", throughput.channel_atomic_cycles);
  read("throughput.scalar_load_cycles", throughput.scalar_load_cycles);
  read("last_level.gigabytes_per_second", throughput.last_level_gigabytes_per_second, 1);
  read("throughput.dram_read_efficiency", throughput.dram_read_efficiency, 0.01, 1);
  read("throughput.dram_write_efficiency", throughput.dram_write_efficiency, 0.01, 1);
  read("throughput.dram_activation_bytes", throughput.dram_activation_bytes);
  read("throughput.dirty_share", throughput.dirty_share, 0, 1);
}

void read_what_if(Figures& figures, WhatIf& what_if) {
  for (const char* key : {"registers", "vgprs"}) figures.optional(key, what_if.vgprs, parse_count, 1, 512);
  figures.optional("sgprs", what_if.sgprs, parse_count, 1, 128);
  figures.optional("cache", what_if.cache, parse_word, {"real", "l1", "l2"});
}

void read_pattern_rules(Figures& figures, Device& device) {
  Chip& chip = device.chip;
  Lds& lds = device.lds;
  PatternRules& rules = device.pattern_only.emplace();
  read_speed_and_width(figures, chip);
  read_banks(figures, lds, chip.wave_size, 1);
  figures.required("l1.line_bytes", device.l1.line_bytes, parse_power_of_two, 32, 128);
  device.l1.fill_bytes = device.l1.line_bytes;
  figures.required("dram.gigabytes_per_second", device.dram.gigabytes_per_second, parse_number, 1, 1e6);
  figures.required("pattern_only.lds_piece_bytes", rules.lds_piece_bytes, parse_power_of_two, 4, 16);
  figures.flag("pattern_only.one_broadcast", rules.one_broadcast);
  figures.optional("pattern_only.segment_lanes", rules.segment_lanes, parse_power_of_two, 1, chip.wave_size);
  figures.optional("pattern_only.store_lanes", rules.store_lanes, parse_power_of_two, 1, chip.wave_size);
}

void require(bool holds, std::string_view rule) {
  if (!holds) throw InputError(std::string(rule));
}

void check_cache(std::string_view name, const Cache& cache, u32 slices, const Channels& channels) {
  const u64 sets_bytes = u64{cache.line_bytes} * cache.ways * slices;
  require(cache.ways % 16 == 0, fmt::format("{}.ways must be 16, 32, 48 or 64", name));
  require(cache.bytes % sets_bytes == 0,
          fmt::format("{}.bytes must be a multiple of {}: line_bytes x ways{}", name, sets_bytes,
                      slices > 1 ? " x channels.count" : ""));
  require(cache.fill_bytes <= cache.line_bytes,
          fmt::format("{0}.fill_bytes must be at most {0}.line_bytes", name));
  require(cache.line_bytes <= channels.interleave_bytes,
          fmt::format("channels.interleave_bytes must be at least {}.line_bytes", name));
}

bool is_word(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return std::isalnum(letter) || letter == '_';
  });
}

/// The rules that tie one figure to another.
void check_agreement(const Device& device) {
  const Chip& chip = device.chip;
  require(device.vendor == "amd" || device.vendor == "nvidia", R"(vendor must be "amd" or "nvidia")");
  require(is_word(device.target), R"(target must be a name such as "gfx803")");
  const u32 wave_size = device.target.starts_with("gfx1") ? 32 : 64;
  require(!device.target.starts_with("gfx") || chip.wave_size == wave_size,
          fmt::format("chip.wave_size must be {} on {}", wave_size, device.target));
  require(device.channels.map != ChannelMap::quadrants || device.channels.count == 12,
          "channels.count must be 12 where channels.map is quadrants");
  require(chip.compute_units % chip.partitions == 0,
          "chip.compute_units must be a multiple of chip.partitions");
  require(chip.max_waves == 0 || chip.max_waves >= chip.compute_units,
          "chip.max_waves must be 0, for no cap, or at least chip.compute_units");
  require(device.unit.vgpr_granule <= device.unit.vgprs, "unit.vgpr_granule must be at most unit.vgprs");
  require(device.lds.max_group_bytes <= device.lds.bytes, "lds.max_group_bytes must be at most lds.bytes");
  require(device.lds.carve_outs.empty() || device.lds.carve_outs.back() < device.l1.bytes,
          "lds.carve_outs must be less than l1.bytes, which includes them");
  require(device.lds.granule <= device.lds.bytes, "lds.granule must be at most lds.bytes");
  require(device.address_unit.lanes_per_cycle <= device.address_unit.fast_lanes_per_cycle,
          "address_unit.fast_lanes_per_cycle must be at least address_unit.lanes_per_cycle");
  check_cache("l1", device.l1, 1, device.channels);
  check_cache("scalar_cache", device.scalar_cache, 1, device.channels);
  check_cache("l2", device.l2, device.channels.count, device.channels);
  if (device.array_cache) {
    check_cache("array_cache", *device.array_cache, 1, device.channels);
    require(device.array_cache->line_bytes == device.l2.line_bytes,
            "array_cache.line_bytes must equal l2.line_bytes");
  }
  if (device.last_level) {
    check_cache("last_level", *device.last_level, 1, device.channels);
    require(device.last_level->line_bytes <= device.l2.line_bytes,
            "last_level.line_bytes must be at most l2.line_bytes");
  }
  require(device.l2.line_bytes >= std::max({device.l1.line_bytes, device.scalar_cache.line_bytes,
                                            device.channels.write_request_bytes}),
          "l2.line_bytes must be at least l1.line_bytes, scalar_cache.line_bytes and "
          "channels.write_request_bytes");
}

}  // namespace

Device build_device(const Description& description, const std::string& name) {
  Device device{.name = name,
                .title = description.title.empty() ? name : description.title,
                .vendor = description.vendor,
                .target = description.target,
                .aliases = description.aliases};
  Figures figures(description, device.figures);
  if (figures.has_table("pattern_only")) {
    read_pattern_rules(figures, device);
    figures.check_complete();
    return device;
  }
  read_chip(figures, device.chip);
  read_unit(figures, device.unit);
  read_issue_cycles(figures, device.issue_cycles);
  read_lds(figures, device.lds, device.chip.wave_size);
  read_memory(figures, device);
  read_timing(figures, device.dispatch, device.latency, device.throughput);
  figures.optional("time.uncertainty", device.uncertainty, parse_number, 1, 1.41);
  read_what_if(figures, device.what_if);
  figures.check_complete();
  try {
    check_agreement(device);
  } catch (const InputError& rule) {
    throw InputError(fmt::format("{}: {}", description.path, rule.what()));
  }
  return device;
}

}  // namespace wavegrind::device
