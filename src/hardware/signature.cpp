#include "hardware/signature.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/arguments/scalar.h"
#include "hardware/run.h"
#include "hardware/session.h"
#include "support/error.h"

namespace wavegrind::hardware {
namespace {

using loader::ArgumentKind;

ArgumentKind kind_of(cl_kernel_arg_address_qualifier space, std::string_view type) {
  if (!type.ends_with('*') && type.starts_with("image") && type.ends_with("_t")) return ArgumentKind::image;
  if (type == "sampler_t") return ArgumentKind::sampler;
  switch (space) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: return ArgumentKind::global_buffer;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: return ArgumentKind::constant_buffer;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: return ArgumentKind::local_buffer;
    default: return ArgumentKind::value;
  }
}

loader::Argument describe_argument(cl_kernel kernel, cl_uint index) {
  loader::Argument argument;
  argument.name = query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  argument.type = query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  argument.kind = kind_of(query<cl_uint>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                          argument.type);
  const auto qualifiers = query<cl_bitfield>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  argument.is_const = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
  argument.is_restrict = (qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT) != 0;
  argument.is_volatile = (qualifiers & CL_KERNEL_ARG_TYPE_VOLATILE) != 0;
  const std::optional<api::VectorType> known = api::parse_type(argument.type);
  argument.size = argument.kind != ArgumentKind::value ? sizeof(cl_mem) : known ? known->bytes() : 0;
  return argument;
}

std::vector<std::string> number_types() {
  std::vector<std::string> types;
  for (const char* scalar :
       {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"}) {
    for (const char* lanes : {"", "2", "3", "4", "8", "16"}) types.push_back(std::string(scalar) + lanes);
  }
  return types;
}

/// OpenCL gives a typedef's or a struct's name and no more, so a kernel added to the source asks the
/// compiler. For each argument it writes the type's size, and its place from 1 among `numbers`.
std::string probe_source(std::span<loader::Argument* const> arguments, std::span<const std::string> numbers) {
  std::string text = "\n\nkernel void wavegrind_types(global uint* wavegrind_out) {\n";
  for (const loader::Argument* argument : arguments) {
    const std::string type = argument->type.substr(0, argument->type.find('*'));
    text += fmt::format("*wavegrind_out++ = sizeof({});\n*wavegrind_out++ = 0", type);
    for (size_t place = 0; place < numbers.size(); ++place) {
      if (numbers[place] == "double") text += "\n#ifdef cl_khr_fp64\n";
      text += fmt::format(" + {} * __builtin_types_compatible_p({}, {})", place + 1, type, numbers[place]);
    }
    text += "\n#endif\n;\n";
  }
  return text + "}\n";
}

void resolve_types(const Program& program, std::vector<loader::Argument>& arguments) {
  std::vector<loader::Argument*> unknown;
  for (loader::Argument& argument : arguments) {
    if (argument.kind == ArgumentKind::image || argument.kind == ArgumentKind::sampler) continue;
    if (!api::parse_type(argument.type) && argument.type != "void*") unknown.push_back(&argument);
  }
  if (unknown.empty() || program.source().empty()) return;

  const std::vector<std::string> numbers = number_types();
  std::vector<std::array<u32, 2>> answers(unknown.size());
  try {
    const std::string source = program.source() + probe_source(unknown, numbers);
    run(Program::from_source(program.device(), source, program.options()), "wavegrind_types",
        {.arguments = {api::BufferArgument{std::as_writable_bytes(std::span(answers))}}});
  } catch (const InputError&) {
    // A pointer to a struct that is only declared has no size to ask for. The names then stay as they are.
    return;
  }
  for (size_t index = 0; index < unknown.size(); ++index) {
    loader::Argument& argument = *unknown[index];
    const auto [size, place] = answers[index];
    const bool by_value = argument.kind == ArgumentKind::value;
    if (by_value) argument.size = size;
    if (place != 0) argument.type = numbers.at(place - 1) + (by_value ? "" : "*");
  }
}

}  // namespace

loader::Kernel describe_kernel(const Program& program, const std::string& name) {
  const KernelHandle handle = open_kernel(program.handle(), name);
  const auto group_query = [&]<class T>(T, cl_kernel_work_group_info what) {
    return query<T>(clGetKernelWorkGroupInfo, handle.get(), program.device().session().device, what);
  };
  loader::Kernel kernel{.name = name, .symbol = name};
  kernel.max_group_size = group_query(size_t{}, CL_KERNEL_WORK_GROUP_SIZE);
  kernel.resources.lds_bytes = group_query(cl_ulong{}, CL_KERNEL_LOCAL_MEM_SIZE);
  kernel.resources.scratch_bytes = group_query(cl_ulong{}, CL_KERNEL_PRIVATE_MEM_SIZE);
  if (const auto [x, y, z] = group_query(std::array<size_t, 3>{}, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
      x != 0) {
    kernel.required_group_size = Dim3{static_cast<u32>(x), static_cast<u32>(y), static_cast<u32>(z)};
  }

  const auto count = query<cl_uint>(clGetKernelInfo, handle.get(), CL_KERNEL_NUM_ARGS);
  size_t name_bytes = 0;
  kernel.declares_arguments = count == 0 || clGetKernelArgInfo(handle.get(), 0, CL_KERNEL_ARG_NAME, 0,
                                                               nullptr, &name_bytes) == CL_SUCCESS;
  if (!kernel.declares_arguments) return kernel;
  for (cl_uint index = 0; index < count; ++index)
    kernel.arguments.push_back(describe_argument(handle.get(), index));
  resolve_types(program, kernel.arguments);
  return kernel;
}

}  // namespace wavegrind::hardware
