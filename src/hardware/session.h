// OpenCL's C interface with ownership and exceptions. Only this layer includes it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hardware/device.h"

namespace wavegrind::hardware {

template <auto Function>
struct Release {
  void operator()(auto* handle) const { Function(handle); }
};
using ContextHandle = std::unique_ptr<_cl_context, Release<clReleaseContext>>;
using QueueHandle = std::unique_ptr<_cl_command_queue, Release<clReleaseCommandQueue>>;
using KernelHandle = std::unique_ptr<_cl_kernel, Release<clReleaseKernel>>;
using BufferHandle = std::unique_ptr<_cl_mem, Release<clReleaseMemObject>>;
using EventHandle = std::unique_ptr<_cl_event, Release<clReleaseEvent>>;

struct Session {
  DeviceInfo info;
  cl_device_id device = nullptr;
  ContextHandle context;
  QueueHandle queue;

  BufferHandle allocate(u64 bytes) const;
  /// Runs a kernel whose arguments are set, and returns the microseconds that its event reports.
  double execute(cl_kernel kernel, const Grid& grid) const;
};

/// Throws InputError: "OpenCL could not `action`", and the reason.
void check(cl_int status, std::string_view action);

KernelHandle open_kernel(cl_program program, const std::string& name);

/// Calls a `clCreate...` function, whose last parameter is its status.
auto create(std::string_view action, auto function, auto... arguments) {
  cl_int status = CL_SUCCESS;
  auto* handle = function(arguments..., &status);
  check(status, action);
  return handle;
}

/// Calls a `clGet...Info` function.
template <class T>
T query(auto function, auto... arguments) {
  T value{};
  check(function(arguments..., sizeof value, &value, nullptr), "answer a query");
  return value;
}

std::string query_text(auto function, auto... arguments) {
  size_t bytes = 0;
  check(function(arguments..., 0, nullptr, &bytes), "answer a query");
  std::string text(bytes, '\0');
  if (bytes != 0) check(function(arguments..., bytes, text.data(), nullptr), "answer a query");
  text.erase(text.find_last_not_of(std::string_view("\0 \n", 3)) + 1);
  return text;
}

}  // namespace wavegrind::hardware
