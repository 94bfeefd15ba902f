#include "opencl/kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "opencl/image.h"
#include "opencl/platform.h"
#include "opencl/sampler.h"

namespace wavegrind::opencl {
namespace {

using loader::ArgumentKind;

std::shared_ptr<Executable> executable_of(const Program& program) {
  std::shared_ptr<Executable> executable = program.state().binary.executable;
  require(executable != nullptr, CL_INVALID_PROGRAM_EXECUTABLE);
  return executable;
}

cl_kernel create_kernel(cl_program handle, const char* name) {
  const auto program = get<Program>(handle);
  const auto executable = executable_of(*program);
  require(name != nullptr, CL_INVALID_VALUE);
  const auto code = std::ranges::find(executable->kernels(), name, &loader::Kernel::name);
  require(code != executable->kernels().end(), CL_INVALID_KERNEL_NAME);
  return publish(std::make_shared<Kernel>(program, executable, *code));
}

void create_kernels(cl_program handle, cl_uint capacity, cl_kernel* kernels, cl_uint* count) {
  const auto program = get<Program>(handle);
  const auto executable = executable_of(*program);
  if (kernels != nullptr) {
    require(capacity >= executable->kernels().size(), CL_INVALID_VALUE);
    for (const loader::Kernel& code : executable->kernels()) {
      *kernels++ = publish(std::make_shared<Kernel>(program, executable, code));
    }
  }
  if (count != nullptr) *count = executable->kernels().size();
}

/// The handle that an argument's bytes hold, or null if it has none.
template <class Handle>
Handle handle_in(std::span<const std::byte> bytes, size_t size) {
  require(size == sizeof(void*), CL_INVALID_ARG_SIZE);
  Handle handle = nullptr;
  std::ranges::copy(bytes, reinterpret_cast<std::byte*>(&handle));
  return handle;
}

Argument buffer_argument(const Kernel& kernel, cl_mem handle) {
  if (handle == nullptr) return {api::BufferArgument{}};
  const auto buffer = get<Buffer>(handle);
  require(buffer->context == kernel.context, CL_INVALID_MEM_OBJECT);
  return {api::BufferArgument{buffer->bytes}, buffer};
}

Argument image_argument(const Kernel& kernel, const loader::Argument& declared, cl_mem handle) {
  const auto image = get<Image>(handle);
  require(image->context == kernel.context, CL_INVALID_MEM_OBJECT);
  const cl_mem_flags forbidden = declared.access == "write_only" ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
  require((image->flags & forbidden) == 0, CL_INVALID_ARG_VALUE);
  return {image->argument(), image};
}

Argument make_argument(const Kernel& kernel, const loader::Argument& declared, size_t size,
                       const void* value) {
  const std::span bytes(static_cast<const std::byte*>(value), value != nullptr ? size : 0);
  switch (declared.kind) {
    case ArgumentKind::global_buffer:
    case ArgumentKind::constant_buffer: return buffer_argument(kernel, handle_in<cl_mem>(bytes, size));
    case ArgumentKind::local_buffer:
      require(value == nullptr, CL_INVALID_ARG_VALUE);
      require(size > 0, CL_INVALID_ARG_SIZE);
      // A size that no device has fails at the launch, like any other that is too large.
      return {api::LocalArgument{static_cast<u32>(std::min<size_t>(size, 1 << 30))}};
    default: break;
  }
  require(value != nullptr, CL_INVALID_ARG_VALUE);
  if (declared.kind == ArgumentKind::image)
    return image_argument(kernel, declared, handle_in<cl_mem>(bytes, size));
  if (declared.kind == ArgumentKind::sampler)
    return {get<Sampler>(handle_in<cl_sampler>(bytes, size))->argument()};
  require(size == declared.size, CL_INVALID_ARG_SIZE);
  return {api::ValueArgument{{bytes.begin(), bytes.end()}}};
}

void set_argument(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  const auto kernel = get<Kernel>(handle);
  require(index < kernel->arguments.size(), CL_INVALID_ARG_INDEX);
  kernel->arguments[index] = make_argument(*kernel, kernel->code.arguments[index], size, value);
}

void get_kernel_info(const Reply& reply, cl_kernel handle, cl_kernel_info name) {
  const auto kernel = get<Kernel>(handle);
  const std::optional<Dim3>& required = kernel->code.required_group_size;
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return reply.text(kernel->code.name);
    case CL_KERNEL_NUM_ARGS: return reply.value<cl_uint>(kernel->arguments.size());
    case CL_KERNEL_REFERENCE_COUNT: return reply.value<cl_uint>(kernel->references());
    case CL_KERNEL_CONTEXT: return reply.value<cl_context>(kernel->context.get());
    case CL_KERNEL_PROGRAM: return reply.value<cl_program>(kernel->program.get());
    case CL_KERNEL_ATTRIBUTES:
      return reply.text(required ? fmt::format("reqd_work_group_size({})", fmt::join(*required, ",")) : "");
    default: throw Failure{CL_INVALID_VALUE};
  }
}

void get_work_group_info(const Reply& reply, cl_kernel handle, cl_device_id device,
                         cl_kernel_work_group_info name) {
  const auto kernel = get<Kernel>(handle);
  if (device != nullptr) check_device(device);
  const auto [x, y, z] = kernel->code.required_group_size.value_or(Dim3{});
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return reply.value<size_t>(kernel->max_group_size());
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return reply.value<std::array<size_t, 3>>({x, y, z});
    case CL_KERNEL_LOCAL_MEM_SIZE: return reply.value<cl_ulong>(kernel->local_bytes());
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return reply.value<size_t>(kernel->code.wave_size);
    case CL_KERNEL_PRIVATE_MEM_SIZE: return reply.value<cl_ulong>(kernel->code.resources.scratch_bytes);
    default: throw Failure{CL_INVALID_VALUE};
  }
}

void get_sub_group_info(const Reply& reply, cl_kernel handle, cl_device_id device,
                        cl_kernel_sub_group_info name, size_t input_size, const void* input) {
  const auto kernel = get<Kernel>(handle);
  if (device != nullptr) check_device(device);
  const size_t dimensions = input_size / sizeof(size_t);
  require(input != nullptr && input_size % sizeof(size_t) == 0 && dimensions >= 1 && dimensions <= 3,
          CL_INVALID_VALUE);
  size_t items = 1;
  for (const size_t side : std::span(static_cast<const size_t*>(input), dimensions)) items *= side;
  const size_t lanes = kernel->code.wave_size;
  switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE: return reply.value<size_t>(std::min(items, lanes));
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE: return reply.value<size_t>(divide_up(items, lanes));
    default: throw Failure{CL_INVALID_VALUE};
  }
}

cl_kernel_arg_address_qualifier address_qualifier(const loader::Argument& argument) {
  switch (argument.kind) {
    case ArgumentKind::global_buffer:
    case ArgumentKind::image: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case ArgumentKind::constant_buffer: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case ArgumentKind::local_buffer: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_access_qualifier access_qualifier(const loader::Argument& argument) {
  if (argument.kind != ArgumentKind::image) return CL_KERNEL_ARG_ACCESS_NONE;
  if (argument.access == "write_only") return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  return argument.access == "read_write" ? CL_KERNEL_ARG_ACCESS_READ_WRITE : CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

void get_argument_info(const Reply& reply, cl_kernel handle, cl_uint index, cl_kernel_arg_info name) {
  const auto kernel = get<Kernel>(handle);
  require(index < kernel->arguments.size(), CL_INVALID_ARG_INDEX);
  const loader::Argument& argument = kernel->code.arguments[index];
  const bool asked =
      !kernel->program->source || kernel->executable->options().contains("-cl-kernel-arg-info");
  require(asked && !argument.name.empty(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  switch (name) {
    case CL_KERNEL_ARG_NAME: return reply.text(argument.name);
    case CL_KERNEL_ARG_TYPE_NAME: return reply.text(argument.type);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return reply.value<cl_uint>(address_qualifier(argument));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return reply.value<cl_uint>(access_qualifier(argument));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return reply.value<cl_kernel_arg_type_qualifier>(
          (argument.is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
          (argument.is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
          (argument.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0));
    default: throw Failure{CL_INVALID_VALUE};
  }
}

}  // namespace

Kernel::Kernel(std::shared_ptr<Program> its_program, std::shared_ptr<Executable> its_executable,
               const loader::Kernel& its_code)
    : program(std::move(its_program)),
      context(program->context),
      executable(std::move(its_executable)),
      code(its_code),
      arguments(code.arguments.size()) {
  ++program->kernel_count;
}

Kernel::~Kernel() { --program->kernel_count; }

size_t Kernel::max_group_size() const {
  return std::min(code.max_group_size, gpu().model.chip.max_group_size);
}

u64 Kernel::local_bytes() const {
  u64 bytes = code.resources.lds_bytes;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (const auto* local = arguments[i] ? std::get_if<api::LocalArgument>(&arguments[i]->value) : nullptr) {
      bytes = round_up(bytes, code.arguments[i].pointee_alignment) + local->bytes;
    }
  }
  return bytes;
}

void add_kernel_entries(cl_icd_dispatch& table) {
  table.clCreateKernel = entry<create_kernel>;
  table.clCreateKernelsInProgram = entry<create_kernels>;
  table.clRetainKernel = entry<retain<Kernel>>;
  table.clReleaseKernel = entry<release<Kernel>>;
  table.clSetKernelArg = entry<set_argument>;
  table.clGetKernelInfo = info_entry<get_kernel_info>;
  table.clGetKernelWorkGroupInfo = info_entry<get_work_group_info>;
  table.clGetKernelArgInfo = info_entry<get_argument_info>;
  table.clGetKernelSubGroupInfo = table.clGetKernelSubGroupInfoKHR = info_entry<get_sub_group_info>;
}

}  // namespace wavegrind::opencl
