#pragma once

#include <gtest/gtest.h>

#include <map>

#include "api/build.h"
#include "api/simulator.h"
#include "device/catalog.h"

namespace wavegrind::api {

template <class T>
std::span<std::byte> bytes_of(std::vector<T>& values) {
  return std::as_writable_bytes(std::span(values));
}

template <class T>
ValueArgument value_of(T value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {{bytes.begin(), bytes.end()}};
}

/// Runs the kernels of a file in this folder. Only the one called `then_faults` may fault.
class Gpu {
 public:
  explicit Gpu(std::string_view name, const std::string& file = "kernels.cl", HostOptions host = {1})
      : device_(device::load_device(name)),
        module_(build_file(SOURCE_DIR "/tests/images/" + file, device_.target).module),
        host_(host) {}

  RunResult run(const std::string& kernel, std::vector<Argument> arguments, const Grid& grid = {}) {
    auto& simulator =
        simulators_.try_emplace(kernel, module_, find_kernel(*module_, kernel), device_, host_).first->second;
    RunResult result = simulator.run({grid, std::move(arguments)});
    EXPECT_EQ(result.profile.fault.has_value(), kernel == "then_faults")
        << result.profile.fault.value_or(profile::Fault{}).message;
    return result;
  }

 private:
  device::Device device_;
  std::shared_ptr<const loader::Module> module_;
  HostOptions host_;
  std::map<std::string, Simulator> simulators_;
};

}  // namespace wavegrind::api
