#include "hardware/session.h"

#include <fmt/core.h>

#include "support/error.h"

namespace wavegrind::hardware {
namespace {

/// The errors that a user's kernel or launch can cause.
std::string_view reason(cl_int status) {
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the kernel needs more than the device has, or left its buffers";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_INVALID_COMMAND_QUEUE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "the kernel failed, perhaps outside its buffers";
    case CL_INVALID_KERNEL_NAME: return "the program has no such kernel";
    case CL_INVALID_BINARY: return "the binary is not for this device";
    case CL_INVALID_BUILD_OPTIONS: return "its compiler refuses the build options";
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
    case CL_INVALID_IMAGE_FORMAT_DESCRIPTOR: return "the device lacks this format";
    case CL_INVALID_IMAGE_SIZE: return "the image is larger than the device allows";
    case CL_INVALID_SAMPLER:
    case CL_INVALID_MEM_OBJECT:
    case CL_INVALID_ARG_VALUE: return "the argument is of another kind";
    case CL_INVALID_ARG_SIZE: return "the argument has another size";
    case CL_INVALID_WORK_ITEM_SIZE:
    case CL_INVALID_WORK_GROUP_SIZE: return "the kernel or the device does not take this group size";
    case CL_INVALID_BUFFER_SIZE: return "the buffer is larger than the device allows";
    case CL_INVALID_GLOBAL_WORK_SIZE: return "the device does not take this global size";
    default: return "the driver refused";
  }
}

}  // namespace

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  throw InputError(fmt::format("OpenCL could not {}: {} (error {})", action, reason(status), status));
}

KernelHandle open_kernel(cl_program program, const std::string& name) {
  return KernelHandle(create(fmt::format("open '{}'", name), clCreateKernel, program, name.c_str()));
}

BufferHandle Session::allocate(u64 bytes) const {
  return BufferHandle(create(fmt::format("allocate {} bytes", bytes), clCreateBuffer, context.get(),
                             CL_MEM_READ_WRITE, bytes, nullptr));
}

double Session::execute(cl_kernel kernel, const Grid& grid) const {
  const auto sizes = [](const auto& size) { return std::array<size_t, 3>{size[0], size[1], size[2]}; };
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(queue.get(), kernel, grid.dimensions, sizes(grid.offset).data(),
                               sizes(grid.global).data(), sizes(grid.local).data(), 0, nullptr, &event),
        "launch the kernel");
  const EventHandle owner(event);
  check(clWaitForEvents(1, &event), "finish the kernel");
  const auto start = query<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
  const auto end = query<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
  return static_cast<double>(end - start) / 1000;
}

}  // namespace wavegrind::hardware
