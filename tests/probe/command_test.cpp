// `wavegrind probe` on simulated GPUs, whose figures are known.
#include <gmock/gmock.h>

#include <filesystem>

#include "device/catalog.h"
#include "support/files.h"
#include "toolchain/process.h"

namespace wavegrind {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr const char* program = BUILD_DIR "/wavegrind";

class Probe : public testing::Test {
 protected:
  /// Returns the exit status.
  int probe(const Words& options, Words words = {}) {
    words.insert(words.end(), {program, "probe", "--out", out});
    words.insert(words.end(), options.begin(), options.end());
    const toolchain::ProcessResult result = toolchain::run_process(words);
    output = result.output;
    return result.status.value_or(-1);
  }

  /// `changes` are the tables of a device file.
  int probe_simulated(const std::string& base, const std::string& changes, Words options) {
    const std::string card = folder.write("card.toml", "extends = '" + base + "'\n" + changes);
    options.insert(options.end(), {"--on", "wavegrind"});
    return probe(options, {program, "run", "--device", card, "--"});
  }

  toolchain::TemporaryFolder folder;
  std::string out = folder.path("my.toml");
  std::string output;
};

TEST_F(Probe, FindsBanksAndLaneGroupsThatTheBaseLacks) {
  const char* changes = R"(
    [lds]
    banks = 64
    read_groups = { b32 = 64, b64 = 32, b128 = "0-3,12-15,20-27 4-11,16-19,28-31" }
    [dispatch]
    launch_microseconds = 7)";
  ASSERT_EQ(probe_simulated("mi300x", changes, {"--only", "banks,Launch"}), 0) << output;
  const device::Device card = device::load_device(folder.path("card.toml")), found = device::load_device(out);
  EXPECT_EQ(found.lds.banks, 64);
  for (const size_t dwords : {1, 2, 4})
    EXPECT_EQ(found.lds.read_groups[dwords - 1], card.lds.read_groups[dwords - 1]);
  EXPECT_NEAR(found.dispatch.launch_microseconds, 7, 0.1);
  EXPECT_THAT(output, testing::Not(HasSubstr("Unclear")));
}

TEST_F(Probe, FindsCachesAndBandwidthThatTheBaseLacks) {
  const char* changes = R"(
    chip = { compute_units = 4, max_waves = 0 }
    l1.bytes = "8 KiB"
    l2.bytes = "256 KiB"
    dram = { bytes = "32 MiB", gigabytes_per_second = 20 }
    latency = { l1 = 300, l2 = 600, dram = 1200 })";
  ASSERT_EQ(probe_simulated("radeon-vii", changes, {"--only", "caches,bandwidth", "--extends", "hd7850"}), 0)
      << output;
  const device::Device card = device::load_device(folder.path("card.toml")), found = device::load_device(out);
  EXPECT_EQ(found.l1.bytes, 8 << 10);
  EXPECT_EQ(found.l2.bytes, 256 << 10);
  EXPECT_NEAR(found.latency.l1, 300, 30);
  EXPECT_NEAR(found.latency.l2, 600, 60);
  EXPECT_NEAR(found.latency.dram, 1200, 120);
  EXPECT_NEAR(found.dram.gigabytes_per_second * found.throughput.dram_read_efficiency,
              20 * card.throughput.dram_read_efficiency, 2);
}

TEST_F(Probe, SaysWhatIsUnclearAndSavesReadingsThatGiveTheSameFile) {
  const std::string json = folder.path("readings.json");
  ASSERT_EQ(probe_simulated("r9-fury-x", "dram.bytes = '1 MiB'", {"--only", "channels", "--json", json}), 0)
      << output;
  EXPECT_THAT(output, HasSubstr("channels.map is not written"));
  const std::string first = read_file(std::exchange(out, folder.path("again.toml")), 1 << 20);
  ASSERT_EQ(probe({"--from", json}), 0) << output;
  EXPECT_EQ(read_file(out, 1 << 20), first);
}

TEST_F(Probe, KeepsAFileThatExists) {
  folder.write("my.toml", "mine");
  EXPECT_EQ(probe_simulated("mi210", "", {}), 2);
  EXPECT_THAT(output, HasSubstr("is not overwritten"));
  EXPECT_EQ(read_file(out, 100), "mine");
}

TEST_F(Probe, RefusesBadUsage) {
  const std::vector<std::pair<Words, const char*>> cases{
      {{}, "either --on"},
      {{"--on", "pocl"}, "is not a GPU"},
      {{"--on", "pocl", "--only", "bank"}, "--only takes banks"},
      {{"--from", folder.write("empty.json", "")}, "is not what"},
      {{"--from", folder.write("list.json", "[1]")}, "is not what"},
      {{"--from", folder.write("short.json", R"({"format": "wavegrind-probe", "version": 1})")}, "'card'"},
      {{"--from", folder.write("negative.json", R"({"buffer_bytes": -1})")}, "out of range"},
  };
  for (const auto& [options, message] : cases) {
    EXPECT_EQ(probe(options), 2) << message;
    EXPECT_THAT(output, HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(out));
  }
}

}  // namespace
}  // namespace wavegrind
