#include "hardware/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "hardware/bound_launch.h"

namespace wavegrind::hardware {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Long enough for an idle GPU to raise its clocks.
constexpr auto warm_up_time = 100ms;
constexpr auto timing_budget = 1s;
constexpr u32 min_runs = 3;
constexpr u32 max_runs = 101;

}  // namespace

/// Pushes everything out of the caches by reading other data. Writing would leave dirty lines, and the timed
/// kernel would pay to evict them.
class CacheFlusher {
 public:
  explicit CacheFlusher(const Device& device)
      : session_(device.session()),
        program_(Program::from_source(device, source)),
        kernel_(open_kernel(program_.handle(), "flush")) {
    const u64 bytes = round_up(
        std::min({wanted_bytes, session_.info.max_buffer_bytes / 2, session_.info.memory_bytes / 8}), 4096);
    buffer_ = session_.allocate(bytes);
    cl_mem memory = buffer_.get();
    check(clSetKernelArg(kernel_.get(), 0, sizeof(cl_mem), static_cast<void*>(&memory)), "flush the caches");
    grid_ = {.global = {static_cast<u32>(bytes / 16), 1, 1}, .local = {256, 1, 1}};
    launch(true);
  }

  void flush() const { launch(false); }

 private:
  /// Twice the largest GPU cache, the MI300X's. Drivers report only their first level as the cache's size.
  static constexpr u64 wanted_bytes = u64{512} << 20;
  // The data varies, since GPUs may compress memory that does not.
  static constexpr const char* source = R"(
    kernel void flush(global uint4* data, uint fill) {
      uint i = get_global_id(0);
      if (fill) data[i] = (uint4)(i, i * 0x9e3779b1u, i * 0x85ebca6bu, i * 0xc2b2ae35u);
      else if (data[i].x != i) data[i].y = 0;
    })";

  void launch(cl_uint fill) const {
    check(clSetKernelArg(kernel_.get(), 1, sizeof fill, &fill), "flush the caches");
    session_.execute(kernel_.get(), grid_);
  }

  const Session& session_;
  Program program_;
  KernelHandle kernel_;
  BufferHandle buffer_;
  Grid grid_;
};

OverrunError::OverrunError(const api::Overrun& where)
    : std::runtime_error(fmt::format("the kernel wrote past the end of argument {}, at byte {}",
                                     where.argument, where.offset)),
      overrun(where) {}

double run(const Program& program, const std::string& kernel, const api::Launch& launch) {
  BoundLaunch bound(program, kernel, launch);
  const double microseconds = bound.execute();
  bound.collect();
  bound.deliver();
  return microseconds;
}

Timing measure(const Program& program, const std::string& kernel, const api::Launch& launch,
               const TimingOptions& options) {
  return Timer(program.device(), options).measure(program, kernel, launch);
}

Timer::Timer(const Device& device, const TimingOptions& options) : options_(options) {
  if (options.caches == Caches::cold) flusher_ = std::make_shared<const CacheFlusher>(device);
}

Timing Timer::measure(const Program& program, const std::string& kernel, const api::Launch& launch) {
  BoundLaunch bound(program, kernel, launch);
  const Clock::time_point warm =
      Clock::now() + std::min<Clock::duration>(warm_up_time, Clock::now() - idle_since_);
  bound.execute();
  bound.collect();
  while (Clock::now() < warm) {
    bound.restore();
    bound.execute();
  }

  std::vector<double> times;
  const Clock::time_point deadline = Clock::now() + timing_budget;
  const auto wants_more = [&] {
    if (options_.runs != 0) return times.size() < options_.runs;
    return times.size() < min_runs || (times.size() < max_runs && Clock::now() < deadline);
  };
  while (wants_more()) {
    bound.restore();
    if (flusher_) flusher_->flush();
    const Clock::time_point start = Clock::now();
    const double by_event = bound.execute();
    const std::chrono::duration<double, std::micro> by_host = Clock::now() - start;
    times.push_back(options_.host_clock ? by_host.count() : by_event);
  }
  idle_since_ = Clock::now();
  bound.collect();
  bound.deliver();
  return summarise(std::move(times));
}

Timing summarise(std::vector<double> microseconds) {
  std::ranges::sort(microseconds);
  const auto quantile = [&](double share) {
    const double place = share * static_cast<double>(microseconds.size() - 1);
    const double below = std::floor(place);
    return std::lerp(microseconds[static_cast<size_t>(below)],
                     microseconds[static_cast<size_t>(std::ceil(place))], place - below);
  };
  return {quantile(0.5), quantile(0.25), quantile(0.75),
          quantile(0),   quantile(1),    static_cast<u32>(microseconds.size())};
}

}  // namespace wavegrind::hardware
