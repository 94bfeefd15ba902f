// Expected values are worked by hand from the PTX ISA manual, or come from running each thread alone on the
// host.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "profile/totals.h"
#include "ptx/harness.h"

namespace wavegrind::ptx_tests {
namespace {

struct Row {
  const char* code;  ///< From %r1, %r2 and %r3 to %r0.
  std::array<u32, 3> sources;
  u32 result;
};

constexpr u32 one = 0x3f800000, minus_zero = 0x80000000, nan = 0x7fc00000;

const Row rows[] = {
    {"add.sat.s32 %r0, %r1, %r2;", {0x7fffffff, 5}, 0x7fffffff},
    {"add.s16x2 %r0, %r1, %r2;", {0x0001ffff, 0x00010002}, 0x00020001},
    {"max.s16x2 %r0, %r1, %r2;", {0xffff0003, 0x00010002}, 0x00010003},
    {"add.cc.u32 %r4, %r1, %r2; addc.u32 %r0, %r3, 0;", {~0U, 1, 7}, 8},
    {"sub.cc.u32 %r4, %r1, %r2; subc.u32 %r0, %r3, 0;", {0, 1, 7}, 6},
    {"mad.lo.cc.u32 %r4, %r1, %r2, %r3; madc.hi.u32 %r0, %r1, %r2, 0;", {~0U, ~0U, ~0U}, ~0U},
    {"mul.hi.s32 %r0, %r1, %r2;", {~0U, 2}, ~0U},
    {"mul24.hi.u32 %r0, %r1, %r2;", {0xff800000, 4}, 0x200},
    {"cvt.u16.u32 %h1, %r1; mul.wide.s16 %r0, %h1, 3;", {0x1ffff}, 0xfffffffd},
    {"rem.s32 %r0, %r1, %r2;", {0xfffffff9, 3}, ~0U},
    {"sad.s32 %r0, %r1, %r2, %r3;", {~0U, 4, 10}, 15},
    {"dp4a.s32.u32 %r0, %r1, %r2, %r3;", {0x010101ff, 0x01020380, 200}, 78},
    {"shl.b32 %r0, %r1, %r2;", {1, 32}, 0},
    {"shr.s32 %r0, %r1, %r2;", {minus_zero, 40}, ~0U},
    {"mov.b64 %rd1, {%r1, %r2}; shr.u64 %rd2, %rd1, %r3; cvt.u32.u64 %r0, %rd2;", {0, 0x30, 36}, 3},
    {"shf.l.wrap.b32 %r0, %r1, %r2, %r3;", {minus_zero, 1, 33}, 3},
    {"shf.r.clamp.b32 %r0, %r1, %r2, %r3;", {5, 9, 40}, 9},
    {"bfe.s32 %r0, %r1, %r2, %r3;", {0x00000f00, 8, 4}, ~0U},
    {"bfe.u32 %r0, %r1, %r2, %r3;", {~0U, 32, 4}, 0},
    {"bfi.b32 %r0, %r1, %r2, %r3, 8;", {0xab, 0x11111111, 28}, 0xb1111111},
    {"bfind.s32 %r0, %r1;", {0xfffffff0}, 3},
    {"bfind.shiftamt.u32 %r0, %r1;", {0}, ~0U},
    {"prmt.b32 %r0, %r1, %r2, %r3;", {0x83020100, 0x07060504, 0xb740}, 0xff070400},
    {"prmt.b32.b4e %r0, %r1, %r2, %r3;", {0x03020100, 0x07060504, 1}, 0x06070001},
    {"lop3.b32 %r0, %r1, %r2, %r3, 0xe8;", {0xf0, 0xcc, 0xaa}, 0xe8},
    {"bmsk.clamp.b32 %r0, %r1, %r2;", {4, 3}, 0x70},
    {"szext.wrap.s32 %r0, %r1, %r2;", {0x1f, 37}, ~0U},
    {"add.rp.f32 %r0, %r1, %r2;", {one, 1}, one + 1},
    {"add.rp.ftz.f32 %r0, %r1, %r2;", {one, 1}, one},
    {"sub.rz.f32 %r0, %r1, %r2;", {one, 1}, one - 1},
    {"mul.sat.f32 %r0, %r1, 2.5;", {one}, one},
    {"min.f32 %r0, %r1, %r2;", {nan, one}, one},
    {"min.NaN.f32 %r0, %r1, %r2;", {nan, one}, 0x7fffffff},
    {"copysign.f32 %r0, %r1, %r2;", {minus_zero, one}, one | minus_zero},
    {"ex2.approx.f32 %r0, %r1;", {0x40400000}, 0x41000000},
    {"fma.rn.f16x2 %r0, %r1, %r2, %r3;", {0x40003c00, 0x42004000, 0x3c003c00}, 0x47004200},
    {"add.rn.bf16x2 %r0, %r1, %r2;", {0x3f803f81, 0x3b803b80}, 0x3f803f82},
    {"cvt.rni.s32.f32 %r0, %r1;", {0x40200000}, 2},
    {"cvt.rmi.s32.f32 %r0, %r1;", {minus_zero + 1}, ~0U},
    {"cvt.rzi.u8.f32 %r0, %r1;", {0x44000000}, 255},
    {"cvt.sat.s8.s32 %r0, %r1;", {0xffffff00}, 0xffffff80},
    {"cvt.rz.f32.u32 %r0, %r1;", {~0U}, 0x4f7fffff},
    {"cvt.rp.f16.f32 %h1, %r1; cvt.u32.u16 %r0, %h1;", {one + 1}, 0x3c01},
    {"cvt.rz.f16.f32 %h1, %r1; cvt.u32.u16 %r0, %h1;", {0x7f000000}, 0x7bff},
    {"cvt.rn.bf16x2.f32 %r0, %r1, %r2;", {one + 0x8001, one + 0x8000}, 0x3f813f80},
    {"setp.ltu.f32 %p1, %r1, %r2; selp.u32 %r0, 5, 6, %p1;", {nan, one}, 5},
    {"setp.ne.u32 %p3, %r3, 0; setp.lt.and.s32 %p1|%p2, %r1, %r2, !%p3; selp.u32 %r0, 5, 6, %p2;",
     {1, ~0U, 0},
     5},
    {"set.hi.f32.u32 %r0, %r1, %r2;", {~0U, 1}, one},
    {"slct.u32.s32 %r0, %r1, %r2, %r3;", {1, 2, ~0U}, 2},
    {"testp.subnormal.f32 %p1, %r1; mov.u32 %r0, 3; @!%p1 mov.u32 %r0, 4;", {1}, 3},
    {"st.global.u32 [%base+16], %r1; ld.global.s8 %rd1, [%base+17]; mov.b64 {_, %r0}, %rd1;", {0x8000}, ~0U},
    {"st.global.u32 [%base+16], %r1; atom.global.inc.u32 %r4, [%base+16], %r2; ld.global.u32 %r0, "
     "[%base+16];",
     {7, 7},
     0},
    {"st.global.u32 [%base+16], %r1; mov.b16 %h1, 0x3c00; red.add.noftz.f16 [%base+18], %h1; ld.u32 %r0, "
     "[%base+16];",
     {0x3c001234},
     0x40001234},
    {"{ .shared .align 4 .b8 s[4]; cp.async.ca.shared.global [s], [%base], 4, %r2; cp.async.wait_all; "
     "ld.shared.u32 %r0, [s]; }",
     {9, 4},
     9},
};

TEST(PtxInstructions, GiveTheManualsResultsAsScalarsAndAsVectors) {
  for (const auto& [code, sources, result] : rows) {
    for (const std::string& loads : {fmt::format("mov.b32 %r1, {}; mov.b32 %r2, {}; mov.b32 %r3, {};",
                                                 sources[0], sources[1], sources[2]),
                                     std::string("ld.global.v4.u32 {%r1, %r2, %r3, _}, [%base];")}) {
      std::vector<u32> words{sources[0], sources[1], sources[2], 0, 0};
      EXPECT_EQ(fault_of(run(kernel_of(loads + code + "st.global.u32 [%base], %r0;"), 1, words)), "");
      EXPECT_EQ(words[0], result) << loads << code;
    }
  }
}

TEST(PtxInstructions, ExchangeBetweenLanesAndWarps) {
  const std::pair<const char*, u32 (*)(u32)> cases[] = {
      {"shfl.sync.up.b32 %r0, %t, 2, 0x1800, -1;", [](u32 t) { return t % 8 < 2 ? t : t - 2; }},
      {"shfl.sync.down.b32 %r1|%p1, %t, 3, 31, -1; selp.u32 %r0, %r1, 99, %p1;",
       [](u32 t) { return t % 32 < 29 ? t + 3 : 99; }},
      {"shfl.sync.idx.b32 %r0, %t, 17, 0x101f, -1;", [](u32 t) { return t / 16 * 16 + 1; }},
      {"setp.lt.u32 %p1, %t, 35; vote.sync.ballot.b32 %r0, !%p1, -1;",
       [](u32 t) { return t < 32 ? 0 : ~7U; }},
      {"mov.u32 %r0, 0; setp.lt.u32 %p1, %t, 4; @!%p1 bra L; activemask.b32 %r0; L:",
       [](u32 t) { return t < 4 ? 15U : 0; }},
      {"shr.u32 %r1, %t, 3; match.any.sync.b32 %r0, %r1, -1;", [](u32 t) { return 0xffU << t % 32 / 8 * 8; }},
      {"redux.sync.add.u32 %r0, %t, -1;", [](u32 t) { return t < 32 ? 496U : 1520U; }},
      {"setp.lt.u32 %p1, %t, 40; bar.red.popc.u32 %r1, 0, %p1; bar.red.popc.u32 %r2, 0, !%p1; mad.lo.u32 "
       "%r0, %r1, 100, %r2;",
       [](u32) { return 4024U; }},
      {"mov.u32 %r0, %lanemask_le;", [](u32 t) { return (2U << t % 32) - 1; }},
      {"T: .branchtargets A, B; and.b32 %r1, %t, 1; brx.idx %r1, T; A: mov.u32 %r0, 7; bra C; B: mov.u32 "
       "%r0, 8; C:",
       [](u32 t) { return 7 + t % 2; }},
  };
  for (const auto& [code, expected] : cases) {
    std::vector<u32> words(64);
    EXPECT_EQ(fault_of(run(kernel_of(std::string(code) + "st.global.u32 [%own], %r0;"), 64, words)), "");
    for (u32 t = 0; t < 64; ++t) ASSERT_EQ(words[t], expected(t)) << code << " in thread " << t;
  }
}

/// Each block changes one of four registers and one of two predicates, and branches anywhere while fuel
/// lasts.
struct RandomBlock {
  u32 target, a, b, constant, tested, written, read, next;
};

u32 run_alone(const std::vector<RandomBlock>& blocks, u32 thread) {
  std::array<u32, 4> r{thread, 1, 2, 3};
  std::array<bool, 2> p{};
  for (u32 at = 0, fuel = 0; at < blocks.size();) {
    const RandomBlock& block = blocks[at];
    r[block.target] = r[block.a] * 3 + r[block.b] + block.constant;
    p[block.written] = (r[block.tested] & 4) != 0;
    const bool may_jump = block.next > at || ++fuel < 12;
    at = p[block.read] && may_jump ? block.next : at + 1;
  }
  return r[0] ^ r[1] * 5 ^ r[2] * 7 ^ r[3] * 11;
}

TEST(PtxFlow, AnyGraphGivesWhatEachThreadGivesAlone) {
  std::mt19937 random(1);
  for (u32 trial = 0; trial < 300; ++trial) {
    std::vector<RandomBlock> blocks(2 + trial % 9);
    std::string code =
        "mov.u32 %r0, %t; mov.u32 %r1, 1; mov.u32 %r2, 2; mov.u32 %r3, 3; mov.u32 %r4, 0; mov.pred %p0, 0; "
        "mov.pred %p1, 0;\n";
    const auto below = [&](size_t bound) { return static_cast<u32>(random() % bound); };
    for (u32 at = 0; RandomBlock& block : blocks) {
      const u32 target = below(4);
      // Mostly keeping the thread's number to one register leaves uniform values to be found.
      const auto source = [&] { return target == 0 || below(8) == 0 ? below(4) : 1 + below(3); };
      block = {target, source(), source(), below(16), below(4), below(2), below(2), below(blocks.size() + 1)};
      code += fmt::format(
          "L{}: mad.lo.u32 %r5, %r{}, 3, %r{}; add.u32 %r{}, %r5, {}; and.b32 %r5, %r{}, 4; setp.ne.u32 "
          "%p{}, %r5, 0;",
          at, block.a, block.b, target, block.constant, block.tested, block.written);
      code += block.next > at++
                  ? fmt::format("@%p{} bra L{};\n", block.read, block.next)
                  : fmt::format("add.u32 %r4, %r4, 1; setp.lt.and.u32 %p2, %r4, 12, %p{}; @%p2 bra L{};\n",
                                block.read, block.next);
    }
    code += fmt::format(
        "L{}: mul.lo.u32 %r1, %r1, 5; mul.lo.u32 %r2, %r2, 7; mul.lo.u32 %r3, %r3, 11; lop3.b32 %r0, %r0, "
        "%r1, %r2, 0x96;"
        "xor.b32 %r0, %r0, %r3; st.global.u32 [%own], %r0;",
        blocks.size());
    std::vector<u32> words(32);
    const profile::Launch launch = run(kernel_of(code), 32, words);
    ASSERT_EQ(fault_of(launch), "") << code;
    for (u32 t = 0; t < 32; ++t) ASSERT_EQ(words[t], run_alone(blocks, t)) << code << "\nthread " << t;
    ASSERT_EQ(profile::launch_total(launch)[profile::Counter::global_store_requests], 1U)
        << "lanes did not meet again\n"
        << code;
  }
}

TEST(PtxShared, NeighboursMergeOnlyWhereAlignmentIsProved) {
  for (const auto& [stride, requests] : {std::pair{16, 2U}, {24, 4U}, {20, 8U}}) {
    std::string code =
        fmt::format(".shared .align 4 .b8 s[1024]; mov.u32 %r5, s; mad.lo.u32 %r5, %t, {}, %r5;", stride);
    for (int i = 0; i < 4; ++i)
      code += fmt::format("add.u32 %r4, %t, {}; st.shared.u32 [%r5+{}], %r4;", i, 4 * i);
    for (int i = 3; i >= 0; --i) code += fmt::format("ld.shared.u32 %r{}, [%r5+{}];", i, 4 * i);
    std::vector<u32> words(32);
    const profile::Launch launch = run(
        kernel_of(code + "mad.lo.u32 %r6, %r0, %r1, %r2; sub.u32 %r7, %r6, %r3; st.global.u32 [%own], %r7;"),
        32, words);
    EXPECT_EQ(profile::launch_total(launch)[profile::Counter::lds_requests], requests) << stride;
    for (u32 t = 0; t < 32; ++t) ASSERT_EQ(words[t], t * (t + 1) - 1) << stride;
  }
}

TEST(PtxShared, ThreeLoadsOfAnAlignedFourMerge) {
  std::vector<u32> words(1);
  const profile::Launch launch =
      run(kernel_of(R"(.shared .align 4 .b8 s[12]; st.shared.v2.u32 [s], {2, 3}; st.shared.u32 [s+8], 4;
      ld.shared.u32 %r2, [s+8]; ld.shared.u32 %r0, [s]; ld.shared.u32 %r1, [s+4];
      mad.lo.u32 %r3, %r0, %r1, %r2; st.global.u32 [%own], %r3;)"),
          1, words);
  EXPECT_EQ(profile::launch_total(launch)[profile::Counter::lds_requests], 3U);
  EXPECT_EQ(words[0], 10U);
}

TEST(PtxFaults, WhatCannotRunStopsOnlyTheWavesThatReachIt) {
  const std::string function = ".func f() { call f; }";
  for (const auto& [code, message] : {std::pair{"wgmma.fence.sync.aligned;", "`wgmma` is not supported"},
                                      {"add.foo.u32 %r0, %t, 1;", "with .foo"},
                                      {"add.u64 %r0, %t, 1;", "does not fit"},
                                      {"add.u32 %r0, %t;", "too few"},
                                      {"bar.sync 1, 32;", "only some"},
                                      {"call f;", "recursive"}}) {
    std::vector<u32> words(1);
    EXPECT_THAT(fault_of(run(kernel_of(code, function), 64, words)), testing::HasSubstr(message));
    EXPECT_EQ(
        fault_of(run(kernel_of(std::string("setp.gt.u32 %p1, %t, 99; @%p1 ") + code, function), 64, words)),
        "");
  }
}

}  // namespace
}  // namespace wavegrind::ptx_tests
