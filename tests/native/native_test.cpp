// Random programs, compiled against interpreted: every byte of the wave, every count and every turn must
// agree.
#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <set>

#include "api/build.h"
#include "api/simulation/native_tier.h"
#include "device/catalog.h"
#include "engine/builder.h"
#include "engine/native/ir_table.h"
#include "engine/worker.h"
#include "isa/amdgcn/table.h"
#include "support/pages.h"

namespace wavegrind::engine {
namespace {

using Random = std::mt19937_64;
using Operations = std::vector<const Operation*>;

/// As integers, and as floats of each width or their high words: zeros, ones, denormals, infinities and NaNs.
u32 awkward_word(Random& random) {
  constexpr u32 edges[]{0,          1,          2,          31,         32,         ~0U,        0x80000000,
                        0x7fffffff, 0x3f800000, 0xbf800000, 0x3f800001, 0x007fffff, 0x00800000, 0x7f800000,
                        0x7fc00001, 0x7f800001, 0x3ff00000, 0x7ff00000, 0x3c003c00, 0x7c010001, 0x4b800000};
  return random() % 3 == 0 ? random() : edges[random() % std::size(edges)];
}

/// AMD's vector operations, and those that the test kernels come to for AMD and as PTX.
const Operations& all_operations() {
  static const Operations all = [] {
    std::map<std::string, const Operation*> by_name;
    for (const char* target : {"gfx803", "gfx942", "gfx1201"}) {
      const isa::amdgcn::Table table(isa::amdgcn::find_target(target));
      for (const auto& [name, row] : table.rows()) {
        by_name[name + target] = row.operations[0];
        by_name[name + target + " clamp"] = row.operations[1];
      }
    }
    Operations operations;
    std::set<const Operation*> seen{nullptr};
    const auto add = [&](const Operation* one) {
      if (seen.insert(one).second) operations.push_back(one);
    };
    for (const auto& [name, operation] : by_name) add(operation);
    for (const char* device : {"gfx803", "h100"}) {
      for (const char* file : {SOURCE_DIR "/tests/kernels/integer.cl", SOURCE_DIR "/tests/kernels/real.cl"}) {
        const auto module = api::build_file(file, device::load_device(device).target).module;
        for (const loader::Kernel& kernel : module->kernels) {
          for (const OpForm& form : isa::translate(*module, kernel, Simd::baseline).program.forms)
            add(form.operation);
        }
      }
    }
    return operations;
  }();
  return all;
}

/// Draws operands from a few registers, which overlap in every way.
class Author : public Builder {
 public:
  Author(u32 lanes, Simd level, Random& random) : Builder(lanes, level, {}), random_(random) {}

  bool once_in(u32 times) { return random_() % times == 0; }
  Value any_vector() { return vectors_.word(random_() % 5); }
  Value any_scalar() { return scalars_.word(random_() % 7); }
  Value any_mask() { return once_in(4) ? built_in::exec : any_scalar(); }
  Value any_scalar_or_lane() {
    return once_in(8) ? Value{any_vector().offset + 4 * u32(random_() % wave_size()), 4} : any_scalar();
  }

  void add(const Operation& operation, Value result, Value flag, Value first_source = {}) {
    Operands operands{.result = operation.result ? result : Value{},
                      .flag = operation.has_flag ? flag : Value{}};
    if (once_in(6)) operands.mask = once_in(2) ? built_in::all_lanes : any_scalar();
    for (size_t i = 0; i < operands.sources.size() && operation.sources[i]; ++i) {
      const u64 low = awkward_word(random_);
      operands.sources[i] = operation.sources[i].is_flag() ? any_mask()
                            : once_in(5)                   ? constant(u64{awkward_word(random_)} << 32 | low)
                            : operation.scalar || once_in(5)     ? any_scalar_or_lane()
                            : first_source.is_vector() && i == 0 ? first_source
                                                                 : any_vector();
    }
    begin_instruction(true);
    emit(operation, operands);
  }

 private:
  Random& random_;
  Value vectors_ = vector_registers(6), scalars_ = scalar_registers(8);
};

/// The wave's block and the quantum after each of a few turns, and then the counts.
std::vector<u32> trace(const Program& program, u32 first_op, u64 seed) {
  Random random(seed);
  const Pages block(program.wave_bytes);
  const std::span words(reinterpret_cast<u32*>(block.data()), program.wave_bytes / 4);
  for (u32& word : words.subspan(sizeof(Wave) / 4)) word = awkward_word(random);
  const auto any_mode = [&] { return FloatMode(Rounding(random() % 4), random() % 2, random() % 2); };
  const LaneMask all = low_bits(program.wave_size);
  Wave& wave = *reinterpret_cast<Wave*>(block.data());
  wave.resume = &program.ops[first_op];
  wave.exec = seed % 2 == 0 ? all : random() & all;
  wave.all_lanes = all;
  wave.state = WaveState::ready;
  wave.float_modes = {any_mode(), any_mode()};
  for (const auto& [offset, word] : program.constants) wave.at<u32>(offset) = word;
  Worker worker{.program = &program};
  worker.counts.resize(program.instructions.size() + 1);

  std::vector<u32> record;
  for (int turn = 0; turn < 8 && wave.state == WaveState::ready; ++turn) {
    worker.quantum_left = random() % 60;
    wave.vector_memory = wave.local_memory = {u32(random() % 3), 1, 0};
    wave.scalar_load_in_flight = random() % 2;
    wave.float_modes.single.apply();
    wave.resume->run(wave.resume, wave, worker);
    constexpr u32 exception_flags = 0x3f;
    record.insert(record.end(), words.begin(), words.end());
    record.push_back(std::bit_cast<u32>(FloatMode::current()) & ~exception_flags);
    FloatMode().apply();
    record.push_back(worker.quantum_left);
  }
  for (const InstructionCounts& counts : worker.counts) {
    for (const u32 word : std::bit_cast<std::array<u32, sizeof counts / 4>>(counts)) record.push_back(word);
  }
  return record;
}

/// The mangled name of the last lane function to write this byte of the wave.
std::string last_writer(const Program& program, size_t offset) {
  for (size_t index = program.ops.size(); index-- > 0;) {
    const Operation* operation = program.forms[index].operation;
    if (operation == nullptr) continue;
    const u32 bytes = 4 * operation->result.words() * (operation->scalar != nullptr ? 1 : program.wave_size);
    if ((operation->result && offset - program.ops[index].result < bytes) ||
        (operation->has_flag && offset - program.ops[index].flag < 8))
      return operation->ir.name->name();
  }
  return "elsewhere";
}

/// Runs the program from each of the instructions, first interpreted and then compiled.
void expect_same(Program program, const std::vector<u32>& starts, u32 seeds) {
  const auto traces = [&] {
    std::vector<std::vector<u32>> all;
    for (const u32 start : starts) {
      for (u32 seed = 0; seed < seeds; ++seed)
        all.push_back(trace(program, program.instructions[start].first_op, u64{start} * seeds + seed));
    }
    return all;
  };
  const auto interpreted = traces();
  const api::NativeTier tier(program, api::Native::always, 1);
  ASSERT_TRUE(tier.is_installed());
  const auto compiled = traces();
  std::set<std::string> reported;
  for (size_t run = 0; run < compiled.size(); ++run) {
    ASSERT_EQ(compiled[run].size(), interpreted[run].size()) << "run " << run;
    for (size_t word = 0; word < compiled[run].size(); ++word) {
      if (compiled[run][word] == interpreted[run][word]) continue;
      const std::string writer = last_writer(program, 4 * word);
      if (!reported.insert(writer).second) continue;
      ADD_FAILURE() << "run " << run << " differs at word " << word << std::hex << ": " << compiled[run][word]
                    << ", not " << interpreted[run][word] << ", from " << writer;
    }
  }
}

class Compiled : public testing::TestWithParam<std::pair<Simd, u32>> {
 protected:
  void SetUp() override {
    if (GetParam().first > best_simd()) GTEST_SKIP() << "this processor lacks the level";
  }

  Random random_{testing::UnitTest::GetInstance()->random_seed() * GTEST_FLAG_GET(shuffle) +
                 GetParam().second};
  Author author_{GetParam().second, GetParam().first, random_};
};

TEST_P(Compiled, EveryOperationGivesTheSameBitsInEveryFloatMode) {
  ASSERT_GT(all_operations().size(), 500U);
  const auto reads_a_table = [](const Operation* one) { return !native::find_ir(one->ir); };
  EXPECT_LT(std::ranges::count_if(all_operations(), reads_a_table), 3) << "these stay interpreted";
  Value last;
  for (const Operation* operation : all_operations()) {
    const Value result = operation->scalar ? author_.scalar_registers(2) : author_.vector_registers(2);
    author_.add(*operation, result, author_.scalar_registers(2), author_.once_in(4) ? last : Value{});
    last = result;
  }
  author_.end_wave();
  expect_same(std::move(author_).finish(), {0}, 150);
}

TEST_P(Compiled, ControlFlowTakesTheSameTurns) {
  // Those with flags are the ones that tie vectors to scalars, and integer ones mix best.
  Operations operations = all_operations();
  std::erase_if(operations, [&](const Operation* one) {
    return !one->scalar && !author_.once_in(one->sources[0].is_float() ? 10 : one->has_flag ? 1 : 3);
  });
  constexpr u32 routines = 20, blocks = 6;
  std::vector<u32> starts;
  u32 instructions = 0;
  for (u32 routine = 0; routine < routines; ++routine) {
    starts.push_back(instructions);
    std::array<Label, blocks> labels;
    std::ranges::generate(labels, [&] { return author_.new_label(); });
    for (const Label label : labels) {
      author_.place(label);
      for (u32 length = 1 + random_() % 8; length > 0; --length, ++instructions) {
        const Operation& operation = *operations[random_() % operations.size()];
        const Value scalar = author_.once_in(2) ? author_.any_mask() : author_.any_scalar_or_lane();
        author_.add(operation, operation.scalar ? scalar : author_.any_vector(), author_.any_mask());
        if (author_.once_in(30)) author_.wait({author_.once_in(2) ? 1 : Wait::any, 1, author_.once_in(2)});
        if (author_.once_in(40)) author_.custom([](Wave& wave, Worker&) { wave.exec ^= 0x55; }, true);
      }
      const Label target = labels[random_() % blocks];
      if (author_.once_in(8)) author_.jump(target);
      if (!author_.once_in(4))
        author_.jump_if(author_.any_mask(), 1 + random_() % 2, author_.once_in(3), target);
    }
    author_.end_wave();
  }
  expect_same(std::move(author_).finish(), starts, 10);
}

INSTANTIATE_TEST_SUITE_P(, Compiled,
                         testing::Values(std::pair(std::max(best_simd(), Simd::avx2), 64U),
                                         std::pair(Simd::avx2, 32U)));

}  // namespace
}  // namespace wavegrind::engine
