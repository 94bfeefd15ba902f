#include "api/simulation/native_tier.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "toolchain/host_code.h"

namespace wavegrind::api {
namespace {

// In seconds, on Zen 3. Only their ratios matter.
constexpr double saving_per_instruction = 4e-9;
constexpr double compiler_start = 90e-3;
constexpr double compiling_per_op = 0.25e-3;
constexpr double looking_start = 0.6e-3;
constexpr double looking_per_op = 6e-6;

// Beyond this the compiler would take tens of seconds, and much memory.
constexpr size_t max_ops = 50'000;

}  // namespace

Native parse_native(std::string_view name) {
  if (name == "auto") return Native::automatic;
  if (name == "never") return Native::never;
  if (name == "always") return Native::always;
  throw InputError("--native takes auto, never or always, not '" + std::string(name) + "'");
}

NativeTier::NativeTier(engine::Program& program, Native policy, u32 threads)
    : program_(program), threads_(threads), is_settled_(policy != Native::automatic) {
  if (program.ops.size() > max_ops) {
    is_settled_ = true;
  } else if (policy == Native::always) {
    install(false);
  }
}

// It compiles once that would have paid for itself over the earlier launches and the least that this one will
// come to. So a long launch compiles at its start, and the worst case is to lose as much as was already
// spent.
void NativeTier::consider(const Progress& progress, u64 resident) try {
  if (is_settled_ || progress.finished_groups == progress.groups) return;
  const double started = std::min(progress.finished_groups + resident, progress.groups);
  const double instructions = earlier_instructions_ + progress.instructions * (progress.groups / started);
  const double saving = instructions * saving_per_instruction / threads_;
  const double ops = program_.ops.size();
  is_settled_ = saving >= compiler_start + compiling_per_op * ops;
  if (is_settled_ || (saving >= looking_start + looking_per_op * ops && !std::exchange(has_looked_, true)))
    install(!is_settled_);
} catch (const InputError&) {
  is_settled_ = true;  // The interpreter gives the same results.
}

void NativeTier::install(bool only_if_cached) {
  namespace native = engine::native;
  const native::Module module = native::write_module(program_);
  if (module.entries.empty()) return;
  code_ = toolchain::load_host_code({module.ir, program_.simd, native::table_name, only_if_cached});
  if (!code_) return;
  native::install(module, static_cast<const engine::Handler*>(code_.get()), program_);
  is_settled_ = true;
}

}  // namespace wavegrind::api
