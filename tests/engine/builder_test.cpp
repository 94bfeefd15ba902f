// Random straight-line programs, with their unread flags dropped, against the same steps taken one lane at a
// time.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/builder.h"
#include "engine/lanes/bits.h"
#include "engine/lanes/integer.h"
#include "engine/lanewise.h"
#include "engine/worker.h"
#include "support/bits.h"
#include "support/pages.h"

namespace wavegrind::engine {
namespace {

using namespace lanes;

struct Step {
  const Operation* operation;
  u64 (*plain)(u64 a, u64 b, u64 c);  ///< Bit 32 is the flag.
};

const std::array<Step, 7> steps{{
    {&hot_vector_op<add<u32>, 1, 2>, [](u64 a, u64 b, u64) { return a + b; }},
    {&hot_vector_op<add_carry_out<u32>, 1>, [](u64 a, u64 b, u64) { return a + b; }},
    {&hot_vector_op<add_with_carry<u32>>, [](u64 a, u64 b, u64 c) { return a + b + c; }},
    {&hot_vector_op<bit_xor<u32>, 1, 2>, [](u64 a, u64 b, u64) { return a ^ b; }},
    {&hot_vector_op<shift_right<u32>, 2>, [](u64 a, u64 b, u64) { return a >> (b & 31); }},
    {&hot_vector_op<funnel_right, 4>, [](u64 a, u64 b, u64 c) { return (a << 32 | b) >> (c & 31); }},
    {&hot_vector_op<bit_select<u32>>, [](u64 a, u64 b, u64 c) { return (a & b) | (~a & c); }},
}};

constexpr u32 registers = 5;
using Rows = std::array<std::array<u32, max_lanes>, registers>;

/// Returns how many flags were dropped.
i64 check_program(Simd simd, std::mt19937_64& random) {
  Builder builder(max_lanes, simd, {});
  const Value vectors = builder.vector_registers(registers), carries = builder.scalar_registers(2);
  Rows initial;
  for (auto& row : initial) std::ranges::generate(row, random);
  Rows expected = initial;
  LaneMask exec = ~u64{0}, carry = 0;
  constexpr int length = 40;
  for (int i = 0; i < length; ++i) {
    if (random() % 12 == 0) {
      exec = random();
      builder.copy(built_in::exec, builder.constant(exec), 2);
      continue;
    }
    const auto [operation, plain] = steps[random() % steps.size()];
    const u32 target = random() % registers;
    Operands operands{.result = vectors.word(target), .flag = operation->has_flag ? carries : Value{}};
    std::array<std::array<u32, max_lanes>, 3> inputs{};
    for (u32 source = 0; source < 3 && operation->sources[source]; ++source) {
      const u32 choice = random();
      if (operation->sources[source].is_flag()) {
        operands.sources[source] = carries;
        for (const u32 lane : SetBits(carry)) inputs[source][lane] = 1;
      } else if (operation->vector[1 << source][0] != nullptr && choice % 3 == 0) {
        operands.sources[source] = builder.constant(choice);
        inputs[source].fill(choice);
      } else {
        operands.sources[source] = vectors.word(choice % registers);
        inputs[source] = expected[choice % registers];
      }
    }
    builder.emit(*operation, operands);
    if (operation->has_flag) carry = 0;
    for (const u32 lane : SetBits(exec)) {
      const u64 result = plain(inputs[0][lane], inputs[1][lane], inputs[2][lane]);
      expected[target][lane] = result;
      if (operation->has_flag) carry |= (result >> 32) << lane;
    }
  }
  builder.end_wave();
  const Program program = std::move(builder).finish();

  const Pages block(program.wave_bytes);
  Wave& wave = *new (block.data()) Wave{.exec = ~u64{0}, .all_lanes = ~u64{0}};
  for (const auto& [offset, word] : program.constants) wave.at<u32>(offset) = word;
  wave.at<Rows>(vectors.offset) = initial;
  Worker worker;
  program.ops[0].run(program.ops.data(), wave, worker);
  EXPECT_EQ(wave.at<Rows>(vectors.offset), expected);
  EXPECT_EQ(wave.at<u64>(carries.offset), carry);
  return std::ranges::count(program.forms, steps[1].operation->without_flag, &OpForm::operation);
}

TEST(Builder, KeepsEveryRegisterAndFlag) {
  std::mt19937_64 random(1);
  for (int level = 0; level <= static_cast<int>(best_simd()); ++level) {
    int simplified = 0;
    for (int trial = 0; trial < 500 && !HasFailure(); ++trial) {
      simplified += check_program(static_cast<Simd>(level), random) > 0;
    }
    EXPECT_GT(simplified, 25);
  }
}

}  // namespace
}  // namespace wavegrind::engine
