// Matrix instructions against a plain product. The layouts here go from a register to an element, the other
// way than the product's own, by the equations of AMD's matrix instruction calculator.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <numeric>

#include "api/build.h"
#include "api/simulator.h"
#include "device/catalog.h"
#include "isa/amdgcn/table.h"

namespace wavegrind {
namespace {

using enum profile::Counter;

struct Chip {
  std::string target;
  u32 lanes;
};

/// What a mnemonic says, such as `v_mfma_f32_32x32x4_2b_f16` or `v_wmma_f32_16x16x16_fp8_bf8`.
struct Form {
  Form(const Chip& on, const std::string& mnemonic)
      : chip(on), sum(mnemonic.substr(7, mnemonic.find('_', 7) - 7)) {
    size = std::stoul(mnemonic.substr(8 + sum.size()));
    depth = std::stoul(mnemonic.substr(mnemonic.find('x', mnemonic.find('x') + 1) + 1));
    for (const char* type : {"f32", "xf32", "f64", "f16", "bf16", "i8", "iu8", "iu4", "fp8", "bf8"})
      if (mnemonic.find(type, 11) != mnemonic.npos) a = b = type;
    if (a == "fp8" || a == "bf8") {
      a = mnemonic.substr(mnemonic.size() - 7, 3);
      b = mnemonic.substr(mnemonic.size() - 3);
    }
    if (chip.target == "gfx90a") {
      const u32 per_lane = bits(a) >= 32 ? 1 : mnemonic.ends_with("bf16") ? 2 : 4;
      blocks = 64 * per_lane / (size * depth);
    } else if (const size_t end = mnemonic.find("b_"); end != mnemonic.npos) {
      blocks = std::stoul(mnemonic.substr(mnemonic.rfind('_', end) + 1));
    }
  }

  static u32 bits(const std::string& type) { return std::stoul(type.substr(type.find_first_of("13468"))); }
  bool is_gfx11() const { return chip.target == "gfx1100"; }
  u32 input_items() const {
    return is_gfx11() ? depth : std::max(size * depth * blocks / chip.lanes, 32 / bits(a));
  }
  u32 sum_items() const { return size * size * blocks / chip.lanes; }
  u32 sum_pitch() const { return is_gfx11() ? 32 : bits(sum); }

  /// The block and the row of an element of C or D.
  std::pair<u32, u32> sum_place(u32 lane, u32 item) const {
    if (is_gfx11()) return {0, chip.lanes / 16 * item + lane / 16};
    if (chip.target == "gfx1201") return {0, 8 * (lane / 16 % 2) + 4 * (lane / 32) + item};
    if (sum == "f64") return {size == 4 ? lane / 4 % 4 : 0, 4 * item + lane / 16};
    if (size == 32) return {item / 16, 8 * (item / 4) % 32 + 4 * (lane / 32) + item % 4};
    return size == 16 ? std::pair{item / 4, 4 * (lane / 16) + item % 4} : std::pair{lane / 4, item};
  }

  u64 encode(const std::string& type, int value) const {
    if (type[0] == 'i') return value & low_bits(bits(type));
    if (type == "f64") return std::bit_cast<u64>(f64(value));
    if (type == "f16") return std::bit_cast<u16>(f16(value));
    if (bits(type) != 8) return std::bit_cast<u32>(f32(value)) >> (32 - bits(type));
    const u32 fraction = type == "fp8" ? 3 : 2, bias = (64 >> fraction) - (chip.target == "gfx1201");
    return value == 0 ? 0 : (value < 0) << 7 | (bias + std::abs(value) - 1) << fraction;  // For 1 and 2.
  }

  Chip chip;
  std::string sum, a, b;
  u32 size, depth, blocks = 1;
};

/// An instruction with its modifiers, and what they should do.
struct Variant {
  std::string mnemonic;
  std::string modifiers;
  u32 (*a_block)(u32) = [](u32 block) { return block; };
  u32 (*b_lane)(u32) = [](u32 lane) { return lane; };
  int (*a_value)(int, u32) = [](int value, u32 /*k*/) { return value; };
  int (*c_value)(int) = [](int value) { return value; };
  u32 sum_offset = 0;  ///< In bits.
  std::string c;       ///< A constant in the place of the registers.
};

/// The words of one lane. A, B, C and D start at v8, v16, v24 and v56.
using Registers = std::array<u32, 80>;
constexpr u32 a_start = 0, b_start = 8, c_start = 16, d_start = 48;

void put(Registers& registers, u32 start, u32 bit, u32 bits, u64 value) {
  for (u32 i = 0; i < bits; ++i) {
    u32& word = registers[start + (bit + i) / 32];
    word = (word & ~(1U << (bit + i) % 32)) | (value >> i & 1) << (bit + i) % 32;
  }
}

/// It runs the instruction with one lane active, which must not matter.
std::string kernel_text(const Form& form, const Variant& variant, size_t number) {
  const auto range = [](u32 start, u32 bits) {
    return fmt::format("v[{}:{}]", 8 + start, 7 + start + bits / 32);
  };
  const auto each = [](const char* pattern) {
    std::string text;
    for (u32 word = 0; word < Registers().size(); word += 4)
      text += fmt::format(fmt::runtime(pattern), 8 + word, 11 + word, 4 * word);
    return text;
  };
  const u32 inputs = form.input_items() * Form::bits(form.a), sums = form.sum_items() * form.sum_pitch();
  const char* set_exec = form.chip.lanes == 32 ? "s_mov_b32 exec_lo" : "s_mov_b64 exec";
  return fmt::format(
      ".globl k{0}\n.p2align 8\nk{0}:\ns_load_dwordx2 s[4:5], s[0:1], 0\nv_mul_u32_u24 v1, {1}, v0\n"
      "s_waitcnt lgkmcnt(0)\n{2}s_waitcnt vmcnt(0)\n{3}, 1\n{4} {5}, {6}, {7}, {8} {9}\n{3}, "
      "-1\n{10}s_endpgm\n",
      number, sizeof(Registers), each("global_load_dwordx4 v[{}:{}], v1, s[4:5] offset:{}\n"), set_exec,
      variant.mnemonic, range(d_start, sums), range(a_start, inputs), range(b_start, inputs),
      variant.c.empty() ? range(c_start, sums) : variant.c, variant.modifiers,
      each("global_store_dwordx4 v1, v[{}:{}], s[4:5] offset:{}\n"));
}

/// A number from -2 to 2, or from 0 without a sign, so that every sum is exact in every type.
int element(u32 matrix, u32 block, u32 line, u32 k, bool has_sign = true) {
  const u64 mixed = (((matrix * 16 + block) * 32 + line) * 32 + k + 1) * 0x9e3779b97f4a7c15;
  const int value = static_cast<int>(((mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9 >> 40) % 5) - 2;
  return has_sign ? value : value & 3;
}

/// The registers before and after.
std::array<std::vector<Registers>, 2> plain_product(const Form& form, const Variant& variant) {
  const bool has_sign = !form.a.starts_with("iu") || variant.modifiers.starts_with("neg_lo");
  const u32 bits = Form::bits(form.a), sum_bits = Form::bits(form.sum), items = form.input_items();
  std::vector<Registers> before(form.chip.lanes);
  for (Registers& registers : before) registers.fill(0x12345678);
  for (u32 lane = 0; lane < form.chip.lanes; ++lane) {
    for (u32 item = 0; item < items; ++item) {
      const u32 block = lane / form.size % form.blocks, line = lane % form.size;
      const u32 k = form.is_gfx11() ? item : lane / (form.size * form.blocks) * items + item;
      put(before[lane], a_start, item * bits, bits,
          form.encode(form.a, element(0, block, line, k, has_sign)));
      put(before[lane], b_start, item * bits, bits,
          form.encode(form.b, element(1, block, line, k, has_sign)));
    }
  }
  std::vector<Registers> after = before;
  for (u32 lane = 0; lane < form.chip.lanes; ++lane) {
    for (u32 item = 0; item < form.sum_items(); ++item) {
      const auto [block, row] = form.sum_place(lane, item);
      const u32 column = lane % form.size, bit = item * form.sum_pitch() + variant.sum_offset;
      const int c = element(2, block, row, column);
      int sum = variant.c_value(c);
      for (u32 k = 0; k < form.depth; ++k) {
        const u32 run = variant.b_lane((k / items * form.blocks + block) * form.size + column);
        sum += variant.a_value(element(0, variant.a_block(block), row, k, has_sign), k) *
               element(1, run / form.size % form.blocks, run % form.size,
                       run / (form.size * form.blocks) * items + k % items, has_sign);
      }
      for (auto* state : {&before, &after})
        put((*state)[lane], c_start, bit, sum_bits, form.encode(form.sum, c));
      put(after[lane], d_start, bit, sum_bits, form.encode(form.sum, sum));
    }
  }
  return {before, after};
}

template <class T>
api::BufferArgument buffer(std::vector<T>& data) {
  return {std::as_writable_bytes(std::span(data))};
}

profile::Launch run(const api::Build& build, const std::string& kernel, const api::Launch& launch,
                    Simd simd = best_simd()) {
  api::Simulator simulator(build.module, api::find_kernel(*build.module, kernel),
                           device::load_device(build.module->target), {.threads = 1, .simd = simd});
  profile::Launch result = simulator.run(launch).profile;
  EXPECT_EQ(result.fault ? result.fault->message : "", "");
  return result;
}

Grid one_group(u32 lanes) { return {.global = {lanes, 1, 1}, .local = {lanes, 1, 1}}; }

void check(const Chip& chip, const std::vector<Variant>& variants) {
  std::string text;
  for (size_t i = 0; i < variants.size(); ++i)
    text += kernel_text({chip, variants[i].mnemonic}, variants[i], i);
  const api::Build build = api::build_source({"matrix.s", text}, chip.target, {}, api::Language::assembly);
  for (size_t i = 0; i < variants.size(); ++i) {
    SCOPED_TRACE(
        fmt::format("{} in {}: {} {}", chip.target, chip.lanes, variants[i].mnemonic, variants[i].modifiers));
    const auto [before, after] = plain_product({chip, variants[i].mnemonic}, variants[i]);
    for (int level = 0; level <= static_cast<int>(best_simd()); ++level) {
      std::vector<Registers> registers = before;
      run(build, fmt::format("k{}", i), {one_group(chip.lanes), {buffer(registers)}},
          static_cast<Simd>(level));
      EXPECT_TRUE(registers == after) << "SIMD level " << level;
    }
  }
}

TEST(Matrix, EveryInstructionEqualsAPlainProduct) {
  // The counts are those of the calculator's lists, without the sparse instructions.
  const std::pair<Chip, size_t> chips[] = {{{"gfx90a", 64}, 27},  {{"gfx942", 64}, 32},
                                           {{"gfx1100", 32}, 6},  {{"gfx1100", 64}, 6},
                                           {{"gfx1201", 32}, 11}, {{"gfx1201", 64}, 11}};
  for (const auto& [chip, count] : chips) {
    const isa::amdgcn::Table table(isa::amdgcn::find_target(chip.target));
    std::vector<Variant> variants;
    for (const auto& [mnemonic, row] : table.rows())
      if (row.info.matrix_cycles != 0) variants.push_back({mnemonic});
    EXPECT_EQ(variants.size(), count) << chip.target;
    check(chip, variants);
  }
}

TEST(Matrix, MfmaModifiers) {
  const std::string four = "v_mfma_f32_16x16x4_4b_f16", two = "v_mfma_f32_32x32x1_2b_f32";
  check({"gfx942", 64},
        {{four, "cbsz:1 abid:1", [](u32 block) { return block | 1; }},
         {four, "cbsz:2 abid:2", [](u32) { return 2U; }},
         {"v_mfma_i32_4x4x4_16b_i8", "cbsz:3 abid:5", [](u32 block) { return (block & 8) + 5; }},
         {.mnemonic = four, .modifiers = "blgp:1", .b_lane = [](u32 lane) { return lane & 31; }},
         {.mnemonic = two, .modifiers = "blgp:2", .b_lane = [](u32 lane) { return lane | 32; }},
         {.mnemonic = two, .modifiers = "blgp:3", .b_lane = [](u32 lane) { return (lane + 16) & 63; }},
         {.mnemonic = two, .modifiers = "blgp:6", .b_lane = [](u32 lane) { return 32 + (lane & 15); }},
         {.mnemonic = two, .c_value = [](int) { return -4; }, .c = "-4.0"},
         {.mnemonic = "v_mfma_f64_4x4x4_4b_f64", .c_value = [](int) { return 2; }, .c = "2.0"},
         {.mnemonic = "v_mfma_i32_16x16x32_i8", .c_value = [](int) { return -7; }, .c = "-7"},
         {.mnemonic = "v_mfma_f64_16x16x4_f64",
          .modifiers = "neg:[1,0,1]",
          .a_value = [](int value, u32) { return -value; },
          .c_value = [](int value) { return -value; }}});
}

TEST(Matrix, WmmaModifiers) {
  const std::string halves = "v_wmma_f16_16x16x16_f16";
  for (const Chip& chip : {Chip{"gfx1100", 32}, Chip{"gfx1201", 64}}) {
    check(chip, {{"v_wmma_i32_16x16x16_iu8", "neg_lo:[1,1,0]"},
                 {"v_wmma_i32_16x16x16_iu4", "neg_lo:[1,1,0] clamp"},
                 {.mnemonic = halves, .c_value = [](int) { return 1; }, .c = "1.0"},
                 {.mnemonic = halves,
                  .modifiers = "neg_hi:[1,0,1]",
                  .a_value = [](int value, u32 k) { return k % 2 == 1 ? -value : value; },
                  .c_value = [](int value) { return std::abs(value); }}});
  }
  check({"gfx1100", 64},
        {{.mnemonic = "v_wmma_bf16_16x16x16_bf16", .modifiers = "op_sel:[0,0,1]", .sum_offset = 16}});
}

TEST(Matrix, OverflowAndDenormals) {
  struct Case {
    Chip chip;
    Variant variant;
    u32 a, b, c, d;  ///< Every word of each.
  };
  const Case cases[] = {
      {{"gfx1100", 32}, {"v_wmma_i32_16x16x16_iu8"}, 0x01010101, 0x01010101, 0x7ffffff8, 0x80000008},
      {{"gfx1100", 32}, {"v_wmma_i32_16x16x16_iu8", "clamp"}, 0x01010101, 0x01010101, 0x7ffffff8, 0x7fffffff},
      // 16 times 2^-24 times 1.
      {{"gfx942", 64}, {"v_mfma_f32_16x16x16_f16"}, 0x00010001, 0x3c003c00, 0, std::bit_cast<u32>(0x1p-20F)},
      {{"gfx90a", 64}, {"v_mfma_f32_16x16x16f16"}, 0x00010001, 0x3c003c00, 0, 0}};
  for (const auto& [chip, variant, a, b, c, d] : cases) {
    Registers lane{};
    for (u32 word = 0; word < d_start; ++word) lane[word] = word < b_start ? a : word < c_start ? b : c;
    std::vector registers(chip.lanes, lane);
    const std::string text = kernel_text({chip, variant.mnemonic}, variant, 0);
    run(api::build_source({"edge.s", text}, chip.target, {}, api::Language::assembly), "k0",
        {one_group(chip.lanes), {buffer(registers)}});
    EXPECT_EQ(registers.back()[d_start], d) << variant.mnemonic << ' ' << variant.modifiers;
  }
}

profile::Counters counters_of(const profile::Launch& launch, std::string_view part) {
  profile::Counters total;
  for (const profile::Instruction& instruction : launch.instructions)
    if (instruction.text.contains(part)) total += instruction.counters;
  return total;
}

TEST(Matrix, BuiltinsMultiplyAndTakeTheirCycles) {
  constexpr u32 depth = 64;
  std::vector<f16> a, b;
  std::vector<f32> expected(256);
  for (u32 i = 0; i < 16 * depth; ++i) {
    a.push_back(f16(element(0, i / 32 % 2, i / depth, i % 32)));
    b.push_back(f16(element(1, i / 32 % 2, i / depth, i % 32)));
  }
  for (u32 i = 0; i < 256 * depth; ++i)
    expected[i / depth] += f32(a[i / depth / 16 * depth + i % depth]) * f32(b[i % (16 * depth)]);
  // The calculator's cycles for 16x16x16 in fp16, of which an MFMA keeps the vector unit for four.
  const std::tuple<Chip, u64, u64> chips[] = {
      {{"gfx90a", 64}, 32, 4}, {{"gfx942", 64}, 16, 4}, {{"gfx1100", 32}, 0, 32}, {{"gfx1201", 32}, 0, 16}};
  for (const auto& [chip, on_matrix_unit, on_vector_unit] : chips) {
    SCOPED_TRACE(chip.target);
    std::vector<f32> out(256);
    const api::ValueArgument count{{std::byte{depth}, {}, {}, {}}};
    const profile::Launch launch =
        run(api::build_file(SOURCE_DIR "/tests/matrix/kernels.hip", chip.target), "product",
            {one_group(chip.lanes), {buffer(a), buffer(b), buffer(out), count}});
    EXPECT_EQ(out, expected);
    const profile::Counters total = counters_of(launch, "16x16x16");
    EXPECT_EQ(total[matrix_cycles], depth / 16 * on_matrix_unit);
    EXPECT_EQ(total[valu_cycles], depth / 16 * on_vector_unit);
  }
}

// AMD's profiler measured 64 cycles for each, with the vector unit 6.25% busy: rocprofiler-compute's
// "Instructions-per-cycle and utilizations example".
TEST(Matrix, AStreamOfMfmaIsLimitedByTheMatrixUnit) {
  const api::Build build = api::build_source(
      {"stream.s",
       ".rept 1000\nv_mfma_f32_32x32x8bf16_1k a[0:15], v[0:1], v[2:3], a[0:15]\n.endr\ns_endpgm\n"},
      "gfx90a", {}, api::Language::assembly);
  const profile::Launch launch = run(build, "", {one_group(1024)});
  ASSERT_TRUE(launch.time);
  const profile::Time time = launch.time.value_or(profile::Time{});
  EXPECT_EQ(time.limiter, profile::Limit::matrix);
  EXPECT_NEAR(time.cycles, 4 * 1000 * 64, 0.1 * time.cycles);  // Four waves on each SIMD.
  EXPECT_NEAR(time.busy[profile::Limit::valu], 0.0625, 0.01);
}

// In assembly, because clang 19 crashes on some uses of the builtin.
TEST(Matrix, ALoadIntoLdsIsAGlobalReadAndALocalWrite) {
  const api::Build build = api::build_source({"staged.s", R"(
    s_load_dwordx2 s[4:5], s[0:1], 0
    s_mov_b32 s6, 256
    s_mov_b32 s7, 0x27000
    v_lshlrev_b32 v1, 2, v0
    v_sub_u32 v2, 252, v1
    s_waitcnt lgkmcnt(0)
    s_mov_b32 m0, 0
    global_load_lds_dword v2, s[4:5]
    s_mov_b32 m0, 256
    buffer_load_dword v1, s[4:7], 0 offen lds
    s_waitcnt vmcnt(0)
    ds_read2st64_b32 v[4:5], v1 offset1:1
    s_waitcnt lgkmcnt(0)
    v_lshl_add_u32 v4, v4, 8, v5
    ds_bpermute_b32 v4, v2, v4
    s_waitcnt lgkmcnt(0)
    global_store_dword v1, v4, s[4:5]
    s_endpgm)"},
                                             "gfx942", {}, api::Language::assembly);
  std::vector<int> words(64);
  std::iota(words.begin(), words.end(), 0);
  const profile::Launch launch = run(build, "", {one_group(64), {buffer(words)}});
  for (int i = 0; i < 64; ++i) EXPECT_EQ(words[i], 256 * i + 63 - i);
  for (const char* load : {"global_load_lds", "buffer_load"}) {
    EXPECT_EQ(counters_of(launch, load)[global_load_sectors], 8U);
    EXPECT_EQ(counters_of(launch, load)[lds_cycles], 2U);  // 32 banks.
  }
  EXPECT_EQ(counters_of(launch, "ds_bpermute")[lds_port_cycles], 2U);
  EXPECT_EQ(counters_of(launch, "s_waitcnt")[lds_stalls], 2U);
}

}  // namespace
}  // namespace wavegrind
