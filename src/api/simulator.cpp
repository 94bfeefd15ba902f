#include "api/simulator.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "api/simulation/launch_memory.h"
#include "api/simulation/native_tier.h"
#include "api/simulation/shuffle.h"
#include "api/simulation/summary.h"
#include "device/mode.h"
#include "engine/team.h"
#include "loader/limits.h"
#include "model/occupancy.h"
#include "model/time/estimate.h"
#include "model/time/perfect_cache.h"
#include "support/error.h"
#include "support/files.h"

namespace wavegrind::api {
namespace {

constexpr u64 max_groups = u64{1} << 40;
// The most that the 13-bit size of a wave's scratch, in KiB, leaves to each of 64 lanes.
constexpr u32 max_scratch_bytes = 128 << 10;

std::string sizes(const Dim3& size, u32 dimensions) {
  std::string text = std::to_string(size[0]);
  for (u32 i = 1; i < size.size(); ++i) {
    if (i < dimensions || size[i] != 1) text += fmt::format(",{}", size[i]);
  }
  return text;
}

void check_grid(const Grid& grid, const loader::Kernel& kernel, const device::Device& device) {
  const auto text = [&](const Dim3& size) { return sizes(size, grid.dimensions); };
  const u32 max_size = std::min(kernel.max_group_size, device.chip.max_group_size);
  for (size_t i = 0; i < grid.global.size(); ++i) {
    if (grid.global[i] == 0 || grid.local[i] == 0) throw InputError("a global or local size is 0");
    if (grid.global[i] % grid.local[i] != 0) {
      throw InputError(
          fmt::format("the group size {} does not divide the global size {}, which counts work-items",
                      text(grid.local), text(grid.global)));
    }
  }
  if (kernel.required_group_size && *kernel.required_group_size != grid.local) {
    throw InputError(fmt::format("{} requires groups of {}, not {}", kernel.name,
                                 text(*kernel.required_group_size), text(grid.local)));
  }
  if (std::ranges::max(grid.local) > max_size || volume(grid.local) > max_size) {
    const bool by_kernel = kernel.max_group_size < device.chip.max_group_size;
    throw InputError(
        fmt::format("groups of {} are too large: {} allows {} work-items{}", text(grid.local),
                    by_kernel ? kernel.name : device.name, max_size,
                    by_kernel ? " unless it declares more (reqd_work_group_size, __launch_bounds__)" : ""));
  }
  const Dim3 groups = grid.groups();
  if (u64{groups[0]} * groups[1] > max_groups / groups[2])
    throw InputError("a launch can have at most 2^40 groups");
}

model::GroupDemand demand_of(const loader::Kernel& kernel, const profile::Resources& resources,
                             const Launch& launch) {
  return {.waves = static_cast<u32>(divide_up(volume(launch.grid.local), kernel.wave_size)),
          .vgprs = resources.vgprs,
          .sgprs = resources.sgprs,
          .lds_bytes = lds_bytes(kernel, launch)};
}

std::vector<profile::Buffer> list_buffers(const LaunchMemory& memory) {
  const engine::AddressSpace& space = memory.space();
  std::vector<profile::Buffer> buffers(space.regions.size() - 1);
  for (u32 region = 0; region < space.regions.size(); ++region) {
    if (region == engine::scratch_region) continue;
    buffers[buffer_index(region, buffers.size())] = {
        space.regions[region].name, space.regions[region].bytes.size(), {}, memory.image_in(region)};
  }
  return buffers;
}

void digest_outputs(profile::Launch& launch, const engine::AddressSpace& space,
                    const model::Records& records) {
  for (const auto& [key, record] : records) {
    const bool is_buffer = key.region() >= engine::first_buffer_region && key.region() < space.regions.size();
    if (!is_buffer || key.direction() == engine::Direction::read) continue;
    std::optional<u64>& sum = launch.buffers[buffer_index(key.region(), launch.buffers.size())].digest;
    const std::span<std::byte> bytes = space.regions[key.region()].bytes;
    if (!sum) sum = digest({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
}

}  // namespace

struct Simulator::State {
  std::shared_ptr<const loader::Module> module;
  const loader::Kernel& kernel;
  device::Device device;
  Simd simd;
  isa::Translation translation;
  profile::Launch facts;
  u32 threads;
  Native native;
  engine::Team team{threads};
  NativeTier tier{translation.program, native, team.size()};
  u64 seed = 0;
  /// Kept between launches, since making one takes longer than a small launch does.
  std::unique_ptr<model::MemorySystem> memory_system;
  std::pair<u32, u32> memory_system_shape;
  /// Kept for the same reason, with the waves and the local memory of the group that they are for.
  std::vector<profile::OccupancyCurve> curves;
  std::pair<u32, u32> curves_shape;

  const std::vector<profile::OccupancyCurve>& curves_for(const model::GroupDemand& demand) {
    const std::pair shape(demand.waves, demand.lds_bytes);
    if (std::exchange(curves_shape, shape) != shape)
      curves = model::occupancy_curves(device, demand, kernel.wave_size);
    return curves;
  }

  std::unique_ptr<model::MemorySystem> take_memory_system(const engine::ChipShape& chip, u32 carve_out) {
    const std::pair shape(chip.units, carve_out);
    if (memory_system && memory_system_shape == shape) return std::move(memory_system);
    memory_system.reset();
    memory_system_shape = shape;
    return std::make_unique<model::MemorySystem>(device, chip, kernel.wave_size, team.size(), simd,
                                                 carve_out);
  }
};

Simulator::Simulator(std::shared_ptr<const loader::Module> module, const loader::Kernel& kernel,
                     const device::Device& device, const HostOptions& host) {
  if (module->target != device.target) {
    throw InputError(fmt::format("{} is compiled for {}, but {} runs {}", kernel.name, module->target,
                                 device.name, device.target));
  }
  if (kernel.instructions.empty()) throw InputError(kernel.name + " has no instructions");
  static_assert(loader::max_kernel_instructions < model::Key::max_instructions);
  if (kernel.instructions.size() > loader::max_kernel_instructions) {
    throw InputError(
        fmt::format("{} is over the limit of {} instructions", kernel.name, loader::max_kernel_instructions));
  }
  if (kernel.resources.scratch_bytes > max_scratch_bytes) {
    throw InputError(
        fmt::format("{} is over the limit of {} private bytes a work-item", kernel.name, max_scratch_bytes));
  }
  const loader::Module& code = *module;
  isa::Translation translation = isa::translate(code, kernel, host.simd);
  const device::Device met = device::in_mode(device, {kernel.wave_size, translation.joins_units});
  state_ = std::make_unique<State>(std::move(module), kernel, met, host.simd, std::move(translation),
                                   static_facts(code, kernel, met), host.threads, host.native);
  for (size_t i = 0; i < state_->translation.flow.size(); ++i)
    state_->facts.instructions[i].live_registers = state_->translation.flow[i].live_registers;
}

Simulator::Simulator(Simulator&&) noexcept = default;
Simulator& Simulator::operator=(Simulator&&) noexcept = default;
Simulator::~Simulator() = default;

void Simulator::shuffle(u64 seed) { state_->seed = seed; }

const device::Device& Simulator::device() const { return state_->device; }

bool Simulator::is_native() const { return state_->tier.is_installed(); }

u32 Simulator::groups_per_unit(const Launch& launch) const {
  const loader::Kernel& kernel = state_->kernel;
  const device::Device& device = state_->device;
  check_grid(launch.grid, kernel, device);
  const model::GroupDemand demand = demand_of(kernel, state_->facts.resources, launch);
  if (demand.lds_bytes > device.lds.max_group_bytes) {
    throw InputError(fmt::format("{} needs {} bytes of local memory, but {} gives a group at most {}",
                                 kernel.name, demand.lds_bytes, device.name, device.lds.max_group_bytes));
  }
  const u32 groups = model::resident_groups(device, demand);
  if (groups == 0) {
    throw InputError(fmt::format("a group of {} waves with {} VGPRs does not fit a compute unit of {}",
                                 demand.waves, demand.vgprs, device.name));
  }
  return groups;
}

RunResult Simulator::run(const Launch& launch, const RunOptions& options) {
  State& state = *state_;
  const device::Device& device = state.device;
  const u32 all_units = device.chip.compute_units;
  const u32 units = options.compute_units != 0 ? std::min(options.compute_units, all_units) : all_units;
  const engine::ChipShape chip{units, std::min(device.chip.partitions, units), device.units_per_scalar_cache,
                               groups_per_unit(launch)};
  const LaunchMemory memory(*state.module, state.kernel, launch, options.image, state.seed);
  const model::GroupDemand demand = demand_of(state.kernel, state.facts.resources, launch);
  const u64 groups = volume(launch.grid.groups());
  const engine::Job job{
      .program = state.translation.program,
      .memory = memory.space(),
      .grid = launch.grid,
      .chip = chip,
      .lds_bytes = demand.lds_bytes,
      .scratch_bytes = scratch_bytes(state.kernel),
      .groups = rotate_deals(options.groups.empty() ? std::vector<GroupRange>{{0, groups}} : options.groups,
                             chip, state.seed),
      .max_group_work = options.max_group_work,
      .on_progress = [&](const Progress& progress) {
        if (options.on_progress && !options.on_progress(progress)) return false;
        state.tier.consider(progress, u64{chip.units} * chip.groups_per_unit);
        return true;
      }};
  state.tier.consider({.groups = groups}, groups);

  std::unique_ptr<model::MemorySystem> memory_system =
      state.take_memory_system(chip, model::carve_out(device, demand));
  const engine::Outcome outcome = engine::run(job, *memory_system, state.team);
  state.tier.end_launch(outcome.progress);
  model::Traffic traffic = memory_system->finish();
  state.memory_system = std::move(memory_system);

  RunResult result{.profile = state.facts, .progress = outcome.progress, .abandoned = outcome.abandoned};
  profile::Launch& profile = result.profile;
  profile.grid = launch.grid;
  profile.resources.lds_bytes = demand.lds_bytes;
  profile.occupancy = model::occupancy(device, demand, groups);
  profile.occupancy.curves = state.curves_for(demand);
  profile.buffers = list_buffers(memory);
  result.printed = memory.printed();
  if (const std::optional<engine::Fault>& fault = outcome.fault) {
    add_fault(profile, *fault);
    if (const auto argument = fault->overrun ? memory.argument_of(fault->overrun->region) : std::nullopt) {
      result.overrun = {*argument, fault->overrun->offset, fault->overrun->bytes};
    }
  }
  if (outcome.fault || outcome.abandoned) return result;

  const bool whole = outcome.progress.groups == groups;
  if (whole && options.digest_outputs) digest_outputs(profile, memory.space(), traffic.records);
  add_counts(profile, device, state.translation, outcome.counts, std::move(traffic));
  profile.waves = groups * demand.waves;
  profile.balance = balance_of(outcome, chip, demand.waves, groups * units / all_units);
  if (!whole || units != all_units) {
    profile.sample = {outcome.progress.groups, units};
    scale_counts(profile, static_cast<double>(groups) / static_cast<double>(outcome.progress.groups));
  }
  model::assume_hits(profile, device.what_if.cache);
  model::add_time(device, profile);
  return result;
}

}  // namespace wavegrind::api
