// Options, NumPy files and .sim files, as far as the bytes that a kernel gets.
#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <random>

#include "api/arguments/launch_data.h"
#include "api/arguments/npy.h"
#include "api/arguments/options.h"
#include "api/arguments/typedefs.h"
#include "api/buffer_comparison.h"
#include "api/sim_file.h"
#include "support/error.h"
#include "toolchain/process.h"

namespace wavegrind::api {
namespace {

using loader::ArgumentKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using namespace std::string_literals;

loader::Kernel kernel_of(const std::string& type, u32 size = 8) {
  const ArgumentKind kind = type.starts_with("local") ? ArgumentKind::local_buffer
                            : type.ends_with('*')     ? ArgumentKind::global_buffer
                                                      : ArgumentKind::value;
  return {.name = "k", .arguments = {{.name = "a", .type = type, .kind = kind, .size = size}}};
}

template <class Element>
std::vector<Element> contents(const loader::Kernel& kernel, const std::string& text) {
  const ArgumentRecipe argument = parse_argument(kernel, 0, text);
  const LaunchData data({.arguments = {argument}});
  const auto* value = std::get_if<ValueArgument>(&argument.value);
  const std::span<const std::byte> bytes = value != nullptr ? value->bytes : data.buffer(0);
  std::vector<Element> elements(bytes.size() / sizeof(Element));
  std::memcpy(elements.data(), bytes.data(), bytes.size());
  return elements;
}

/// A file as numpy.save lays it out, but without the padding.
std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& fortran = "False") {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST(Arguments, GiveTheirBytes) {
  const struct {
    const char* type;
    u32 size;
    const char* text;
    std::vector<u32> words;
  } cases[] = {
      {"int", 4, "-2147483648", {0x80000000}},
      {"int", 4, "0xffffffff", {0xffffffff}},
      {"unsigned int", 4, "010", {10}},
      {"ulong", 8, "0x100000002", {2, 1}},
      {"float", 4, "2", {0x40000000}},
      {"float", 4, "-1.5f", {0xbfc00000}},
      {"float", 4, "0x3f800000", {0x3f800000}},
      {"float", 4, "inf", {0x7f800000}},
      {"double", 8, "1e0", {0, 0x3ff00000}},
      {"half2", 4, "1,-2", {0xc0003c00}},
      {"int3", 16, "1, 2, 3", {1, 2, 3, 0}},
      {"uchar4", 4, "7", {0x07070707}},
      {"Params", 24, "1:uchar,2.0,3:long,4", {1, 0x40000000, 3, 0, 4, 0}},
      {"Params", 12, "uint:3:range", {0, 1, 2}},
      {"real", 4, "2.0", {0x40000000}},
      {"", 8, "-1", {0xffffffff, 0xffffffff}},
      {"", 8, "uint:3:5", {5, 5, 5}},
      {"int*", 8, "int:3", {0, 0, 0}},
      {"int*", 8, "12B", {0, 0, 0}},
      {"int*", 8, "INT:0x3:Range", {0, 1, 2}},
      {"int*", 8, "int:3:range:5:-4", {5, 1, 0xfffffffd}},
      {"int*", 8, "int:5:7,8", {7, 8, 7, 8, 7}},
      {"float4*", 8, "float:3:range", {0, 0x3f800000, 0x40000000}},
      {"half*", 8, "half:2:range", {0x3c000000}},
      {"uint*", 8, "uchar:4:255", {0xffffffff}},
      // The first two outputs of SplitMix64 from state 0, in its authors' code.
      {"uint*", 8, "uint:3:random", {0x7b1dcdaf, 0xe220a839, 0xa1b965f4}},
      {"int*", 8, "int:2:random", {0x7b1dcdaf, 0x6220a839}},
      {"uint*", 8, "uint:2:random:256", {0x7b, 0xe2}},
      {"float*", 8, "float:2:random", {0x3ef63b9a, 0x3f6220a8}},
  };
  for (const auto& [type, size, text, words] : cases) {
    EXPECT_EQ(contents<u32>(kernel_of(type, size), text), words) << type << " " << text;
  }
  EXPECT_EQ(contents<u8>(kernel_of("float*"), "1MiB").size(), 1 << 20);
  EXPECT_THAT(contents<u8>(kernel_of("uchar*"), "uchar:200001:9,9,9"), testing::Each(9));
  EXPECT_EQ(std::get<LocalArgument>(parse_argument(kernel_of("local int*"), 0, "local:2KiB").value).bytes,
            2048);
}

TEST(Arguments, AreCheckedAgainstTheirTypes) {
  const struct {
    const char* type;
    u32 size;
    const char* text;
    const char* cause;
  } cases[] = {
      {"int", 4, "2147483648", "to 2147483647"},
      {"uint", 4, "-1", "from 0"},
      {"uchar", 1, "0x100", "to 255"},
      {"int", 4, "1.5", "whole number"},
      {"float", 4, "1e39", "in its range"},
      {"half", 2, "70000", "in its range"},
      {"float", 4, "1,5", "no comma"},
      {"int2", 8, "1,2,3", "2 numbers"},
      {"int", 4, "int:1", "not a buffer"},
      {"ulong", 8, "float:16:zero", "8 bytes, not 64"},
      {"Params", 12, "1,2", "12 bytes, not 8"},
      {"real", 4, "2", "2:int or 2.0"},
      {"float*", 8, "4096", "takes a buffer"},
      {"float*", 8, "local:64", "does not point to local"},
      {"float*", 8, "float4:16", "4 for each float4"},
      {"float*", 8, "flaot:16", "unknown type"},
      {"float*", 8, "float:0", "cannot be empty"},
      {"float*", 8, "float:16:ones", "the fill must be"},
      {"float*", 8, "double:0x4000000000000000", "at most 64 GiB"},
      {"uchar*", 8, "uchar:4:random:257", "to 255"},
      {"float*", 8, "@/no/such.npy", "cannot read"},
      {"local int*", 4, "int:64", "local:BYTES"},
  };
  for (const auto& row : cases) {
    EXPECT_THAT([&] { parse_argument(kernel_of(row.type, row.size), 0, row.text); },
                ThrowsMessage<InputError>(HasSubstr(row.cause)))
        << row.text;
  }
}

TEST(Arguments, AreFoundByNameOrPosition) {
  const loader::Kernel kernel = kernel_of("int", 4);
  const loader::Kernel bare{.name = "k", .declares_arguments = false};
  const auto parsing = [](const loader::Kernel& target, std::vector<Setting> settings) {
    return [&target, settings = std::move(settings)] { parse_arguments(target, settings); };
  };
  EXPECT_THAT(parsing(kernel, {{"a", "1"}, {"0", "1"}}), ThrowsMessage<InputError>(HasSubstr("twice")));
  EXPECT_THAT(parsing(kernel, {{"1", "1"}}), ThrowsMessage<InputError>(HasSubstr("it takes int a")));
  EXPECT_THAT(parsing(bare, {{"1", "1"}}), ThrowsMessage<InputError>(HasSubstr("argument 0 is missing")));
  EXPECT_THAT(contents<u32>(bare, "1.0"), ElementsAre(0x3f800000));
  EXPECT_THAT(contents<u32>(bare, "5:ulong"), ElementsAre(5, 0));
  EXPECT_THAT(parse_sizes("--global", "32x8"), ElementsAre(32, 8));
  EXPECT_THAT(parse_sizes("--global", "0x10, 1K,2"), ElementsAre(16, 1024, 2));
  for (const char* text : {"", "0", "-1", "1,,1", "1,1,1,1", "4294967296", "1.5"}) {
    EXPECT_THROW(parse_sizes("--global", text), InputError) << text;
  }
}

TEST(Arguments, RandomDataIsUniformBelowItsLimit) {
  std::map<int, int> counts;
  for (const i16 value : contents<i16>(kernel_of("short*"), "short:30001:random:3")) ++counts[value];
  ASSERT_EQ(counts.size(), 3);
  for (const int value : {0, 1, 2}) EXPECT_NEAR(counts[value], 10000, 400);  // Five standard deviations.
  EXPECT_THAT(contents<f64>(kernel_of("double*"), "double:999:random"),
              testing::Each(testing::AllOf(testing::Gt(0), testing::Lt(1))));
  EXPECT_THAT(contents<u16>(kernel_of("half*"), "half:9999:random"), testing::Each(testing::Lt(0x3c00)));
}

TEST(Arguments, TypedefsAreSpeltOutOnlyBeyondDoubt) {
  const std::string source =
      "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
      "typedef unsigned int id; typedef id key;  // Both\ntypedef T item;\ntypedef loop loop;\n";
  const auto resolved = [&](const std::string& type) {
    const loader::Module module{.kernels = {kernel_of(type, 4)}, .files = {{"k.cl", source}}};
    return resolve_typedefs(std::make_shared<loader::Module>(module), {.defines = {"T=short2"}})
        ->kernels[0]
        .arguments[0]
        .type;
  };
  EXPECT_EQ(resolved("real"), "float");
  EXPECT_EQ(resolved("real*"), "real*");
  EXPECT_EQ(resolved("key*"), "unsigned int*");
  EXPECT_EQ(resolved("item"), "short2");
  EXPECT_EQ(resolved("loop"), "loop");
}

TEST(Arguments, AnExternCKernelGetsTheTypesOfItsSource) {
  const std::pair<std::string, const char*> cases[] = {
      {"extern \"C\" __global__ void k(const float a) {}", "float"},
      {"void k(unsigned char); void __launch_bounds__(64) k(unsigned char a) {} void f() { k(1); }",
       "unsigned char"},
      {"using real = float;\n__global__ void k(real a /* b, c */ = 2) {}", "float"},
      {"__global__ void k(const double* __restrict__ a) {}", "double*"},
      {"__global__ void k(std::int32_t a[]) {}", "int32_t*"},
      {"#if A\nvoid k(float a) {}\n#else\nvoid k(int a) {}\n#endif", "float or int"},
      {"def k(a): pass", ""}};
  for (const auto& [source, type] : cases) {
    loader::Module module{.kernels = {kernel_of("", 4)}, .files = {{"k.hip", source}}};
    module.kernels[0].symbol = "k";
    EXPECT_EQ(resolve_typedefs(std::make_shared<loader::Module>(module), {})->kernels[0].arguments[0].type,
              type);
  }
}

TEST(Npy, IsReadInEachLayout) {
  const toolchain::TemporaryFolder folder;
  const auto read = [&](const std::string& type, const std::string& file) {
    return contents<u16>(kernel_of(type), "@" + folder.write("data.npy", file));
  };
  EXPECT_THAT(read("short*", npy("'<i2'", "(1, 2)", "\1\0\2\0"s)), ElementsAre(1, 2));
  EXPECT_THAT(read("short*", npy("'>i2'", "(2,)", "\1\0\0\2"s)), ElementsAre(256, 2));
  EXPECT_THAT(read("float2*", npy("'<c8'", "()", "\1\0\2\0\3\0\4\0"s)), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(read("Pair*", npy("[('shape', '<i2'), ('b', '<u2')]", "(1,)", "\1\0\2\0"s)), ElementsAre(1, 2));
  const std::pair<std::string, const char*> refused[] = {
      {npy("'<f8'", "(1,)", std::string(8, 0)), ".astype('f4')"},
      {npy("'<f4'", "(2,)", std::string(7, 0)), "promises 8 bytes"},
      {npy("'<f4'", "(2, 2)", std::string(16, 0), "True"), "Fortran order"},
      {npy("'|O'", "(1,)", "x"), "dtype '|O'"},
      {npy("'<f4'", "(0,)", ""), "cannot be empty"},
      {npy("'<f4'", "(1,)", "").substr(0, 30), "damaged"},
      {"1 2 3\n", "not a NumPy file"},
  };
  for (const auto& row : refused) {
    EXPECT_THAT([&] { read("float*", row.first); }, ThrowsMessage<InputError>(HasSubstr(row.second)));
  }
}

TEST(Arguments, RefuseTablesAndArchivesUnlessTheKernelTakesBytes) {
  const toolchain::TemporaryFolder folder;
  const auto read = [&](const std::string& type, const std::string& name, const std::string& file) {
    return contents<u8>(kernel_of(type), "@" + folder.write(name, file));
  };
  for (const char* name : {"a.npz", "a.CSV", "a.tsv", "a.txt"}) {
    EXPECT_THAT([&] { read("float*", name, "\ufeff1.5e+00\r\n-2\r\n"); },
                ThrowsMessage<InputError>(HasSubstr("numpy.save")));
    EXPECT_THAT(read("uchar*", name, "1,2\n"), ElementsAre('1', ',', '2', '\n'));
  }
  EXPECT_THAT(read("float*", "a.bin", "1,2\n"), ElementsAre('1', ',', '2', '\n'));
  EXPECT_THAT(read("uint*", "a.txt", "word"), ElementsAre('w', 'o', 'r', 'd'));
}

TEST(Npy, ALargeFileIsReadAgainUnlessItWasRewritten) {
  const toolchain::TemporaryFolder folder;
  const std::string file = npy("'>u2'", "(4194304,)", std::string((8 << 20) - 2, '\0') + "\1\2");
  const std::string path = folder.write("large.npy", file);
  const auto open = [&] {
    return Recipe{.arguments = {parse_argument(kernel_of("ushort*"), 0, "@" + path)}};
  };
  const auto last = [](const Recipe& recipe) {
    return static_cast<int>(LaunchData(recipe).buffer(0).back());
  };
  const Recipe first = open();
  EXPECT_EQ(last(first), 1);
  folder.write("other.npy", file.substr(0, file.size() - 2) + "\3\4");
  std::filesystem::rename(folder.path("other.npy"), path);  // As --save does.
  EXPECT_EQ(last(first), 1);
  const Recipe second = open();
  EXPECT_EQ(last(second), 3);
  EXPECT_TRUE(start_alike(second.arguments[0], open().arguments[0]));
  EXPECT_FALSE(start_alike(second.arguments[0], first.arguments[0]));
  std::filesystem::resize_file(path, 100);
  EXPECT_THAT([&] { last(second); }, ThrowsMessage<InputError>(HasSubstr("changed while it was in use")));
}

TEST(Npy, IsWrittenAsNumpyDoes) {
  const std::string data = "abcdefgh";
  const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }";
  EXPECT_EQ(format_npy({float_type, 8}, std::as_bytes(std::span(data))),
            "\x93NUMPY\1\0v\0"s + header + std::string(117 - header.size(), ' ') + "\n" + data);
}

std::string sim_value(const std::string& type, u32 size, const std::string& entry) {
  const SimFile sim = parse_sim("k.cl # the program\nk\n4 1 1\n2 1 1\n" + entry, "k.sim");
  return launch_options(sim, kernel_of(type, size)).arguments[0].value;
}

TEST(SimFile, GivesTheBytesThatOclgrindDoes) {
  const std::pair<const char*, std::vector<u32>> cases[] = {
      {"<size=12> 1 010\n-1\n# the end", {1, 10, 0xffffffff}},
      {"\u00a0<size=8\u00a0dump>\u00a01\u00a0\u00a02", {1, 2}},
      {"<hex size=8 dump>ff 0x10", {255, 16}},
      {"<size=8 fill=7 ro>", {7, 7}},
      {"<size=8 noinit>", {0, 0}},
      {"<size=12 int range=1:-1:-1>", {1, 0, 0xffffffff}},
      {"<size=4 uchar range=254:-2:248>", {0xf8fafcfe}},
      {"<size=8 float range=1:0.5:1.5>", {0x3f800000, 0x3fc00000}},
  };
  for (const auto& [entry, words] : cases) {
    EXPECT_EQ(contents<u32>(kernel_of("uint*"), sim_value("uint*", 8, entry)), words) << entry;
  }
  f64 sum = 0;
  for (const f64 value :
       contents<f64>(kernel_of("double*"), sim_value("double*", 8, "<size=88 range=0:0.1:1>"))) {
    EXPECT_EQ(value, sum);
    sum += 0.1;
  }
  EXPECT_EQ(sim_value("local int*", 4, "<size=64 fill=0>"), "local:64");
  EXPECT_EQ(sim_value("int*", 8, "<null>"), "null");
}

TEST(SimFile, NamesTheLineOfAnError) {
  const std::pair<const char*, const char*> cases[] = {
      {"<size=4 fil=0>", "k.sim:5: unknown tag 'fil=0'"},
      {"\n<fill=0>", "k.sim:6: argument `a`: the header needs size"},
      {"<size=8> 1", "1 values follow the header, which calls for 2"},
      {"<size=8 range=0:1:2>", "the range has 3 values"},
      {"<size=8 range=0:0:0>", "the range has"},
      {"<size=1TiB double range=1:1:137438953472>", "at most 64 GiB"},
      {"<size=8GiB double range=0:0.1:107374182.3>", "at most 16777216 values"},
      {"<size=6 fill=0>", "no multiple"},
      {"<size=4 fill=0 noinit>", "only one of"},
      {"<size=4 fill=0", "no closing"},
      {"<null dump>", "a null pointer has no"},
      {"", "describes 0 arguments, and k takes 1"},
  };
  for (const auto& row : cases) {
    EXPECT_THAT([&] { sim_value("int*", 8, row.first); }, ThrowsMessage<InputError>(HasSubstr(row.second)));
  }
  EXPECT_THROW(parse_sim("k.cl k 4 1 1 0 1 1", "k.sim"), InputError);
  EXPECT_THROW(parse_sim("k.cl k 4 1 1", "k.sim"), InputError);
}

TEST(Windows, AreWholeDisjointAndSpread) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const u64 groups = 1 + random() % (u64{1} << (1 + random() % 40));
    const u64 window = 1 + random() % std::min<u64>(groups, 3000);
    const u64 wanted = 1 + random() % std::min<u64>(groups / window, 50);
    const std::vector<GroupRange> ranges = spread_windows(groups, window, wanted * window);
    ASSERT_EQ(ranges.size(), wanted);
    for (u64 n = 0; n < wanted; ++n) {
      ASSERT_EQ(ranges[n].count, window);
      ASSERT_GE(ranges[n].first, n * groups / wanted);
      ASSERT_LE(ranges[n].first + window, (n + 1) * groups / wanted);
    }
  }
}

}  // namespace
}  // namespace wavegrind::api
