#include "hardware/probe/benchmarks.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>

#include "hardware/program.h"
#include "hardware/session.h"
#include "support/embedded.h"
#include "support/error.h"

// After session.h, which chooses the version.
#include <CL/cl_ext.h>

namespace wavegrind {
std::span<const EmbeddedFile> probe_kernels();
}  // namespace wavegrind

namespace wavegrind::hardware::probe {
namespace {

/// The most that every driver allows.
constexpr u32 group_size = 256;
/// Four times the largest GPU cache, the MI300X's.
constexpr u64 wanted_buffer_bytes = u64{1} << 30;
constexpr u32 passes = 3;

Grid grid_of(u64 items) {
  return {.global = {static_cast<u32>(round_up(items, group_size)), 1, 1}, .local = {group_size, 1, 1}};
}

/// The least of several passes over all cases. Other work and low clocks only add time, and a spell of either
/// then spoils no case twice.
std::vector<double> least_times(size_t cases, const auto& time) {
  std::vector<double> least(cases, INFINITY);
  for (u32 pass = 0; pass < passes; ++pass) {
    for (u32 index = 0; index < cases; ++index) least[index] = std::min(least[index], time(index));
  }
  return least;
}

/// After one run that does not count.
std::vector<double> repeat(u32 runs, const auto& time) {
  time();
  std::vector<double> times(runs);
  std::ranges::generate(times, time);
  return times;
}

/// The kernels of one file.
class Kernels {
 public:
  Kernels(const Device& device, std::string_view file)
      : program_(Program::from_source(
            device, std::string(std::ranges::find(probe_kernels(), file, &EmbeddedFile::name)->text))) {}

  /// An argument is a buffer or a `uint`.
  KernelHandle bind(const std::string& name, const auto&... arguments) const {
    KernelHandle kernel = open_kernel(program_.handle(), name);
    [[maybe_unused]] cl_uint index = 0;
    (check(set(kernel.get(), index++, arguments), "set an argument"), ...);
    return kernel;
  }

  /// Returns microseconds.
  double run(const std::string& name, u64 items, const auto&... arguments) const {
    return program_.device().session().execute(bind(name, arguments...).get(), grid_of(items));
  }

 private:
  static cl_int set(cl_kernel kernel, cl_uint index, cl_uint value) {
    return clSetKernelArg(kernel, index, sizeof value, &value);
  }
  static cl_int set(cl_kernel kernel, cl_uint index, const BufferHandle& buffer) {
    cl_mem memory = buffer.get();
    return clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<void*>(&memory));
  }

  Program program_;
};

class Bench {
 public:
  Bench(const Device& device, const device::Device& base, Readings& readings)
      : device_(device),
        session_(device.session()),
        base_(base),
        readings_(readings),
        launch_(device, "launch.cl"),
        out_(session_.allocate(16 * group_size)) {
    readings_.buffer_bytes = std::bit_floor(
        std::min({wanted_buffer_bytes, session_.info.max_buffer_bytes, session_.info.memory_bytes / 4}));
  }

  void run(Part part) {
    switch (part) {
      case Part::banks: return time_banks();
      case Part::caches: return time_chases();
      case Part::bandwidth: return time_streams();
      case Part::channels: return time_columns();
      case Part::launch: return time_launches();
    }
  }

 private:
  /// An idle GPU lowers its clocks, as it does while the driver compiles.
  void raise_clocks() const {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point end = Clock::now() + std::chrono::milliseconds(200);
    while (Clock::now() < end) launch_.run("spin", session_.info.compute_units * group_size, out_, 10'000);
  }

  void time_banks() {
    constexpr u32 accesses = 2048, row_bytes = 256, strides = 8;
    const Kernels kernels(device_, "banks.cl");
    const BufferHandle places = session_.allocate(4 * max_lanes);
    const auto time = [&](bool write, u32 bytes, const auto& place_of) {
      std::array<u32, max_lanes> table{};
      for (u32 lane = 0; lane < max_lanes; ++lane) table[lane] = place_of(lane % base_.chip.wave_size);
      check(clEnqueueWriteBuffer(session_.queue.get(), places.get(), CL_TRUE, 0, sizeof table, table.data(),
                                 0, nullptr, nullptr),
            "fill a buffer");
      return kernels.run(fmt::format("banks_{}_{}", write ? "write" : "read", bytes), group_size, places,
                         out_, accesses, 0);
    };
    raise_clocks();
    readings_.bank_stride_microseconds = least_times(
        strides, [&](u32 power) { return time(false, 4, [&](u32 lane) { return lane % 32 * 4 << power; }); });
    readings_.bank_splits = {{false, 4}, {false, 8}, {false, 16},      {true, 4},
                             {true, 8},  {true, 16}, {false, 8, true}, {false, 16, true}};
    for (BankSplits& splits : readings_.bank_splits) {
      const u32 sharing = splits.paired ? 2 : 1;
      splits.microseconds = least_times(base_.chip.wave_size / sharing, [&](u32 mask) {
        return time(splits.write, splits.bytes, [&](u32 lane) {
          const u32 row = lane / sharing;
          return row * row_bytes + std::popcount(row & mask) % 2 * splits.bytes;
        });
      });
    }
  }

  /// A launch with no steps has all the other costs of one with many.
  void time_chases() {
    constexpr u32 steps = 16384;
    const auto nanoseconds = [](double without, double with) {
      return std::round(std::max(with - without, 0.0) * 1e6 / steps) / 1000;
    };
    const Kernels kernels(device_, "chase.cl");
    const BufferHandle table = session_.allocate(readings_.buffer_bytes);
    raise_clocks();
    readings_.local_nanoseconds = repeat(5, [&] {
      return nanoseconds(kernels.run("chase_local", group_size, out_, 1, 0),
                         kernels.run("chase_local", group_size, out_, 1, steps));
    });
    const u32 line_words = base_.l2.line_bytes / 4;
    for (u64 bytes = 2048; bytes <= readings_.buffer_bytes; bytes += std::bit_floor(bytes) / 4) {
      const u32 lines = bytes / base_.l2.line_bytes;
      kernels.run("link_lines", lines, table, lines, line_words);
      const std::vector<double> times = least_times(2, [&](u32 chasing) {
        return kernels.run("chase_global", group_size, table, out_, lines, line_words, 1, chasing * steps);
      });
      readings_.chases.push_back({bytes, nanoseconds(times[0], times[1])});
    }
  }

  BufferHandle scrambled_buffer(const Kernels& kernels) const {
    BufferHandle buffer = session_.allocate(readings_.buffer_bytes);
    kernels.run("scramble", readings_.buffer_bytes / 16, buffer);
    return buffer;
  }

  void time_streams() {
    constexpr u32 runs = 9, elements_per_item = 4;
    const Kernels kernels(device_, "stream.cl");
    const BufferHandle in = scrambled_buffer(kernels), copy = session_.allocate(readings_.buffer_bytes);
    raise_clocks();
    for (u32 bytes = 1; bytes <= 16; bytes *= 2) {
      const u64 items = readings_.buffer_bytes / bytes / elements_per_item;
      readings_.streams.push_back(
          {bytes,
           repeat(runs, [&] { return kernels.run(fmt::format("read_{}", bytes), items, in, out_, ~0U); }),
           repeat(runs, [&] { return kernels.run(fmt::format("copy_{}", bytes), items, in, copy); })});
    }
  }

  void time_columns() {
    constexpr u32 pitches = 9;
    const Kernels kernels(device_, "stream.cl");
    const BufferHandle in = scrambled_buffer(kernels);
    raise_clocks();
    readings_.column_microseconds = least_times(pitches, [&](u32 power) {
      return kernels.run("read_columns", readings_.buffer_bytes / 16, in, out_, ~0U,
                         readings_.buffer_bytes / column_bytes >> power, 1 << power);
    });
  }

  /// The launches are queued behind a long kernel, so that the device never waits for the host.
  double time_queued_launches() const {
    constexpr u32 launches = 200;
    const auto enqueue = [&](const KernelHandle& kernel, bool timed) {
      constexpr size_t one = 1;
      cl_event event = nullptr;
      check(clEnqueueNDRangeKernel(session_.queue.get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr,
                                   timed ? &event : nullptr),
            "launch the kernel");
      return EventHandle(event);
    };
    const KernelHandle empty = launch_.bind("empty");
    const EventHandle first = enqueue(launch_.bind("spin", out_, 500'000), true);
    for (u32 launch = 1; launch < launches; ++launch) enqueue(empty, false);
    const EventHandle last = enqueue(empty, true);
    check(clFinish(session_.queue.get()), "finish the kernel");
    const auto end = [](const EventHandle& event) {
      return query<cl_ulong>(clGetEventProfilingInfo, event.get(), CL_PROFILING_COMMAND_END);
    };
    return static_cast<double>(end(last) - end(first)) / (1000 * launches);
  }

  void time_launches() {
    raise_clocks();
    readings_.lone_launch_microseconds = repeat(31, [&] { return launch_.run("empty", 1); });
    readings_.queued_launch_microseconds = repeat(5, [&] { return time_queued_launches(); });
  }

  const Device& device_;
  const Session& session_;
  const device::Device& base_;
  Readings& readings_;
  Kernels launch_;
  BufferHandle out_;
};

}  // namespace

Card describe_card(const Device& device) {
  const DeviceInfo& info = device.info();
  cl_device_id id = device.session().device;
  if ((query<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0) {
    throw InputError(
        fmt::format("{} ({}) is not a GPU, so there is nothing to probe", info.name, info.platform));
  }
  // Only a vendor's own driver answers its queries.
  const auto ask = [&](cl_device_info what) {
    cl_uint answer = 0;
    return clGetDeviceInfo(id, what, sizeof answer, &answer, nullptr) == CL_SUCCESS ? answer : 0;
  };
  return {.name = info.name,
          .platform = info.platform,
          .driver = info.driver,
          .compute_capability =
              10 * ask(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) + ask(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV),
          .compute_units = info.compute_units,
          .simds_per_unit = ask(CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD),
          .clock_mhz = ask(CL_DEVICE_MAX_CLOCK_FREQUENCY),
          .memory_bytes = info.memory_bytes};
}

Readings run_benchmarks(const Device& device, const device::Device& base, const std::set<Part>& parts,
                        const std::function<void(Part)>& starting) {
  Readings readings{.card = describe_card(device)};
  Bench bench(device, base, readings);
  for (const Part part : parts) {
    starting(part);
    bench.run(part);
  }
  return readings;
}

}  // namespace wavegrind::hardware::probe
