// Properties of the whole table of instructions.
#include "isa/amdgcn/table.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "api/build.h"
#include "engine/worker.h"

namespace wavegrind::isa::amdgcn {
namespace {

constexpr const char* target_names[] = {"gfx601", "gfx803",  "gfx906",  "gfx90a",
                                        "gfx942", "gfx1030", "gfx1100", "gfx1201"};

/// The words of an instruction with opcode 0, and where its opcode lies.
struct Encoding {
  u32 first, second, shift, count;
  Generations generations;
};

using enum Generation;
constexpr Generations gcn{gfx8, gfx942}, rdna{gfx10}, only10{gfx10, gfx10}, only11{gfx11, gfx11},
    only12{gfx12};

constexpr Encoding encodings[] = {{0x80000000, 0, 23, 96},          // SOP2
                                  {0xb0000000, 0, 23, 29},          // SOPK
                                  {0xb000f801, 0, 23, 29},          // SOPK on MODE
                                  {0xb07d0000, 0, 23, 29, only10},  // SOPK on null
                                  {0xb07c0000, 0, 23, 29, only11},
                                  {0xbe800000, 0, 8, 128},          // SOP1
                                  {0xbe8000c1, 0, 8, 128, only12},  // SOP1 on the group's barrier
                                  {0xbf000000, 0, 16, 128},         // SOPC
                                  {0xbf800000, 0, 16, 128},         // SOPP
                                  {0xbf94ffff, 0, 0, 1, only12},    // SOPP on the group's barrier
                                  {0xc0020000, 0, 18, 256, gcn},    // SMEM
                                  {0xc0000000, 0, 18, 64, gcn},     // SMEM without an offset
                                  {0xf4000000, 0, 18, 64, {gfx10, gfx11}},
                                  {0xf4000000, 0, 13, 64, only12},
                                  {0x00000100, 0, 25, 62},         // VOP2
                                  {0x7e000100, 0, 9, 128},         // VOP1
                                  {0x7e000000, 0, 9, 128},         // VOP1 without operands
                                  {0xd0000000, 0, 16, 1024, gcn},  // VOP3 and VOP3P
                                  {0xd0000000, 0x04020100, 16, 1024, gcn},
                                  {0xd0000000, 0x00020100, 16, 1024, gcn},
                                  {0xd0000000, 0x00000100, 16, 1024, gcn},
                                  {0x7c000100, 0, 17, 256, rdna},            // VOPC
                                  {0xd4000000, 0x04020100, 16, 1024, rdna},  // VOP3
                                  {0xd4000000, 0x00020100, 16, 1024, rdna},
                                  {0xd4000000, 0x00000100, 16, 1024, rdna},
                                  {0xd4000000, 0, 16, 1024, rdna},
                                  {0xcc004000, 0x1c020100, 16, 128, rdna},  // VOP3P
                                  {0xcc004000, 0x18020100, 16, 128, rdna},
                                  {0xc8000100, 0x301, 17, 32, {gfx11}},  // VOPD
                                  {0xd8000000, 0, 17, 256, gcn},         // DS
                                  {0xd8000000, 0, 18, 256, rdna},
                                  {0xdc000000, 0, 18, 128, gcn},  // flat, scratch and global
                                  {0xdc004000, 0x007f0000, 18, 128, gcn},
                                  {0xdc008000, 0, 18, 128, {gfx8, gfx10}},
                                  {0xdc000000, 0x007d0000, 18, 128, only10},
                                  {0xdc004000, 0x007d0000, 18, 128, only10},
                                  {0xdc000000, 0x007c0000, 18, 128, only11},
                                  {0xdc010000, 0x007c0000, 18, 128, only11},
                                  {0xdc020000, 0, 18, 128, only11},
                                  {0xec00007c, 0, 14, 128, only12},
                                  {0xed00007c, 0, 14, 128, only12},
                                  {0xee000000, 0, 14, 128, only12},
                                  {0xe0000000, 0, 18, 128, until(gfx11)},  // MUBUF
                                  {0xc4000000, 0x00800000, 14, 128, only12},
                                  {0xeba00000, 0, 15, 16, gcn},  // MTBUF with one to four floats
                                  {0xebd80000, 0, 15, 16, gcn},
                                  {0xebe80000, 0, 15, 16, gcn},
                                  {0xebf00000, 0, 15, 16, gcn}};

/// Every opcode of every encoding, with scalar and with vector sources, for LLVM to name.
std::string every_opcode(Generation generation) {
  std::string text = "s_nop 0\n";
  for (const auto& [first, second, shift, count, generations] : encodings) {
    for (u32 opcode = 0; opcode < count && generations.contains(generation); ++opcode)
      text +=
          fmt::format(".long {}, {}{}\n", first | opcode << shift, second, generation >= gfx11 ? ", 0" : "");
  }
  return text + "s_endpgm\n";
}

/// As docs/instructions.md lists them.
bool is_left_out(std::string_view mnemonic) {
  constexpr std::string_view parts[] = {".long",
                                        "smfmac",
                                        "swmmac",
                                        "_tr_b",
                                        "_block",
                                        "bvh_stack",
                                        "ordered_add",
                                        "d16_format",
                                        "d16_hi_format",
                                        "lds_format",
                                        "v_mullit",
                                        "v_illegal",
                                        "relsd_2",
                                        "v_swaprel",
                                        "s_subvector",
                                        "s_code_end",
                                        "s_wait_event",
                                        "_isfirst",
                                        "s_barrier_init",
                                        "s_barrier_join",
                                        "s_barrier_leave",
                                        "s_get_barrier",
                                        "s_wakeup_barrier",
                                        "image_",
                                        "format_d16",
                                        "_src2_",
                                        "condxchg",
                                        "v_cvt_sr_",
                                        "v_interp",
                                        "v_screen",
                                        "s_scratch",
                                        "s_dcache_discard",
                                        "s_atc_probe",
                                        "s_cbranch_cdbg",
                                        "_fork",
                                        "_join",
                                        "s_endpgm_",
                                        "s_rfe",
                                        "s_sendmsg",
                                        "s_sethalt",
                                        "s_setkill",
                                        "s_setvskip"};
  return (mnemonic.starts_with("buffer_") && mnemonic.contains("format")) ||
         std::ranges::any_of(parts, [&](std::string_view part) { return mnemonic.contains(part); });
}

bool lowers(Emitter& emitter, const Table& table, const Line& line) {
  emitter.builder.begin_instruction(true);
  try {
    lower_line(emitter, table, line);
  } catch (const Unsupported&) {
    return false;
  }
  return true;
}

TEST(Table, HasEveryInstructionThatLlvmKnows) {
  for (const char* name : std::span(target_names).subspan(1)) {  // LLVM has no disassembler for gfx6.
    const auto module = api::build_source({"opcodes.s", every_opcode(find_target(name).generation)}, name, {},
                                          api::Language::assembly)
                            .module;
    const Listing listing(module->kernels.at(0));
    const Table table(find_target(name));
    engine::Builder builder(module->kernels.at(0).wave_size, Simd::baseline, {});
    Emitter emitter(builder, find_target(name), listing, {});
    std::map<std::string_view, bool> runs;
    for (const Line& line : listing.lines)
      runs[line.partner ? line.partner->mnemonic : line.statement.mnemonic] |= lowers(emitter, table, line);
    std::string missing;
    for (const auto& [mnemonic, ran] : runs)
      if (!ran && !is_left_out(mnemonic)) missing += fmt::format(" {}", mnemonic);
    EXPECT_GT(runs.size(), 800U) << name;
    EXPECT_EQ(missing, "") << name;
  }
}

/// A wave with room for four sources, as vectors and as scalars, and for the results.
struct Bench {
  using Pair = std::array<u32, 2 * max_lanes>;
  engine::Wave wave;
  std::array<Pair, 4> vectors;
  Pair result;
  std::array<engine::Words, 4> scalars;
  LaneMask flags;
};

/// Mostly the edges of the integer and float types.
u32 awkward_word(std::mt19937& random) {
  constexpr u16 halves[] = {0,      0,      1,      31,     32,     0x3c00, 0x3f80, 0x3ff0, 0x4f00,
                            0x7c00, 0x7c01, 0x7f80, 0x7fc0, 0x7ff0, 0x7fff, 0x80,   0x10};
  const auto half = [&]() -> u16 {
    return random() % 4 == 0 ? random() : halves[random() % std::size(halves)] | (random() & 0x8000);
  };
  const u32 high = half();
  return high << 16 | half();
}

Bench random_bench(std::mt19937& random, u32 mode) {
  Bench bench{};
  bench.wave.float_modes = Mode{mode}.float_modes();
  bench.wave.exec = random() % 2 == 0 ? ~u64{0} : u64{random()} << 32 | 0xf0f1;
  for (Bench::Pair& words : bench.vectors) std::ranges::generate(words, [&] { return awkward_word(random); });
  for (engine::Words& words : bench.scalars) words = {awkward_word(random), awkward_word(random)};
  bench.result.fill(0xdddddddd);
  return bench;
}

/// The sources in `uniform` are the same in every lane, and those in `variant` are passed as scalars.
std::pair<Bench::Pair, LaneMask> run(const Operation& operation, Bench bench, u32 uniform, u32 variant,
                                     int level) {
  const auto offset = [&](const void* place) -> u32 {
    return static_cast<const char*>(place) - reinterpret_cast<const char*>(&bench);
  };
  engine::Op ops[] = {{operation.vector[variant][level],
                       {},
                       offset(&bench.result),
                       offset(&bench.flags),
                       engine::built_in::exec.offset,
                       max_lanes},
                      {[](const engine::Op*, engine::Wave&, engine::Worker&) {}}};
  for (u32 index = 0; index < 4; ++index) {
    if (field(uniform, index, 1) != 0) {
      std::fill_n(bench.vectors[index].begin(), max_lanes, bench.scalars[index].low);
      std::fill_n(bench.vectors[index].begin() + max_lanes, max_lanes, bench.scalars[index].high);
    }
    const bool scalar = field(variant, index, 1) != 0 || operation.sources[index].is_flag();
    ops[0].sources[index] = scalar ? offset(&bench.scalars[index]) : offset(&bench.vectors[index]);
  }
  static engine::Worker worker{};
  bench.wave.float_modes.single.apply();
  ops[0].run(ops, bench.wave, worker);
  engine::FloatMode().apply();
  return {bench.result, bench.flags};
}

void expect_agreement(const std::string& mnemonic, const Operation& operation,
                      std::span<const Bench> benches) {
  for (u32 variant = 0; variant < operation.vector.size(); ++variant) {
    if (operation.vector[variant][0] == nullptr) continue;
    for (const Bench& bench : benches) {
      const auto expected = run(operation, bench, variant, 0, 0);
      for (int level = 0; level <= static_cast<int>(best_simd()); ++level) {
        ASSERT_TRUE(run(operation, bench, variant, variant, level) == expected)
            << mnemonic << " with scalars " << variant << " at level " << level << " on bench "
            << &bench - benches.data();
      }
    }
  }
}

TEST(Table, OperationsGiveTheSameBitsAtEveryLevel) {
  std::mt19937 random(1);
  std::vector<Bench> benches;
  for (int round = 0; round < 16; ++round) {
    // Denormals kept and flushed, and then each directed rounding.
    for (const u32 mode : {0xf0, 0xc0, 0xf5, 0xfa, 0x0f}) benches.push_back(random_bench(random, mode));
  }
  std::set<const Operation*> seen{nullptr};
  for (const char* name : target_names) {
    const Table table(find_target(name));
    for (const auto& [mnemonic, row] : table.rows()) {
      for (const Operation* operation : row.operations)
        if (seen.insert(operation).second) expect_agreement(mnemonic, *operation, benches);
    }
  }
  EXPECT_GT(seen.size(), 300U);
}

}  // namespace
}  // namespace wavegrind::isa::amdgcn
