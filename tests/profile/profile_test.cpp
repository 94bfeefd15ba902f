#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "profile/counter_names.h"
#include "profile/json.h"
#include "profile/merge.h"
#include "profile/rates.h"
#include "profile/sample.h"
#include "profile/totals.h"
#include "support/error.h"

namespace wavegrind::profile {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using enum Counter;

/// Every member of a value, found by the compiler and not by the schema, which might have forgotten one.
template <class T>
std::string dump(const T& value) {
  std::string text = "{";
  if constexpr (std::is_enum_v<T>) {
    text += std::to_string(static_cast<int>(value));
  } else if constexpr (requires { value.has_value(); }) {
    if (value) text += dump(*value);
  } else if constexpr (std::ranges::range<T> && !std::is_convertible_v<T, std::string_view>) {
    for (const auto& element : value) text += dump(element);
  } else if constexpr (std::is_aggregate_v<T> && std::is_class_v<T>) {
    const auto& [... members] = value;
    ((text += dump(members)), ...);
  } else {
    text += json(value).dump();
  }
  return text + "}";
}

json sample_json() { return json::parse(to_json({{sample_launch()}})); }
Profile reread(const json& document) { return from_json(document.dump(), "p.json"); }

TEST(Totals, ByLineFunctionAndBuffer) {
  const Launch launch = sample_launch();
  const std::vector<LineTotal> lines = line_totals(launch);
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0].line, 1);
  EXPECT_EQ(lines[2].counters[instructions], 20);
  EXPECT_EQ(lines[2].accesses.at(0).counters[lds_cycles], 640);

  const std::vector<FunctionTotal> functions = function_totals(launch);
  ASSERT_EQ(functions.size(), 2);
  EXPECT_EQ(functions[0].name, "scale");
  EXPECT_EQ(functions[0].self[instructions], 30);
  EXPECT_EQ(functions[0].inclusive[instructions], 40);
  EXPECT_EQ(functions[1].inclusive[instructions], 10);

  EXPECT_EQ(buffer_totals(launch).at(0)[global_load_bytes], 2560);
  EXPECT_EQ(buffer_totals(launch).at(1), Counters{});
}

TEST(Totals, AFunctionInlinedIntoItselfCountsOnce) {
  Launch launch = sample_launch();
  launch.stacks[1][0].function = "scale";
  EXPECT_EQ(function_totals(launch).at(0).inclusive[instructions], 40);
}

TEST(Rates, VendorCountersFollowRocprofsFormulas) {
  const Counters total = counters_of({{waves, 4},
                                      {valu_instructions, 10},
                                      {salu_instructions, 12},
                                      {smem_instructions, 16},
                                      {vmem_read_instructions, 20},
                                      {vmem_write_instructions, 24},
                                      {flat_instructions, 32},
                                      {flat_lds_instructions, 4},
                                      {lds_instructions, 36},
                                      {valu_cycles, 40},
                                      {valu_lane_cycles, 640},
                                      {fetch_bytes, 2048},
                                      {write_bytes, 512},
                                      {l2_hits, 3},
                                      {l2_misses, 1},
                                      {lds_cycles, 4},
                                      {lds_conflict_cycles, 2}});
  Launch launch{.device_facts = {.target = "gfx803", .compute_units = 2, .simds = 4, .wave_size = 64},
                .time = Time{.cycles = 25}};
  launch.time->busy[Limit::address_unit] = 0.5;
  std::map<std::string_view, double> values;
  for (const VendorCounter& counter : vendor_counters(launch, total)) values[counter.name] = counter.value;
  const std::map<std::string_view, double> expected{{"Wavefronts", 4},
                                                    {"VALUInsts", 2.5},
                                                    {"SALUInsts", 3},
                                                    {"SFetchInsts", 4},
                                                    {"VFetchInsts", 5},
                                                    {"VWriteInsts", 6},
                                                    {"FlatVMemInsts", 7},
                                                    {"LDSInsts", 8},
                                                    {"VALUUtilization", 25},
                                                    {"FetchSize", 2},
                                                    {"WriteSize", 0.5},
                                                    {"CacheHit", 75},
                                                    {"VALUBusy", 20},
                                                    {"SALUBusy", 24},
                                                    {"MemUnitBusy", 50},
                                                    {"LDSBankConflict", 4},
                                                    {"LDSBankConflict(CodeXL)", 1}};
  EXPECT_EQ(values, expected);
  launch.device_facts.target = "gfx1100";
  EXPECT_EQ(vendor_counters(launch, total).back().value, 50);
  for (const VendorCounter& counter : vendor_counters({}, {})) EXPECT_EQ(counter.value, 0) << counter.name;
}

TEST(Json, HasThePromisedNames) {
  const json document = sample_json();
  EXPECT_EQ(document["format"], "wavegrind-profile");
  EXPECT_EQ(document["version"], 1);
  const json promised = json::parse(R"({
      "kernel": "scale", "device": "r9-fury-x", "global": [64, 10, 1], "local": [64, 1, 1], "sampled": false,
      "resources": {"vgprs": 40, "sgprs": 16, "lds_bytes": 4096, "scratch_bytes": 0},
      "occupancy": {"possible": 0.6, "reached": 0.25, "limiter": "vgprs"},
      "counters": {"waves": 10, "instructions": 40, "lane_utilization": 0.5, "lds_cycles": 640,
                   "lds_conflict_cycles": 620, "global_load_sectors": 80, "l2_hit_rate": 0.25},
      "lines": [{"file": "src/scale.cl", "line": 1, "counters": {"valu_instructions": 10}}]})")
                            .flatten();
  const json launch = document["launches"][0].flatten();
  for (const auto& [pointer, value] : promised.items())
    EXPECT_EQ(launch.value(pointer, json()), value) << pointer;
  EXPECT_FALSE(launch.contains("/counters/scratch_requests"));
  EXPECT_FALSE(launch.contains("/counters/l1_hit_rate"));
}

TEST(Json, LinesAddUpToTheLaunch) {
  const json launch = sample_json()["launches"][0];
  for (const auto& [counter, name] : std::span(counter_names).subspan(1)) {
    u64 sum = 0;
    for (const json& line : launch["lines"]) sum += line["counters"].value(name, u64{0});
    EXPECT_EQ(sum, launch["counters"].value(name, u64{0})) << name;
  }
}

TEST(Json, ReadsBackWhole) {
  Launch launch = sample_launch();
  launch.default_device = true;
  launch.device_libraries = "ROCm 5.2";
  launch.grid.offset = {0, u64{1} << 40, 0};
  launch.sample = Sample{5, 2};
  launch.given = {"scale.cl"};
  launch.guessed = {"--global", "64,10"};
  launch.repeats = 3;
  launch.resources.spilled_vgprs = 7;
  launch.resources.spilled_sgprs = 9;
  launch.occupancy.reached = 1.0 / 3;
  launch.fault = Fault{"out-of-bounds", "past \"in\"\\", 1, {1, 2, 0}, 3, 4, {5, 0, 0}};
  const std::string text = to_json({{launch, sample_launch()}});
  const Profile profile = from_json(text, "p.json");
  EXPECT_EQ(to_json(profile), text);
  ASSERT_EQ(profile.launches.size(), 2);
  EXPECT_EQ(dump(profile.launches[0]), dump(launch));
  EXPECT_EQ(dump(profile.launches[1]), dump(sample_launch()));
  launch.instructions[1].accesses[0].example->lane_groups[1] = 1;
  EXPECT_NE(dump(profile.launches[0]), dump(launch));
}

TEST(Json, BadTextCostsOnlyItsOwnBytes) {
  Launch launch = sample_launch();
  launch.files[0].text =
      std::string("caf\xe9 \xed\xa0\x80 \xc0\xaf \x1b\t\u202e \u00e9\U0001f600\xe2\x82") + '\0';
  EXPECT_EQ(
      from_json(to_json({{launch}}), "p.json").launches[0].files[0].text,
      std::string("caf\ufffd \ufffd\ufffd\ufffd \ufffd\ufffd \x1b\t\u202e \u00e9\U0001f600\ufffd\ufffd") +
          '\0');
}

TEST(Json, UnknownKeysAreIgnored) {
  json document = sample_json();
  document["later"] = {1, 2};
  document["launches"][0]["counters"]["later"] = 5;
  document["launches"][0]["instructions"][0]["later"] = {{"a", nullptr}};
  EXPECT_EQ(dump(reread(document).launches.at(0)), dump(sample_launch()));
}

TEST(Json, DamageIsNamed) {
  const struct {
    const char* pointer;
    json value;
    const char* message;
  } rows[] = {
      {"/version", 2, "use a newer wavegrind"},
      {"/format", "other", "not a wavegrind profile"},
      {"/launches/0/kernel", 1, "p.json is damaged: launches[0].kernel must be text"},
      {"/launches/0/global", {64, 10}, "three numbers"},
      {"/launches/0/local/0", 0, "grid"},
      {"/launches/0/local/0", u64{1} << 32, "too large"},
      {"/launches/0/dimensions", 4, "grid"},
      {"/launches/0/resources", json::object(), "resources.vgprs is missing"},
      {"/launches/0/device_facts/wave_size", 65, "device_facts"},
      {"/launches/0/occupancy/possible", 2, "occupancy"},
      {"/launches/0/counters/instructions", 41, "not the sum"},
      {"/launches/0/channels/timeline/0", {1}, "channels"},
      {"/launches/0/stacks/0", json::array(), "empty stack"},
      {"/launches/0/stacks/0/0/file", 1, "file that it lacks"},
      {"/launches/0/instructions/0/stack", 3, "stack that it lacks"},
      {"/launches/0/instructions/0/stack", -1, "not negative"},
      {"/launches/0/instructions/0/accesses/0/buffer", 2, "buffer that it lacks"},
      {"/launches/0/instructions/0/accesses/0/space", "far", "one of global, local"},
      {"/launches/0/instructions/1/accesses/0/example/active", "0xf", "example"},
      {"/launches/0/buffers/0/digest", "0xg", "hexadecimal"},
  };
  for (const auto& row : rows) {
    json document = sample_json();
    document[json::json_pointer(row.pointer)] = row.value;
    EXPECT_THAT([&] { reread(document); }, ThrowsMessage<InputError>(HasSubstr(row.message))) << row.pointer;
  }
}

TEST(Json, OtherFilesAreRefused) {
  const std::pair<std::string, const char*> rows[] = {
      {"", "empty"},
      {to_json({{sample_launch()}}).substr(0, 500), "cut short"},
      {"\nkernel void", "line 2 is not JSON"},
      {"[]", "lacks \"format\""},
      {"1e999", "too large"},
      {std::string(1'000'000, '['), "nests"}};
  for (const auto& [text, message] : rows) {
    EXPECT_THAT([&] { from_json(text, "p.json"); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(Merge, RepeatsAreSummed) {
  Launch second = sample_launch();
  second.occupancy.reached = 0.75;
  second.channels.timeline = {{30, 10}};
  second.buffers[0].digest = 7;
  set_access(second.instructions[0],
             {Space::scratch, Direction::read, 4, {}, counters_of({{scratch_requests, 10}})});
  Profile profile;
  add_launch(profile, sample_launch());
  add_launch(profile, second);
  ASSERT_EQ(profile.launches.size(), 1);
  const Launch& sum = profile.launches[0];
  EXPECT_EQ(sum.repeats, 2);
  EXPECT_EQ(sum.waves, 20);
  EXPECT_EQ(sum.occupancy.reached, 0.5);
  EXPECT_EQ(sum.buffers[0].digest, 7);
  EXPECT_EQ(sum.instructions[0].accesses.size(), 2);
  EXPECT_EQ(sum.instructions[1].accesses.at(0).counters[lds_cycles], 1280);
  EXPECT_EQ(launch_total(sum)[instructions], 80);
  EXPECT_THAT(sum.channels.requests, ElementsAre(60, 20));
  EXPECT_THAT(sum.channels.timeline, ElementsAre(ElementsAre(60, 20)));
}

TEST(Merge, OtherLaunchesStayApart) {
  void (*const changes[])(Launch&) = {
      [](Launch& launch) { launch.kernel = "other"; },
      [](Launch& launch) { launch.device = "r9-fury"; },
      [](Launch& launch) { launch.grid.global[0] = 128; },
      [](Launch& launch) { launch.resources.lds_bytes = 0; },
      [](Launch& launch) { launch.instructions[2].text = "v_mul_f32_e32 v1, 4.0, v1"; },
      [](Launch& launch) { launch.buffers[0].bytes = 1; },
      [](Launch& launch) { launch.fault.emplace(); },
  };
  Profile profile{{sample_launch()}};
  for (const auto change : changes) {
    Launch launch = sample_launch();
    change(launch);
    add_launch(profile, launch);
  }
  EXPECT_EQ(profile.launches.size(), std::size(changes) + 1);
}

}  // namespace
}  // namespace wavegrind::profile
