// Images and samplers, from source to results, on one device of each target that has them.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <filesystem>
#include <map>
#include <random>

#include "api/arguments/fill.h"
#include "api/arguments/image.h"
#include "api/arguments/value.h"
#include "api/profiler.h"
#include "device/catalog.h"
#include "engine/image/layout.h"
#include "gpu.h"
#include "profile/totals.h"
#include "support/error.h"
#include "support/files.h"
#include "support/gfx.h"

namespace wavegrind::api {
namespace {

using namespace engine::image;
using enum profile::Counter;
using testing::ElementsAre;
using testing::HasSubstr;

Format format(std::string_view name) { return find_format(name).value_or(Format{}); }

std::vector<std::string> one_device_for_each_target() {
  std::map<std::string, std::string> by_target;
  for (const device::Device& each : device::built_in_devices()) {
    if (each.name == "h100" || (each.target.starts_with("gfx") && Gfx(each.target).has_images()))
      by_target[each.target] = each.name;
  }
  std::vector<std::string> names;
  names.reserve(by_target.size());
  for (const auto& [target, name] : by_target) names.push_back(name);
  return names;
}

class Images : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(On, Images, testing::ValuesIn(one_device_for_each_target()));

struct Kind {
  std::string name;
  Shape shape;
};

// The pitches leave gaps, in floats of `rgba32f`.
const std::vector<Kind>& kinds() {
  static const std::vector<Kind> all{{"image1d_buffer", {Geometry::buffer, {41, 1, 1}}},
                                     {"image1d", {Geometry::d1, {41, 1, 1}}},
                                     {"image1d_array", {Geometry::d1_array, {7, 3, 1}, 128}},
                                     {"image2d", {Geometry::d2, {47, 5, 1}, 48 * 16}},
                                     {"image2d_array", {Geometry::d2_array, {5, 3, 4}}},
                                     {"image3d", {Geometry::d3, {3, 6, 5}, 64, 64 * 7}}};
  return all;
}

std::vector<float> random_texels(const Shape& shape, std::mt19937& random) {
  std::vector<float> texels(row_layout(shape, 16).bytes / 4);
  for (float& texel : texels) texel = static_cast<float>(1 + random() % 1000);
  return texels;
}

size_t texel_at(const Shape& shape, const std::array<int, 3>& at) {
  const Layout rows = row_layout(shape, 16);
  return (at[0] * 16 + at[1] * rows.row_pitch + at[2] * rows.slice_pitch) / 4;
}

using Taps = std::vector<std::pair<int, double>>;

/// Section 8.2 of the OpenCL 1.2 specification, as it is written there.
Taps reference_taps(double s, int w, const Sampler& sampler) {
  if (sampler.addressing == Addressing::repeat) s -= std::floor(s);
  if (sampler.addressing == Addressing::mirror) s = std::abs(s - 2 * std::rint(0.5 * s));
  const double u = sampler.normalized ? s * w : s;
  const auto address = [&](double whole) {
    const int i = static_cast<int>(whole);
    if (sampler.addressing == Addressing::repeat) return (i + w) % w;
    return sampler.addressing == Addressing::border ? i : std::clamp(i, 0, w - 1);
  };
  if (sampler.filter == Filter::nearest) return {{address(std::floor(u)), 1}};
  const double first = std::floor(u - 0.5);
  return {{address(first), 1 - (u - 0.5 - first)}, {address(first + 1), u - 0.5 - first}};
}

double reference_sample(const std::vector<float>& texels, const Shape& shape, const Sampler& sampler,
                        const float* at) {
  std::array<Taps, 3> taps{Taps{{0, 1}}, Taps{{0, 1}}, Taps{{0, 1}}};
  const u32 axes = dimensions(shape.geometry);
  const std::array<int, 3> size{int(shape.size[0]), int(shape.size[1]), int(shape.size[2])};
  for (u32 axis = 0; axis < axes; ++axis) taps[axis] = reference_taps(at[axis], size[axis], sampler);
  if (is_array(shape.geometry)) taps[axes] = {{std::clamp(int(std::rint(at[axes])), 0, size[axes] - 1), 1}};
  double sum = 0;
  for (const auto& [x, a] : taps[0]) {
    for (const auto& [y, b] : taps[1]) {
      for (const auto& [z, c] : taps[2]) {
        if (std::min({x, y, z}) < 0 || x >= size[0] || y >= size[1] || z >= size[2]) continue;
        sum += a * b * c * texels[texel_at(shape, {x, y, z}) + 2];
      }
    }
  }
  return sum;
}

std::vector<Sampler> every_sampler() {
  std::vector<Sampler> samplers;
  for (const Filter filter : {Filter::nearest, Filter::linear}) {
    for (const Addressing addressing :
         {Addressing::clamp_to_edge, Addressing::border, Addressing::repeat, Addressing::mirror}) {
      samplers.push_back({true, addressing, filter});
      if (addressing < Addressing::repeat) samplers.push_back({false, addressing, filter});
    }
  }
  return samplers;
}

/// Inside the image and around it, away from the edges of texels, where rounding would decide.
std::vector<float> random_points(u32 count, const Shape& shape, bool normalized, std::mt19937& random) {
  std::vector<float> points(4 * count);
  for (size_t i = 0; i < points.size(); ++i) {
    const u32 axis = i % 4;
    if (axis >= coordinate_count(shape.geometry)) continue;
    const float size = static_cast<float>(shape.size[axis]);
    const float texel = static_cast<float>(random() % (5 * shape.size[axis])) - 2 * size +
                        static_cast<float>(1 + random() % 15) / 16;
    const float nearer = random() % 2 == 0 ? texel : texel - size * std::floor(texel / size);
    points[i] = normalized && axis < dimensions(shape.geometry) ? nearer / size : nearer;
  }
  return points;
}

void check_sampling(Gpu gpu) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  constexpr u32 count = 100;
  for (const auto& [name, shape] : std::span(kinds()).subspan(1)) {
    std::vector<float> texels = random_texels(shape, random);
    for (const Sampler& sampler : every_sampler()) {
      const std::vector<float> points = random_points(count, shape, sampler.normalized, random);
      std::vector<float> results = points;
      gpu.run("sample_" + name,
              {ImageArgument{bytes_of(texels), format("rgba32f"), shape}, sampler,
               BufferArgument{bytes_of(results)}},
              {{count, 1, 1}, {count, 1, 1}});
      for (u32 i = 0; i < count; ++i) {
        ASSERT_NEAR(results[4 * i + 2], reference_sample(texels, shape, sampler, &points[4 * i]), 0.05)
            << name << " at " << points[4 * i] << ", addressing " << int(sampler.addressing) << ", filter "
            << int(sampler.filter);
      }
    }
  }
}

TEST_P(Images, SampleAsTheSpecificationSays) { check_sampling(Gpu(GetParam())); }

TEST(Images, SampleAtEverySimdLevel) {
  for (int level = 0; level < static_cast<int>(best_simd()); ++level) {
    check_sampling(Gpu("radeon-vii", "kernels.cl", {1, static_cast<Simd>(level)}));
  }
}

TEST_P(Images, WildCoordinatesStayInsideTheImage) {
  Gpu gpu(GetParam());
  std::vector<float> texels(4 * 3 * 3, 1);
  for (const Sampler& sampler : every_sampler()) {
    if (sampler.filter == Filter::linear) continue;
    std::vector<float> points{NAN, INFINITY, 0, 0, -1e30F, 3e9F, 0, 0};
    gpu.run("sample_image2d",
            {ImageArgument{bytes_of(texels), format("rgba32f"), {Geometry::d2, {3, 3, 1}}}, sampler,
             BufferArgument{bytes_of(points)}},
            {{2, 1, 1}, {2, 1, 1}});
    EXPECT_THAT(points, testing::Each(sampler.addressing == Addressing::border ? 0 : 1));
  }
}

TEST_P(Images, StoresTouchOnlyTheirTexels) {
  Gpu gpu(GetParam());
  std::mt19937 random(2);  // NOLINT(cert-msc51-cpp)
  constexpr u32 count = 40;
  for (const auto& [name, shape] : kinds()) {
    std::vector<float> from = random_texels(shape, random);
    std::vector<float> to(from.size());
    std::vector<float> expected = to;
    std::vector<int> points(4 * count);
    for (u32 i = 0; i < count; ++i) {
      int* at = &points[4 * i];
      bool inside = true;
      for (u32 axis = 0; axis < coordinate_count(shape.geometry); ++axis) {
        at[axis] = static_cast<int>(random() % (shape.size[axis] + 2)) - 1;
        inside &= static_cast<u32>(at[axis]) < shape.size[axis];
      }
      const size_t texel = texel_at(shape, {at[0], at[1], at[2]});
      if (inside) std::copy_n(&from[texel], 4, &expected[texel]);
    }
    gpu.run("copy_" + name,
            {ImageArgument{bytes_of(from), format("rgba32f"), shape},
             ImageArgument{bytes_of(to), format("rgba32f"), shape}, BufferArgument{bytes_of(points)}},
            {{count, 1, 1}, {count, 1, 1}});
    EXPECT_EQ(to, expected) << name;
  }
}

Colour reals(float r, float g, float b, float a) { return std::bit_cast<Colour>(std::array{r, g, b, a}); }
Colour integers(i32 r, i32 g, i32 b, i32 a) { return std::bit_cast<Colour>(std::array{r, g, b, a}); }

TEST_P(Images, ConvertEachKindOfTexel) {
  const struct {
    const char* format;
    Colour written;
    u64 stored;
    Colour read;
    Colour border;
  } cases[] = {
      {"rgba8", reals(0.2F, -1, 2, NAN), 0x00ff0033, reals(0.2F, 0, 1, 0), {}},
      {"bgra8", reals(1, 0.5F, 0, 0.4F), 0x66ff8000, reals(1, 128.F / 255, 0, 0.4F), {}},
      {"argb8ui", {1, 2, 300, 4}, 0xff020104, {1, 2, 255, 4}, {}},
      {"rg16", reals(0.2F, 1, 9, 9), 0xffff3333, reals(0.2F, 1, 0, 1), reals(0, 0, 0, 1)},
      {"rgba8_snorm", reals(-1, -7, 0.5F, 1), 0x7f408081, reals(-1, -1, 64.F / 127, 1), {}},
      {"r16_snorm", reals(-0.25F, 0, 0, 0), 0xe000, reals(-8192.F / 32767, 0, 0, 1), reals(0, 0, 0, 1)},
      {"rgba8i", integers(-1, -200, 200, 5), 0x057f80ff, integers(-1, -128, 127, 5), {}},
      {"ra16i", integers(-40000, 0, 0, -2), 0xfffe8000, integers(-32768, 0, 0, -2), {}},
      {"rgba16ui", {70000, 1, 2, ~0U}, 0xffff00020001ffff, {65535, 1, 2, 65535}, {}},
      {"r32ui", {0xdeadbeef, 1, 2, 3}, 0xdeadbeef, {0xdeadbeef, 0, 0, 1}, {0, 0, 0, 1}},
      {"rg32i", integers(-1, 2, 3, 4), 0x2ffffffff, integers(-1, 2, 0, 1), {0, 0, 0, 1}},
      {"rgba16f", reals(1, -2, 0x1p-24F, 1e9F), 0x7c000001c0003c00, reals(1, -2, 0x1p-24F, INFINITY), {}},
      {"a32f", reals(9, 9, 9, 0x1p-140F), 0x200, reals(0, 0, 0, 0x1p-140F), {}},
      {"intensity8", reals(0.2F, 0, 0, 0), 0x33, reals(0.2F, 0.2F, 0.2F, 0.2F), {}},
      {"luminance16f", reals(3, 0, 0, 0), 0x4200, reals(3, 3, 3, 1), reals(0, 0, 0, 1)},
  };
  Gpu gpu(GetParam());
  for (const auto& each : cases) {
    SCOPED_TRACE(each.format);
    std::vector<u64> to{0}, from{each.stored};
    std::vector<Colour> colours{each.written, {}, {}};
    gpu.run("round_trip",
            {ImageArgument{bytes_of(to), format(each.format)},
             ImageArgument{bytes_of(from), format(each.format)}, BufferArgument{bytes_of(colours)}});
    EXPECT_EQ(to[0], each.stored);
    EXPECT_THAT(colours, ElementsAre(each.written, each.read, each.border));
    u64 encoded = 0;
    encode_texel(format(each.format).encoding(), each.written, reinterpret_cast<std::byte*>(&encoded));
    EXPECT_EQ(encoded, each.stored);
  }
}

TEST_P(Images, ReadAndWriteHalves) {
  if (GetParam() != "h100" && Gfx(device::load_device(GetParam()).target).major < 8)
    GTEST_SKIP() << "it has no 16-bit instructions";
  std::vector<float> from{1, 2, 3, 4, 5, 6, 7, 8}, to(4);
  std::vector<u16> out(2);
  Gpu(GetParam())
      .run("halves", {ImageArgument{bytes_of(from), format("rgba32f"), {Geometry::d2, {2, 1, 1}}},
                      ImageArgument{bytes_of(to), format("rgba32f"), {Geometry::buffer}},
                      BufferArgument{bytes_of(out)}});
  EXPECT_THAT(to, ElementsAre(4, 3, 2, 1));
  EXPECT_THAT(out, ElementsAre(0x4600, 0x4800));
}

TEST_P(Images, FillInTheComponentsThatAStoreLeavesOut) {
  std::vector<float> to(8, 9);
  Gpu(GetParam())
      .run("short_stores",
           {ImageArgument{bytes_of(to), format("rgba32f"), {Geometry::d2, {2, 1, 1}}}, value_of(3.F)});
  EXPECT_THAT(to, ElementsAre(3, 0, 0, 0, 3, 3, 3, 3));
}

TEST_P(Images, DescribeThemselves) {
  Gpu gpu(GetParam());
  std::vector<u8> texels(1 << 20);
  std::vector<int> out(11);
  for (const Format& each : supported_formats()) {
    const auto image = [&](Geometry geometry, Dim3 size) {
      return ImageArgument{bytes_of(texels), each, {geometry, size}};
    };
    gpu.run("describe", {image(Geometry::d3, {3, 4, 5}), image(Geometry::d2_array, {1, 16384, 2}),
                         image(Geometry::d1_array, {6, 2048, 1}), image(Geometry::buffer, {65536, 1, 1}),
                         BufferArgument{bytes_of(out)}});
    constexpr int cl_r = 0x10b0, cl_snorm_int8 = 0x10d0;
    EXPECT_THAT(out, ElementsAre(3, 4, 5, 0, 1, 16384, 2, 2048, 65536, cl_r + int(each.order),
                                 cl_snorm_int8 + int(each.type)));
  }
}

TEST_P(Images, TakeSamplersFromTheSource) {
  std::vector<float> texels{10, 20, 30, 40}, out(4);
  Gpu(GetParam())
      .run("literal_samplers", {ImageArgument{bytes_of(texels), format("r32f"), {Geometry::d1, {4, 1, 1}}},
                                BufferArgument{bytes_of(out)}});
  EXPECT_THAT(out, ElementsAre(40, 20, 20, 35));
}

TEST_P(Images, TakeCoordinatesOfSixteenBits) {
  std::vector<float> texels{0, 1, 2, 3, 4, 5, 6, 7}, out(2);
  std::vector<u16> at{0, 1, 1, 0};
  Gpu(GetParam())
      .run("short_coordinates", {ImageArgument{bytes_of(texels), format("r32f"), {Geometry::d3, {2, 2, 2}}},
                                 BufferArgument{bytes_of(at)}, BufferArgument{bytes_of(out)}});
  EXPECT_THAT(out, ElementsAre(6, 4.5));
}

/// Runs one work-item of gfx906 assembly, and returns the three words of its last argument.
std::array<u32, 3> run_assembly(std::string_view text, std::vector<Setting> arguments) {
  const std::string file = testing::TempDir() + fmt::format("descriptor{}.s", getpid());
  write_file(file, text);
  const size_t last = arguments.size();
  arguments.push_back({std::to_string(last), "uint:3:9"});
  std::array<u32, 3> words{};
  profile_request({.file = file,
                   .devices = {"radeon-vii"},
                   .launch = {.global = {1}, .local = {1}, .arguments = arguments}},
                  {.on_run = [&](const Target&, const api::Run& run) {
                    std::memcpy(words.data(), run.data.buffer(last).data(), sizeof words);
                  }});
  std::filesystem::remove(file);
  return words;
}

TEST(Images, SizeQueriesReadTheDescriptor) {
  constexpr const char* text = R"(s_load_dwordx4 s[4:7], s[0:1], 0
      s_waitcnt lgkmcnt(0)
      s_load_dwordx8 s[8:15], s[4:5], 0
      s_waitcnt lgkmcnt(0)
      image_get_resinfo v[4:6], v0, s[8:15] dmask:0xd
      s_waitcnt vmcnt(0)
      global_store_dwordx3 v0, v[4:6], s[6:7]
      s_endpgm)";
  EXPECT_THAT(run_assembly(text, {{"0", "image:5x6x7:r8"}}), ElementsAre(5, 7, 1));
}

// The descriptor has no records of one 32-bit integer each. The addresses are null, and far below a buffer.
TEST(Images, AnEmptyTexelBufferReadsAsZerosAtAnyAddress) {
  for (const u32 high_word : {0, 0xa1}) {
    const std::string text = fmt::format(R"(s_load_dwordx2 s[4:5], s[0:1], 0
        s_mov_b32 s8, 0
        s_mov_b32 s9, (4 << 16) + {}
        s_mov_b32 s10, 0
        s_mov_b32 s11, 0x24fac
        v_mov_b32 v4, 7
        buffer_store_format_x v4, v0, s[8:11], 0 idxen
        buffer_load_format_x v4, v0, s[8:11], 0 idxen
        s_waitcnt vmcnt(0) lgkmcnt(0)
        global_store_dword v0, v4, s[4:5]
        s_endpgm)",
                                         high_word);
    EXPECT_THAT(run_assembly(text, {}), ElementsAre(0, 9, 9));
  }
}

TEST(Images, RefuseHalvesBeforeGfx8) {
  const toolchain::Source source{"halves.cl",
                                 "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                                 "kernel void k(read_only image1d_t in, global half4* out) {"
                                 "  *out = read_imageh(in, 0); }"};
  EXPECT_THAT([&] { build_source(source, "gfx601"); },
              testing::ThrowsMessage<InputError>(HasSubstr("needs_gfx8")));
}

TEST(Images, RefuseMemoryThatIsTooSmall) {
  std::vector<float> texels(3), out(4);
  EXPECT_THROW(Gpu("radeon-vii")
                   .run("literal_samplers",
                        {ImageArgument{bytes_of(texels), format("r32f"), {Geometry::d1, {4, 1, 1}}},
                         BufferArgument{bytes_of(out)}}),
               InputError);
}

TEST(Images, TilesHoldEachTexelOnce) {
  for (const u32 bytes : {1, 2, 4, 8, 16}) {
    const Shape shape{Geometry::d2, {256 / bytes, 64, 1}};
    const Layout tiles = tiled_layout(shape, bytes);
    std::vector<int> uses(tiles.bytes / bytes);
    for (u32 y = 0; y < 64; ++y) {
      for (u32 x = 0; x < 256; x += bytes) ++uses.at(tiled_offset(x, y, tiles.row_pitch, bytes) / bytes);
    }
    EXPECT_THAT(uses, testing::Each(1)) << bytes;
  }
}

// Cycles of unfiltered reads as sebbbi/perftest measured them on an R9 Fury. A line holds 16 bytes of 4 rows.
TEST(Images, CostByTexelFilterAndShape) {
  const struct {
    const char* format;
    Filter filter;
    Dim3 group;
    u64 cycles;
    std::optional<u64> lines;
  } cases[] = {{"r32f", Filter::nearest, {8, 8, 1}, 16, 4},     {"r32f", Filter::nearest, {64, 1, 1}, 16, 16},
               {"r32f", Filter::nearest, {1, 64, 1}, 16, 16},   {"rg32f", Filter::nearest, {8, 8, 1}, 16, 8},
               {"rgba32f", Filter::nearest, {8, 8, 1}, 24, 16}, {"rgba8", Filter::linear, {8, 8, 1}, 16},
               {"rgba16f", Filter::linear, {8, 8, 1}, 32},      {"rgba32f", Filter::linear, {8, 8, 1}, 64}};
  Gpu gpu("r9-fury-x");
  std::vector<float> texels(4 * 64 * 64), out(4 * 64);
  for (const auto& each : cases) {
    SCOPED_TRACE(each.format);
    const profile::Launch launch =
        gpu.run("gather",
                {ImageArgument{bytes_of(texels), format(each.format), {Geometry::d2, {64, 64, 1}}},
                 Sampler{.filter = each.filter}, BufferArgument{bytes_of(out)}},
                {each.group, each.group, {}, 2})
            .profile;
    const auto sample = std::ranges::find_if(launch.instructions, [](const auto& instruction) {
      return instruction.text.starts_with("image_sample");
    });
    const profile::Access& access = sample->accesses.at(0);
    EXPECT_EQ(access.space, profile::Space::image);
    EXPECT_EQ(launch.buffers.at(access.buffer.value_or(9)).image, std::string("64x64 ") + each.format);
    EXPECT_EQ(access.counters[global_load_requests], 1);
    EXPECT_EQ(access.counters[address_cycles], each.cycles);
    EXPECT_EQ(access.counters[cache_lines], each.lines.value_or(access.counters[cache_lines]));
  }
}

TEST(ImageOptions, AreGuessedReadAndSaved) {
  const std::string file = testing::TempDir() + fmt::format("inverted:{}.npy", getpid());
  Request request{.file = SOURCE_DIR "/tests/images/kernels.cl", .kernel = "invert"};
  request.launch.arguments = {{"from", "image:32x16:RGBA8UI:1,2,3,4"}};
  EXPECT_THAT(profile_request(request).launches.at(0).guessed,
              testing::IsSupersetOf({"32,16", "to=image:32x16:rgba32ui"}));

  request.launch.arguments.push_back({"to", "image:32x16:uchar2"});
  request.saves = {{"to", file}};
  profile_request(request);
  const loader::Argument declared{.type = "image2d_t", .kind = loader::ArgumentKind::image};
  const auto saved = std::get<BufferRecipe>(parse_value("image:32x16:rg8:@" + file, &declared, 0));
  EXPECT_THAT(std::get<BufferRecipe>(parse_value('@' + file, nullptr, 0)).shape, ElementsAre(16, 32, 2));
  std::string texels(saved.bytes, '\0');
  fill_buffer(saved, std::as_writable_bytes(std::span(texels)));
  EXPECT_THAT(texels, testing::EndsWith("\xfe\xfd\xfe\xfd"));
  for (const std::string& bad : std::vector<std::string>{
           "image:16x32:rg8:@" + file, "image:32x16:r16:@" + file, "image:32:r8", "image:0x4:r8",
           "image:16385x1:r8", "image:4x4:rgb8", "image:4x4:bgra32f", "image:4x4", "float:16"}) {
    EXPECT_THROW(parse_value(bad, &declared, 0), InputError) << bad;
  }
  std::filesystem::remove(file);
}

TEST(ImageOptions, NameSamplersInWordsOrConstants) {
  for (const char* text : {"sampler:linear,normalized,repeat",
                           "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR"}) {
    const Sampler sampler = parse_sampler(text);
    EXPECT_TRUE(sampler.normalized && sampler.addressing == Addressing::repeat &&
                sampler.filter == Filter::linear);
  }
  for (const char* bad : {"sampler:cubic", "sampler:repeat", "sampler:nearest,linear", "18"}) {
    EXPECT_THROW(parse_sampler(bad), InputError) << bad;
  }
}

}  // namespace
}  // namespace wavegrind::api
