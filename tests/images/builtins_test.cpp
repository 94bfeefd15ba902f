// The built-in functions that wavegrind supplies or corrects: printf, and parts of the device library.
#include <gmock/gmock.h>

#include <algorithm>

#include "gpu.h"
#include "loader/merge.h"

namespace wavegrind::api {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(DeviceLibrary, HasItsFaultsFixed) {
  std::vector<i64> extremes{INT64_MIN, INT64_MAX};
  std::vector<u16> halves{0, 0, 0, 7, 0x3c00, 0x4000, 0x4200};
  Gpu("r9-fury-x", "builtins.cl")
      .run("fixed", {BufferArgument{bytes_of(extremes)}, BufferArgument{bytes_of(halves)}});
  EXPECT_THAT(extremes, ElementsAre(-1, 0xffffffff));
  EXPECT_THAT(halves, ElementsAre(0x3c00, 0x4000, 0x4200, 7, 0x3c00, 0x4000, 0x4200));
}

TEST(Printf, ConvertsScalarsAndVectors) {
  for (const char* name : {"h100", "r9-fury-x", "mi300x"}) {
    Gpu gpu(name, "printing.cl");
    EXPECT_EQ(gpu.run("scalars", {value_of(1)}).printed,
              "-1 7 4294967295 0xff AB 10|   42|42   |-0042|+1\n"
              "-3 65535 -5000000000 123456789ab b%\n"
              "1.500000 2.25 3 1.234500e+03 0.0001    0.100 0x1p+0 0.100000 4\n"
              "inf -INF nan\n"
              "abc|   right|cu|four||5: done\ttab\n"
              "true\\n0X1P-1 1\n");
    EXPECT_EQ(gpu.run("vectors", {value_of(1)}).printed,
              "1,-2,3,4 5,6,7 -8,9\n"
              "0xfa,0xfb,0xfc,0x1 -1,1 200,2,1 1,1,1,1,1,1,1,1\n"
              "-300,1 -1,2,1 65535,2,3,1\n"
              "1.00,2.00,3.00,4.50 0.5,1e+100 1,2,3\n");
  }
}

TEST(Printf, WorksInHip) {
  EXPECT_EQ(Gpu("mi300x", "printing.hip").run("greet", {value_of(1)}).printed,
            "-1: odd  1.50 1099511627776 a    1\nfirst 7\n");
}

TEST(Printf, KnowsTheFormatsOfEveryFileOfAHipProgram) {
  const device::Device device = device::load_device("mi300x");
  const Source second{"second.hip", R"(__global__ void later() { printf("later %d\n", 2); })"};
  const auto program = std::make_shared<const loader::Module>(
      loader::merge({*build_file(SOURCE_DIR "/tests/images/printing.hip", device.target).module,
                     *build_source(second, device.target, {}, Language::hip).module}));
  const auto printed = [&](std::string_view kernel, const Launch& launch) {
    return Simulator(program, find_kernel(*program, kernel), device).run(launch).printed;
  };
  EXPECT_THAT(printed("greet", {.arguments = {value_of(1)}}), testing::StartsWith("-1: odd"));
  EXPECT_EQ(printed("later", {}), "later 2\n");
}

TEST(Printf, KeepsItsOrderOnAnyThreadsAndSaysWhenItIsFull) {
  constexpr u32 items = 1 << 19, fitting = ((4 << 20) - 8) / 16;
  std::vector<int> results(items);
  const auto print = [&](u32 threads, u32 count) {
    return Gpu("r9-fury-x", "printing.cl", {threads})
        .run("ids", {BufferArgument{bytes_of(results)}}, {{count, 1, 1}, {256, 1, 1}})
        .printed;
  };
  const std::string some = print(1, 16384);
  EXPECT_EQ(std::ranges::count(some, '\n'), 16384);
  EXPECT_TRUE(some.starts_with("0\n1\n2\n"));
  EXPECT_TRUE(some == print(3, 16384));
  const std::string all = print(1, items);
  EXPECT_EQ(std::ranges::count(all, '\n'), fitting + 1);
  EXPECT_THAT(all.substr(all.size() - 100), HasSubstr("is full"));
  EXPECT_EQ(std::ranges::count(results, -1), items - fitting);
}

TEST(Printf, KeepsWhatCameBeforeAFault) {
  std::vector<int> out(1);
  EXPECT_EQ(Gpu("r9-fury-x", "printing.cl").run("then_faults", {BufferArgument{bytes_of(out)}}).printed,
            "before\n");
}

}  // namespace
}  // namespace wavegrind::api
