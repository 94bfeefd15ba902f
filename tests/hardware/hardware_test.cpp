// PoCL stands in for a GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hardware/run.h"
#include "hardware/signature.h"
#include "support/error.h"

namespace wavegrind::hardware {
namespace {

using namespace engine::image;
using loader::ArgumentKind;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* source = R"(
  typedef float real;
  typedef short2 pair;
  typedef struct { int count; long sum; } Totals;

  kernel void add(global int* out, global const int* in) { out[get_global_id(0)] += in[get_global_id(0)] + STEP; }

  __attribute__((reqd_work_group_size(8, 2, 1)))
  kernel void kinds(global const real* restrict in, constant uint4* table, local char* spare, pair by_value,
                    Totals totals, float3 point, read_only image2d_t picture, sampler_t sampler) {}
)";

Program program() { return Program::from_source(Device("pocl"), source, "-DSTEP=100"); }

api::Argument buffer(std::vector<i32>& values) {
  return api::BufferArgument{std::as_writable_bytes(std::span(values))};
}

constexpr Grid three_items{.global = {3, 1, 1}};

auto refuses(const char* words) { return ThrowsMessage<InputError>(HasSubstr(words)); }

TEST(Device, IsChosenByPartOfAName) {
  EXPECT_EQ(Device("PORTABLE comp").info().platform, "Portable Computing Language");
  EXPECT_EQ(Device("pocl").info().platform, "Portable Computing Language");
  EXPECT_THAT([] { return Device("no such vendor"); }, refuses("Portable Computing Language"));
}

TEST(Program, PassesOnTheCompilersMessages) {
  EXPECT_THAT([] { Program::from_source(Device("pocl"), "kernel void k() { missing = 1; }"); },
              refuses("'missing'"));
}

TEST(Program, RunsFromItsBinary) {
  const Program loaded = Program::from_binary(Device("pocl"), program().binary());
  EXPECT_THAT(loaded.kernel_names(), testing::UnorderedElementsAre("add", "kinds"));
  std::vector<i32> out{1, 2, 3};
  std::vector<i32> in{10, 20, 30};
  run(loaded, "add", {three_items, {buffer(out), buffer(in)}});
  EXPECT_THAT(out, ElementsAre(111, 122, 133));
}

TEST(Signature, ResolvesTypedefsAndSizes) {
  const loader::Kernel kernel = describe_kernel(program(), "kinds");
  std::vector<std::tuple<std::string, std::string, ArgumentKind, u32>> found;
  found.reserve(kernel.arguments.size());
  for (const loader::Argument& each : kernel.arguments)
    found.emplace_back(each.name, each.type, each.kind, each.size);
  EXPECT_THAT(found, ElementsAre(FieldsAre("in", "float*", ArgumentKind::global_buffer, 8),
                                 FieldsAre("table", "uint4*", ArgumentKind::constant_buffer, 8),
                                 FieldsAre("spare", "char*", ArgumentKind::local_buffer, 8),
                                 FieldsAre("by_value", "short2", ArgumentKind::value, 4),
                                 FieldsAre("totals", "Totals", ArgumentKind::value, 16),
                                 FieldsAre("point", "float3", ArgumentKind::value, 16),
                                 FieldsAre("picture", "image2d_t", ArgumentKind::image, 8),
                                 FieldsAre("sampler", "sampler_t", ArgumentKind::sampler, 8)));
  EXPECT_TRUE(kernel.arguments[0].is_const && kernel.arguments[0].is_restrict);
  EXPECT_EQ(kernel.required_group_size, (Dim3{8, 2, 1}));
}

TEST(Run, SharesABufferThatIsGivenTwice) {
  std::vector<i32> values{1, 2, 3};
  run(program(), "add", {three_items, {buffer(values), buffer(values)}});
  EXPECT_THAT(values, ElementsAre(102, 104, 106));
}

api::Argument image(std::vector<i32>& texels, const Shape& shape) {
  return api::ImageArgument{
      std::as_writable_bytes(std::span(texels)), {ChannelOrder::r, ChannelType::sint32}, shape};
}

TEST(Run, PassesEveryKindOfImage) {
  const Program reader = Program::from_source(Device("pocl"), R"(
    kernel void k(write_only image2d_t out, image1d_buffer_t a, image1d_t b, image1d_array_t c, image2d_t d,
                  image2d_array_t e, image3d_t f, sampler_t sampler) {
      write_imagei(out, (int2)(0, 0), read_imagei(a, 11));
      write_imagei(out, (int2)(1, 0), read_imagei(b, sampler, 1.3f));
      write_imagei(out, (int2)(2, 0), read_imagei(c, (int2)(1, 2)));
      write_imagei(out, (int2)(0, 1), read_imagei(d, (int2)(1, 1)));
      write_imagei(out, (int2)(1, 1), read_imagei(e, (int4)(0, 2, 1, 0)));
      write_imagei(out, (int2)(2, 1), read_imagei(f, (int4)(1, 0, 1, 0)));
    })");
  std::vector<i32> in{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, out(7, -1);
  run(reader, "k",
      {.arguments = {image(out, {Geometry::d2, {3, 2, 1}, 16}), image(in, {Geometry::buffer, {12, 1, 1}}),
                     image(in, {Geometry::d1, {12, 1, 1}}), image(in, {Geometry::d1_array, {4, 3, 1}}),
                     image(in, {Geometry::d2, {4, 3, 1}}), image(in, {Geometry::d2_array, {2, 3, 2}}),
                     image(in, {Geometry::d3, {2, 3, 2}}),
                     Sampler{.normalized = true, .addressing = Addressing::repeat}}});
  EXPECT_THAT(out, ElementsAre(11, 3, 9, -1, 5, 10, 7));
}

TEST(Run, NoticesAWritePastTheEnd) {
  std::vector<i32> out(2);
  std::vector<i32> in(3);
  EXPECT_THAT([&] { run(program(), "add", {three_items, {buffer(out), buffer(in)}}); },
              ThrowsMessage<OverrunError>(HasSubstr("argument 0, at byte 8")));
}

TEST(Run, RefusesWhatTheKernelCannotTake) {
  const Program built = program();
  std::vector<i32> values(3);
  EXPECT_THAT([&] { run(built, "absent", {}); }, refuses("no such kernel"));
  EXPECT_THAT([&] { run(built, "add", {three_items, {buffer(values)}}); }, refuses("takes 2 arguments"));
  const Grid huge_group{.global = {1 << 20, 1, 1}, .local = {1 << 20, 1, 1}};
  EXPECT_THAT([&] { run(built, "add", {huge_group, {buffer(values), buffer(values)}}); },
              refuses("group size"));
}

TEST(Measure, StartsEveryRunFromTheSameData) {
  const Program append = Program::from_source(
      Device("pocl"), "kernel void append(global int* list) { list[++list[0] % 4] = 7; }");
  for (const Caches caches : {Caches::warm, Caches::cold}) {
    std::vector<i32> list(4);
    const Timing timing = measure(append, "append", {.arguments = {buffer(list)}}, {caches, 2});
    EXPECT_THAT(list, ElementsAre(1, 7, 0, 0));
    EXPECT_EQ(timing.runs, 2U);
  }
}

TEST(Measure, SummarisesByQuantiles) {
  EXPECT_THAT(summarise({9, 1, 5, 3, 100}), FieldsAre(5, 3, 9, 1, 100, 5));
  EXPECT_THAT(summarise({4, 8}), FieldsAre(6, 5, 7, 4, 8, 2));
  EXPECT_THAT(summarise({2}), FieldsAre(2, 2, 2, 2, 2, 1));
}

}  // namespace
}  // namespace wavegrind::hardware
