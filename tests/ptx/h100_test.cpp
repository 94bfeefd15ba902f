// The launches of validation/h100, from source to counters, against what the card gave.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

#include "api/profiler.h"
#include "profile/totals.h"
#include "support/files.h"

namespace wavegrind::api {
namespace {

using nlohmann::json;
using enum profile::Counter;

const std::string folder = SOURCE_DIR "/validation/h100/";

const json& all_cases() {
  static const json cases = json::parse(read_file(folder + "cases.json", 1 << 20));
  return cases;
}

std::string plain(const json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

Request request_for(const json& test) {
  Request request{.file = folder + plain(test["file"]), .kernel = test["kernel"], .devices = {"h100"}};
  for (const auto& [name, value] : test["defines"].items())
    request.build.defines.push_back(name + "=" + plain(value));
  request.launch.global = test["global"].get<std::vector<u32>>();
  request.launch.local = test["local"].get<std::vector<u32>>();
  for (const json& argument : test["args"]) {
    request.launch.arguments.push_back(
        {argument["name"], argument.contains("count")
                               ? fmt::format("{}:{}:{}", plain(argument["type"]), plain(argument["count"]),
                                             plain(argument["fill"]))
                               : plain(argument["value"])});
  }
  request.limits.full = true;
  return request;
}

std::string output_checksum(const json& test, const LaunchData& data) {
  uLong sum = 0;
  for (size_t i = 0; i < test["args"].size(); ++i) {
    if (test["args"][i].value("fill", "") == "zero")
      sum = crc32_z(sum, reinterpret_cast<const Bytef*>(data.buffer(i).data()), data.buffer(i).size());
  }
  return fmt::format("{:08x}", sum);
}

class H100 : public testing::TestWithParam<std::string> {};

TEST_P(H100, AgreesWithTheCard) {
  const json& test =
      *std::ranges::find_if(all_cases(), [](const json& one) { return one["id"] == GetParam(); });
  const json& card = test["measured"];
  const Request request = request_for(test);
  const Target target = build_targets(request).at(0);
  const api::Run run = run_launch(target, request.launch, request.limits, request.host);
  ASSERT_FALSE(run.profile.fault) << run.profile.fault->message;
  EXPECT_EQ(output_checksum(test, run.data), plain(card["out_crc32"]));

  const profile::Counters counters = profile::launch_total(run.profile);
  for (const auto& [counter, key] : {std::pair{global_load_requests, "gld_req"},
                                     {global_load_sectors, "gld_sectors"},
                                     {global_store_requests, "gst_req"},
                                     {global_store_sectors, "gst_sectors"},
                                     {global_atomic_requests, "gatom_req"}})
    EXPECT_EQ(counters[counter], card[key].get<u64>()) << key;
  EXPECT_EQ(run.profile.resources.lds_bytes, card["shared_bytes"].get<u32>());
  EXPECT_EQ(run.profile.resources.scratch_bytes, card["local_bytes"].get<u32>());
  const u64 wavefronts = card["sld_wave"].get<u64>() + card["sst_wave"].get<u64>();
  if (card["satom_inst"] == 0) {
    EXPECT_EQ(counters[lds_cycles], wavefronts);
  }
  const double issued = static_cast<double>(counters[issue_slots]) / card["warp_inst"].get<double>();
  EXPECT_NEAR(issued, 1, 0.55);
  RecordProperty("issued", fmt::format("{:.3f}", issued));
  RecordProperty("registers", fmt::format("{} of {}", run.profile.resources.vgprs, plain(card["regs"])));
}

std::vector<std::string> all_ids() {
  std::vector<std::string> ids;
  for (const json& test : all_cases()) ids.push_back(test["id"]);
  return ids;
}

std::string name_of(const testing::TestParamInfo<std::string>& info) { return info.param; }

INSTANTIATE_TEST_SUITE_P(Small, H100,
                         testing::Values("copy_batch16_w4_1MiB", "tile_runs_4", "histogram_shared_256",
                                         "matmul_tiled16", "diverge_trips_per_lane_unroll4",
                                         "diverge_branches_per_lane", "chase_shared"),
                         name_of);
INSTANTIATE_TEST_SUITE_P(DISABLED_All, H100, testing::ValuesIn(all_ids()), name_of);

}  // namespace
}  // namespace wavegrind::api
