#include "hardware/device.h"

#include <fmt/core.h>

#include <algorithm>

#include "hardware/session.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::hardware {
namespace {

struct Candidate {
  cl_platform_id platform;
  cl_device_id device;
  std::string platform_name;
  std::string device_name;
};

/// Calls a `clGet...IDs` function, to which having none is an error.
template <class Id>
std::vector<Id> list_ids(auto function, auto... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  check(function(arguments..., count, ids.data(), nullptr), "list its devices");
  return ids;
}

std::vector<Candidate> list_candidates() {
  std::vector<Candidate> candidates;
  for (cl_platform_id platform : list_ids<cl_platform_id>(clGetPlatformIDs)) {
    std::vector<cl_device_id> devices = list_ids<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_GPU);
    for (cl_device_id device : list_ids<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
      if (std::ranges::count(devices, device) == 0) devices.push_back(device);
    }
    for (cl_device_id device : devices) {
      candidates.push_back({platform, device, query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME),
                            query_text(clGetDeviceInfo, device, CL_DEVICE_NAME)});
    }
  }
  return candidates;
}

std::string describe(const std::vector<Candidate>& candidates) {
  std::string text;
  for (const Candidate& each : candidates)
    text += fmt::format("\n  {}: {}", each.platform_name, each.device_name);
  return text;
}

Candidate choose(std::string_view choice) {
  const std::vector<Candidate> candidates = list_candidates();
  if (candidates.empty()) {
    throw InputError("no OpenCL device was found: install your GPU's driver, or pocl-opencl-icd for the CPU");
  }
  using Label = std::string (*)(const Candidate&);
  const Label labels[] = {
      [](const Candidate& each) { return each.platform_name; },
      [](const Candidate& each) { return query_text(clGetPlatformInfo, each.platform, CL_PLATFORM_VERSION); },
      [](const Candidate& each) { return query_text(clGetPlatformInfo, each.platform, CL_PLATFORM_VENDOR); },
      [](const Candidate& each) { return each.device_name; },
  };
  for (const Label label : labels) {
    std::vector<Candidate> found = candidates;
    std::erase_if(
        found, [&](const Candidate& each) { return !lower_case(label(each)).contains(lower_case(choice)); });
    if (found.empty()) continue;
    if (std::ranges::all_of(found,
                            [&](const Candidate& each) { return each.platform == found[0].platform; })) {
      return found[0];
    }
    throw InputError(fmt::format("'{}' fits several OpenCL platforms:{}", choice, describe(found)));
  }
  throw InputError(
      fmt::format("no OpenCL platform is named like '{}'. There are:{}", choice, describe(candidates)));
}

}  // namespace

Device::Device(std::string_view choice) {
  const Candidate chosen = choose(choice);
  const auto session = std::make_shared<Session>();
  session->device = chosen.device;
  session->info = {
      .platform = chosen.platform_name,
      .name = chosen.device_name,
      .driver = query_text(clGetDeviceInfo, chosen.device, CL_DRIVER_VERSION),
      .compute_units = query<cl_uint>(clGetDeviceInfo, chosen.device, CL_DEVICE_MAX_COMPUTE_UNITS),
      .memory_bytes = query<cl_ulong>(clGetDeviceInfo, chosen.device, CL_DEVICE_GLOBAL_MEM_SIZE),
      .max_buffer_bytes = query<cl_ulong>(clGetDeviceInfo, chosen.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .local_bytes = query<cl_ulong>(clGetDeviceInfo, chosen.device, CL_DEVICE_LOCAL_MEM_SIZE),
  };
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                              reinterpret_cast<cl_context_properties>(chosen.platform), 0};
  session->context.reset(
      create("open the device", clCreateContext, +properties, 1, &chosen.device, nullptr, nullptr));
  session->queue.reset(create("make a queue", clCreateCommandQueue, session->context.get(), chosen.device,
                              CL_QUEUE_PROFILING_ENABLE));
  session_ = session;
}

const DeviceInfo& Device::info() const { return session_->info; }

}  // namespace wavegrind::hardware
