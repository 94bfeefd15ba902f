#include <gmock/gmock.h>
#include <wavegrind/wavegrind.h>

#include <array>
#include <cmath>
#include <functional>
#include <future>

namespace wavegrind {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Launch kernel(const char* name) {
  return Launch(SOURCE_DIR "/tests/library/kernels.cl")
      .kernel(name)
      .device("r9-fury-x")
      .global(1024)
      .local(256);
}

std::vector<float> ramp(float step) {
  std::vector<float> values(1024);
  for (size_t i = 0; i < values.size(); ++i) values[i] = step * i;
  return values;
}

Launch scale() { return kernel("scale").arg("data", ramp(1)).arg("factor", 0.5F); }

TEST(Library, GivesOutputsAndCounters) {
  const Result result = scale().run();
  EXPECT_EQ(result.buffer<float>("data"), ramp(0.5));
  EXPECT_EQ(result.buffer<float>("0"), ramp(0.5));
  EXPECT_EQ(result.total()["waves"], 1024 / 64);
  EXPECT_EQ(result.line(4)["global_load_sectors"], 1024 * 4 / 32);
  EXPECT_EQ(result.line(4, "kernels.cl")["global_store_requests"], 1024 / 64);
  EXPECT_EQ(result.total().lane_utilization(), 1);
  EXPECT_GT(result.microseconds(), 0);
  EXPECT_FALSE(result.sampled());
  EXPECT_THAT(result.report(), HasSubstr("scale on Radeon R9 Fury X"));
  EXPECT_THAT(result.json(), HasSubstr("wavegrind-profile"));
  EXPECT_TRUE(result.html().starts_with("<!"));
}

TEST(Library, CopiesVaryByThemselves) {
  const Launch first = scale();
  Launch second = first;
  second.arg("factor", 3).arg("data", "float:1024:range:0:2");
  auto other = std::async(std::launch::async, [&] { return second.run(); });
  EXPECT_EQ(first.run().buffer<float>("data"), ramp(0.5));
  EXPECT_EQ(other.get().buffer<float>("data"), ramp(6));
}

TEST(Library, TakesStructsAndSigns) {
  struct Pair {
    int key;
    float value;
  };
  const Result result = kernel("shift").arg("pairs", std::vector<Pair>(1024, {5, 2})).arg("by", -7).run();
  EXPECT_EQ(result.buffer<Pair>("pairs").back().key, -2);
  EXPECT_EQ(result.buffer<Pair>("pairs").back().value, 2);
}

// Lanes 32 words apart meet in one bank: each half of a wave takes 32 cycles in the place of one.
TEST(Library, SeesABankConflictComeAndGo) {
  Launch launch = kernel("columns").arg("out", "float:1024").define("STRIDE", "32");
  const Result bad = launch.run();
  EXPECT_EQ(bad.line(20)["lds_conflict_cycles"], 16 * 2 * 31);
  EXPECT_EQ(bad.lds_bytes(), 256 * 33 * 4);
  ASSERT_FALSE(bad.findings("bank-conflict").empty());
  EXPECT_THAT(bad.findings("bank-conflict").front().file, HasSubstr("kernels.cl"));
  EXPECT_TRUE(std::isnan(bad.line(20).l1_hit_rate()));
  const Result good = launch.define("STRIDE", "33").run();
  EXPECT_EQ(good.total()["lds_conflict_cycles"], 0);
  EXPECT_TRUE(good.findings("bank-conflict").empty());
}

TEST(Library, ThrowsAFault) {
  try {
    scale().global(2048).run();
    FAIL();
  } catch (const Fault& fault) {
    EXPECT_EQ(fault.rule(), "out-of-bounds");
    EXPECT_THAT(fault.what(), HasSubstr("kernels.cl:4"));
  }
}

TEST(Library, RefusesWhatHasNoAnswer) {
  const Result result = scale().run();
  const std::pair<std::function<void()>, const char*> cases[] = {
      {[&] { result.total()["lds_conflict_cycle"]; }, "did you mean lds_conflict_cycles"},
      {[&] { result.line(1); }, "kernels.cl:1 has no code"},
      {[&] { result.line(4, "nels.cl"); }, "kernels.cl"},
      {[&] { result.findings("bank_conflicts"); }, "bank-conflict"},
      {[&] { result.buffer<float>("factor"); }, "not a global buffer"},
      {[&] { result.buffer<float>("nothing"); }, "data"},
      {[&] { result.buffer<std::array<float, 3>>("data"); }, "12-byte"},
      {[] { scale().arg("data", std::vector<double>(1024)).run(); }, "double"},
      {[] { scale().global(0); }, "global()"},
      {[] { scale().device("mi211").run(); }, "mi210"},
      {[] { scale().set("no.such", "1").run(); }, "no.such"},
      {[] { scale().define("STRIDE", "+").run(); }, "error"},
      {[] { Launch(SOURCE_DIR "/tests/library/kernels.cl").run(); }, "scale, shift, columns"},
      {[] { Launch("missing.cl").run(); }, "missing.cl"}};
  for (const auto& [ask, message] : cases)
    EXPECT_THAT(ask, ThrowsMessage<Error>(HasSubstr(message))) << message;
}

}  // namespace
}  // namespace wavegrind
