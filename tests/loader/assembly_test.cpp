#include <cstring>

#include "scratch.h"

namespace wavegrind {
namespace {

using api::build_file;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Assembly = InScratchFolder;

constexpr const char* bare = R"(s_load_dwordx2 s[4:5], s[0:1], 0x0
s_waitcnt lgkmcnt(0)
again:
v_mov_b32 v6, 1.0
ds_write_b32 v0, v6 offset:16
s_cbranch_vccz again
s_endpgm
)";

TEST_F(Assembly, StopsEarlyPastItsLimits) {
  EXPECT_THAT(error_of([] { api::target_of(save("long.s", std::string(1 << 22, '\n') + "s_endpgm")); }),
              HasSubstr("long.s takes the assembly over the limit of 4,194,304 lines"));
  const api::Build build =
      build_file(save("filled.s", "s_nop 0\n.fill 2000000, 4, 0xbf800000\ns_endpgm"), "gfx803");
  EXPECT_EQ(build.module->kernels.at(0).instructions.size(), 1 << 20);
}

TEST_F(Assembly, GivesBareCodeADescriptor) {
  for (const char* target : {"gfx601", "gfx803", "gfx942"}) {
    const api::Build build = build_file(save("my-copy.s", bare), target);
    EXPECT_THAT(texts_of(build), ElementsAre("s_load_dwordx2 s[4:5], s[0:1], 0x0", "s_waitcnt lgkmcnt(0)",
                                             "v_mov_b32_e32 v6, 1.0", "ds_write_b32 v0, v6 offset:16",
                                             "s_cbranch_vccz 65532", "s_endpgm"));
    const loader::Kernel& kernel = build.module->kernels.at(0);
    EXPECT_EQ(place_of(build, "ds_write"), "my_copy@my-copy.s:5");
    EXPECT_FALSE(kernel.declares_arguments);
    EXPECT_EQ(kernel.resources.vgprs, 7);
    EXPECT_EQ(kernel.resources.sgprs, 6);
    EXPECT_TRUE(kernel.resources.lds_assumed);
    EXPECT_EQ(kernel.descriptor.code_properties, 1 << 3);        // The arguments' address alone.
    EXPECT_EQ(kernel.descriptor.rsrc2 & 0xff, 1 << 7 | 2 << 1);  // Two user registers, then the group's id.
  }
  EXPECT_EQ(api::target_of("my-copy.s"), std::nullopt);
}

TEST_F(Assembly, ReadsAnyCaseLineEndAndComment) {
  const api::Build build = build_file(
      save("K.ASM",
           "\xef\xbb\xbf; it's a copy\r\n.SET Step, 16\r\nCopy: S_LOAD_DWORDX2 S[4:5], S[0:1], 0X0 // \"a\r\n"
           "# wait\r\nS_WAITCNT LGKMCNT(0) /* one\r\ntwo */\r\nAgain: V_MOV_B32 V6, 1.0\r\n"
           "\tDS_WRITE_B32 V0, V6 OFFSET:Step\r\nS_CBRANCH_VCCZ Again\r\nS_ENDPGM"),
      "gfx803");
  EXPECT_EQ(texts_of(build), texts_of(build_file(save("k.s", bare), "gfx803")));
  EXPECT_EQ(place_of(build, "ds_write"), "Copy@K.ASM:8");
}

TEST_F(Assembly, FollowsMacrosIncludesAndDefines) {
  save("lib/parts.inc", ".macro Clear reg\n  v_mov_b32 \\reg, N\n.endm\nv_nop\n");
  save("k.s", ".include \"parts.inc\"\n.rept 2\nClear v1\n.endr\n\ns_endpgm\n");
  const api::BuildOptions options{.defines = {"N=3"}, .include_directories = {"lib"}};
  const api::Build build = build_file("k.s", "gfx803", options);
  EXPECT_THAT(texts_of(build),
              ElementsAre("v_nop", "v_mov_b32_e32 v1, 3", "v_mov_b32_e32 v1, 3", "s_endpgm"));
  EXPECT_EQ(place_of(build, "v_nop"), "k@lib/parts.inc:4");
  EXPECT_EQ(place_of(build, "s_endpgm"), "k@k.s:6");
  const api::Build preprocessed =
      build_file(save("p.S", "#define R v2 \n; don't\nv_mov_b32 R, N\ns_endpgm"), "gfx803", options);
  EXPECT_EQ(place_of(preprocessed, "v_mov_b32_e32 v2, 3"), "p@p.S:3");
}

TEST_F(Assembly, GivesRawWordsAndRepeatedBlocksTheirOwnLines) {
  save("k.s",
       "s_nop 1\n.long 0xbf800002\n.rept 2\ns_nop 3\ns_nop 4\n.endr\n.if 0\ns_nop 5\n.endif\ns_endpgm");
  const api::Build build = build_file("k.s", "gfx803");
  std::vector<u32> lines;
  for (const loader::Instruction& instruction : build.module->kernels[0].instructions)
    lines.push_back(build.module->stacks[instruction.stack][0].line);
  EXPECT_THAT(lines, ElementsAre(1, 2, 4, 5, 4, 5, 10));
  save("bad.s", ".rept 2\ns_nop 0\n.endr\n.if 0\ns_nop 0\n.endif\n.nonesuch\n");
  EXPECT_THAT(error_of([] { build_file("bad.s", "gfx803"); }), HasSubstr("bad.s:7:"));
}

TEST_F(Assembly, HonoursTheOldDirectives) {
  save("old.s", R"(.hsa_code_object_version 2,0
.hsa_code_object_isa 8, 0, 3, "AMD", "AMDGPU"
.hsatext
.p2align 8
.amdgpu_hsa_kernel first
first:
  .amd_kernel_code_t
    enable_sgpr_dispatch_ptr = 1
    enable_sgpr_kernarg_segment_ptr = 1
    is_ptr64 = 1
    compute_pgm_rsrc1_vgprs = (30 - 1) / 4
    compute_pgm_rsrc2_user_sgpr = 4
    compute_pgm_rsrc2_tgid_y_en = 1
    float_mode = 192
    kernarg_segment_byte_size = 24
    workgroup_group_segment_byte_size = 512
    wavefront_sgpr_count = 18
    workitem_vgpr_count = 30
  .end_amd_kernel_code_t
  ds_read_b32 v1, v0
  s_endpgm
.amdgpu_hsa_kernel second
second:
  .amd_kernel_code_t
  .end_amd_kernel_code_t
  s_endpgm
)");
  EXPECT_EQ(api::target_of("old.s"), "gfx803");
  const api::Build build = build_file("old.s", "gfx942");
  const loader::Kernel& kernel = api::find_kernel(*build.module, "first");
  EXPECT_EQ(place_of(build, "ds_read"), "first@old.s:20");
  EXPECT_EQ(kernel.instructions.size(), 2);
  EXPECT_EQ(kernel.descriptor.rsrc1, 192 << 12 | 7);
  EXPECT_EQ(kernel.descriptor.rsrc2, 1 << 8 | 4 << 1);
  EXPECT_EQ(kernel.descriptor.code_properties, 0b1010);
  EXPECT_THAT((std::array{kernel.argument_bytes, kernel.resources.lds_bytes, kernel.resources.vgprs,
                          kernel.resources.sgprs}),
              ElementsAre(24, 512, 30, 18));
  EXPECT_THAT(texts_of(build, 1), ElementsAre("s_endpgm"));
}

TEST_F(Assembly, ReadsCompilerOutputAsItsSource) {
  save("k.cl",
       "constant int t[] = {4, 9, 2};\nkernel void k(global int* p) {\n  if (p[1]) "
       "p[__builtin_amdgcn_workitem_id_x()] = t[p[2]];\n}");
  for (const std::string target : {"gfx601", "gfx90a:xnack+", "gfx1030"}) {
    run({"clang-19", "-target", "amdgcn-amd-amdhsa", "-mcpu=" + target, "-mwavefrontsize64", "-nogpulib",
         "-O2", "-gline-tables-only", "-S", "k.cl", "-o", "k.s"});
    const api::Build build = build_file("k.s", "gfx803");
    EXPECT_THAT(target, testing::StartsWith(build.module->target));
    EXPECT_EQ(build.module->kernels[0].wave_size, 64);
    EXPECT_EQ(build.module->kernels[0].arguments.at(0).type, "int*");
    EXPECT_EQ(place_of(build, "s_getpc"), "k@k.cl:3");
    // The sum that follows s_getpc_b64 must lead to the table.
    const auto& code = build.module->kernels[0].instructions;
    const auto sum =
        std::ranges::find_if(code, [](const auto& one) { return one.text.starts_with("s_getpc"); }) + 1;
    const i32 distance = std::stoll(sum->text.substr(sum->text.rfind(' ')), nullptr, 0);
    std::array<int, 3> table;
    std::memcpy(&table, &build.module->image.at(sum->address + distance), sizeof table);
    EXPECT_THAT(table, ElementsAre(4, 9, 2));
  }
}

TEST_F(Assembly, KeepsBytesThatAreNoInstruction) {
  for (const char* target : {"gfx601", "gfx803"}) {
    EXPECT_THAT(texts_of(build_file(save("k.s", ".long 0xffffffff\ns_endpgm"), target)),
                ElementsAre(".long 0xffffffff", "s_endpgm"));
  }
  EXPECT_EQ(texts_of(build_file(save("sdwa.s", ".long 0x1600d2f9, 0x60132f4e\ns_endpgm"), "gfx803"))[0],
            ".long 0x1600d2f9");
}

// The encodings are those of the LLVM in Triton 3.9.
TEST_F(Assembly, AgreesWithNewerCompilers) {
  const std::pair<std::string, std::vector<u32>> cases[] = {
      {"v_max_f16_e32 v6, v3.h, v3.h", {0x720d0783}},
      {"v_add_f16_e32 v24.h, v33, v24", {0x65303121}},
      {"v_cvt_f16_f32_e32 v25.h, v26", {0x7f32151a}},
      {"v_mov_b16_e32 v1.h, v1.l", {0x7f023901}},
      {"v_mov_b16_e64 v64.h, v189", {0xd59c4040, 0x000001bd}},
      {"v_cndmask_b16 v3.h, v3.h, v6.h, s0", {0xd65d5803, 0x00020d03}},
  };
  for (const auto& [text, words] : cases) {
    const api::Build build = build_file(save("k.s", text + "\ns_endpgm"), "gfx1100");
    EXPECT_THAT(texts_of(build), ElementsAre(text, "s_endpgm"));
    EXPECT_EQ(
        std::memcmp(&build.module->image[build.module->kernels[0].entry], words.data(), 4 * words.size()), 0)
        << text;
  }
  save("k.s", ".long 0xd72c0001, 0x02024301\ns_endpgm");
  EXPECT_THAT(texts_of(build_file("k.s", "gfx1100")), Contains("v_mul_lo_u32 v1, v1, v33"));
  save("k.s", "s_getreg_b32 s0, hwreg(HW_REG_WAVE_MODE)\ns_endpgm");
  EXPECT_THAT(texts_of(build_file("k.s", "gfx1201")), Contains("s_getreg_b32 s0, hwreg(HW_REG_MODE)"));
  const std::string dual = "v_dual_sub_f32 v0, v0, v10 :: v_dual_sub_f32 v5, v5, v10";
  EXPECT_THAT(texts_of(build_file(save("k.s", dual + "\ns_endpgm"), "gfx1201")), Contains(dual));
}

TEST_F(Assembly, ReadsTritonsNotes) {
  save("add.py", "one\ntwo\n");
  save("add.json", R"({"name": "add", "shared": 2048})");
  save("add.ttir",
       "module {\n  tt.func public @add(%x: !tt.ptr<f16> {tt.divisibility = 16 : i32} loc(#l), %n: i32) {\n");
  save("add.amdgcn", R"(.amdgcn_target "amdgpu9.42-amd-amdhsa-unknown-gfx942"
add:
.file 1 "." "add.py"
.loc 1 2 0
  ds_read_b32 v1, v0
  s_endpgm
.rodata
.amdhsa_kernel add
  .amdhsa_next_free_vgpr 2
  .amdhsa_next_free_sgpr 2
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
.section .debug_abbrev
.byte 1, 17, 0, 37, 8, 16, 23, 0, 0, 0 ; A unit with a producer and a line table.
.section .debug_info
.long 19
.short 4
.long 0
.byte 8, 1
.asciz "triton"
.long 0
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: add, .symbol: add.kd, .kernarg_segment_size: 24, .kernarg_segment_align: 8, .wavefront_size: 64,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .sgpr_count: 8, .vgpr_count: 2,
     .max_flat_workgroup_size: 256,
     .args: [{.offset: 0, .size: 8, .value_kind: global_buffer}, {.offset: 8, .size: 4, .value_kind: by_value},
             {.offset: 16, .size: 8, .value_kind: global_buffer}]}
.end_amdgpu_metadata
)");
  const api::Build build = build_file("add.amdgcn", "");
  const loader::Kernel& kernel = build.module->kernels.at(0);
  EXPECT_EQ(place_of(build, "ds_read"), "add@add.py:2");
  EXPECT_EQ(kernel.dynamic_lds_bytes, 2048);
  EXPECT_EQ(kernel.required_group_size, (Dim3{256, 1, 1}));
  ASSERT_EQ(kernel.arguments.size(), 2);
  EXPECT_EQ(kernel.arguments[0].type + " " + kernel.arguments[1].name, "half* n");
}

TEST_F(Assembly, TakesAnyCharacterAsAConstant) {
  const api::Build build =
      build_file(save("k.s", "s_nop '\"' ; \"\ns_nop ';'\ns_nop '\\''\ns_endpgm"), "gfx803");
  EXPECT_THAT(texts_of(build), ElementsAre("s_nop 34", "s_nop 59", "s_nop 39", "s_endpgm"));
}

TEST_F(Assembly, NamesTheLineOfAMistake) {
  const std::pair<const char*, const char*> cases[] = {
      {"v_nop\n\nv_bogus v0\n", "k.s:3:1: error: invalid instruction"},
      {"; nothing\n", "k.s holds no instructions"},
      {"s_branch nowhere\n", "nowhere"},
      {"v_mov_b32 v0, SIZE\ns_endpgm", "SIZE"},
      {"k:\n.amd_kernel_code_t\ncolour = 1\n.end_amd_kernel_code_t\n", "k.s:3: 'colour = 1'"},
      {"k:\n.amd_kernel_code_t\n", "k.s:2: .amd_kernel_code_t has no .end_amd_kernel_code_t"},
      {".include \"gone.inc\"\ns_endpgm", "add -IDIR"},
      {"s_nop 0\ns_nop ) \"\ns_endpgm", "k.s:2: the string is not closed"},
      {"s_nop 0 /* a */\ns_nop 1 /* b\ns_endpgm", "k.s:2: the comment is not closed"},
      // To LLVM, the first quotation mark is part of a bad character constant, and the second opens a string.
      {"s_nop ) 'a\" b\"\ns_endpgm", "k.s:1:"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(error_of([&] { build_file(save("k.s", text), "gfx803"); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace wavegrind
