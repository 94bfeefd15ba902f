// `wavegrind run` on the program in host.c.
#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>

#include "profile/json.h"
#include "profile/merge.h"
#include "profile/totals.h"
#include "support/files.h"
#include "toolchain/process.h"

namespace wavegrind {
namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr const char* program = BUILD_DIR "/wavegrind";
constexpr const char* host = BUILD_DIR "/tests/opencl_host";

class Run : public testing::Test {
 protected:
  /// Returns the exit status.
  int command(Words words) {
    words.insert(words.begin(), program);
    const toolchain::ProcessResult result = toolchain::run_process(words);
    output = result.output;
    return result.status.value_or(-1);
  }

  int run(const Words& steps, Words options = {}, const char* child = host) {
    options.insert(options.begin(), {"run", "--json", json});
    options.insert(options.end(), {"--", child});
    options.insert(options.end(), steps.begin(), steps.end());
    return command(options);
  }

  std::vector<profile::Launch> launches() const { return profile::read_profile(json).launches; }

  /// `scale` stores once in each wave, and 256 items are four waves.
  void expect_scales(u64 count) const {
    const std::vector<profile::Launch> all = launches();
    ASSERT_EQ(all.size(), 1) << output;
    EXPECT_EQ(all[0].repeats, count);
    EXPECT_EQ(all[0].waves, 4 * count);
    EXPECT_EQ(profile::launch_total(all[0])[profile::Counter::global_store_requests], 4 * count);
  }

  toolchain::TemporaryFolder folder;
  const std::string json = folder.path("profile.json");
  std::string output;
};

TEST_F(Run, MergesRepeatsAndAnnotatesTheSource) {
  ASSERT_EQ(run({"scale", "1000"}, {"--device", "mi210"}), 0) << output;
  expect_scales(1000);
  EXPECT_EQ(launches()[0].device, "mi210");
  EXPECT_THAT(output, HasSubstr("data[get_global_id(0)]"));
}

TEST_F(Run, RanksKernelsAndChoosesOne) {
  ASSERT_EQ(run({"mixed", "scale", "100"}), 0) << output;
  ASSERT_EQ(launches().size(), 2);
  EXPECT_EQ(launches()[0].kernel, "scale");
  ASSERT_EQ(run({"mixed", "scale", "5"}, {"--kernel", "scale"}), 0) << output;
  expect_scales(5);
  EXPECT_EQ(run({"mixed"}, {"--kernel", "scale"}), 2);
  EXPECT_THAT(output, HasSubstr("no kernel 'scale' was launched, only mixed"));
}

TEST_F(Run, ManySizesTakeFewEntries) {
  ASSERT_EQ(run({"sizes", "128"}), 0) << output;
  const std::vector<profile::Launch> all = launches();
  ASSERT_EQ(all.size(), profile::max_shapes + 1);
  EXPECT_TRUE(all[0].varied);
  EXPECT_EQ(all[0].repeats, 128 - profile::max_shapes);
  u64 bytes = 0;
  for (const profile::Launch& launch : all)
    bytes += profile::launch_total(launch)[profile::Counter::global_store_bytes];
  EXPECT_EQ(bytes, 4 * 128 * 129 / 2);
}

TEST_F(Run, KeepsFinishedLaunchesHoweverTheProgramEnds) {
  const std::pair<Words, int> endings[] = {
      {{"raise", "9"}, 137}, {{"raise", "2"}, 130}, {{"stop"}, 143}, {{"exit", "5"}, 5}, {{"exit", "0"}, 0}};
  for (auto [steps, status] : endings) {
    steps.insert(steps.begin(), {"scale", "7"});
    EXPECT_EQ(run(steps), status) << output;
    expect_scales(7);
  }
}

TEST_F(Run, FollowsForksAndBackgroundProcesses) {
  ASSERT_EQ(run({"scale", "3", "fork", "scale", "10"}, {"--threads", "1"}), 0) << output;
  expect_scales(23);
  ASSERT_EQ(run({"-c", R"("$0" scale 2; cd /; "$0" scale 4 &)", host}, {}, "/bin/sh"), 0) << output;
  expect_scales(6);
}

TEST_F(Run, FindsItsDriverOnceInstalled) {
  const std::string installed = folder.path("bin/wavegrind");
  std::filesystem::create_directories(folder.path("bin"));
  std::filesystem::create_directories(folder.path("lib/wavegrind"));
  std::filesystem::copy_file(program, installed);
  const Words words{installed, "run", "--", host, "scale", "1"};
  EXPECT_THAT(toolchain::run_process(words).output, HasSubstr("lib/wavegrind"));
  std::filesystem::create_symlink(BUILD_DIR "/libwavegrind-opencl.so",
                                  folder.path("lib/wavegrind/libwavegrind-opencl.so"));
  EXPECT_EQ(toolchain::run_process(words).status, 0);
}

TEST_F(Run, LeavesTheStreamsToTheProgram) {
  const std::string input = folder.write("input", "some words\n");
  const toolchain::ProcessResult result =
      toolchain::run_process({"/bin/sh", "-c", R"("$0" run -- cat 2>/dev/null)", program}, input);
  EXPECT_EQ(result.output, "some words\n");
}

TEST_F(Run, AFaultFailsTheEventAndTheRun) {
  EXPECT_EQ(run({"overrun", "overrun", "scale", "1"}, {"--kernel", "scale"}), 1);
  EXPECT_THAT(output, HasSubstr("status -5"));
  EXPECT_THAT(output, HasSubstr("program.cl:5: out-of-bounds in kernel overrun"));
  EXPECT_THAT(output, HasSubstr("data[get_global_id(0) + 1] = 7;"));
  ASSERT_EQ(launches().size(), 2);
  EXPECT_EQ(launches()[1].repeats, 2);
  EXPECT_EQ(run({"overrun", "exit", "3"}), 3);
}

TEST_F(Run, RefusesBadOptionsBeforeTheProgramStarts) {
  for (const Words& options :
       {Words{"--device", "nonesuch"}, Words{"--capture", "/dev/null/x"},
        Words{"--json", folder.path("no/folder.json")}, Words{"--build-options", "fast"}}) {
    EXPECT_EQ(run({"mixed"}, options), 2) << output;
    EXPECT_THAT(output, Not(HasSubstr("mixed gave")));
  }
  EXPECT_EQ(run({}, {}, "/no/such/program"), 2);
  EXPECT_THAT(output, HasSubstr("cannot run /no/such/program"));
}

TEST_F(Run, GivesFindingsAndProvesFixesOnACapture) {
  EXPECT_EQ(run({"columns", "columns"}, {"--fail-on", "bank-conflict"}), 1) << output;
  EXPECT_THAT(output, HasSubstr("Replayed addresses"));
  ASSERT_EQ(run({"columns", "columns"}, {"--capture", folder.path("captures")}), 0) << output;
  const profile::Proof proof = launches().at(0).advice.findings.at(0).proof.value();
  EXPECT_EQ(proof.outputs, profile::Outputs::same);
  EXPECT_THAT(proof.patch, HasSubstr("+  local int rows[256][17];"));
}

TEST_F(Run, ACaptureReplaysAfterAnEdit) {
  const std::string captures = folder.path("my captures");
  const Words options{"--capture", captures, "--kernel", "mixed", "--device", "radeon-vii"};
  ASSERT_EQ(run({"scale", "1", "mixed"}, options), 0) << output;
  // The first item adds what id 10 + 63 stored to the 3 that `scale` left; the last, that of id 10 + 192.
  EXPECT_THAT(output, HasSubstr("mixed gave 1169 and 1427"));
  const profile::Launch original = launches().at(0);

  const auto last_result = [&] {
    const std::string saved = folder.path("data.npy");
    EXPECT_EQ(command({"profile", captures, "--json", json, "--save", "data=" + saved}), 0) << output;
    const std::string bytes = read_file(saved, 1 << 20);
    i32 value = 0;
    std::memcpy(&value, &bytes[bytes.size() - sizeof value], sizeof value);
    return value;
  };
  EXPECT_EQ(last_result(), 1427);
  EXPECT_EQ(launches()[0].device, "radeon-vii");
  EXPECT_EQ(profile::launch_total(launches()[0]), profile::launch_total(original));
  EXPECT_EQ(command({"diff", captures, captures}), 0) << output;
  EXPECT_THAT(output, HasSubstr("Same machine code"));

  const std::string path = captures + "/mixed/program.cl";
  std::string source = read_file(path, 1 << 20);
  source.replace(source.find("+ pair.a"), 1, "- STEP -");
  write_file(path, source);
  EXPECT_EQ(last_result(), 1427 - 3 - 2000);

  ASSERT_EQ(run({"mixed"}, options), 0) << output;
  EXPECT_EQ(read_file(path, 1 << 20), source);
  EXPECT_EQ(command({"profile", captures}), 2);
  EXPECT_THAT(output, HasSubstr("mixed-2"));
}

}  // namespace
}  // namespace wavegrind
