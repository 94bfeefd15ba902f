#include "opencl/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "opencl/platform.h"
#include "recording/settings.h"
#include "support/files.h"
#include "support/text.h"

namespace wavegrind::opencl {
namespace {

using Notify = void(CL_CALLBACK*)(cl_program, void*);

cl_program create_with_source(cl_context handle, cl_uint count, const char** strings, const size_t* lengths) {
  const auto context = get<Context>(handle);
  require(count > 0 && strings != nullptr, CL_INVALID_VALUE);
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    require(strings[i] != nullptr, CL_INVALID_VALUE);
    // Programs often count the closing zero, or give the size of a buffer that the text does not fill.
    source.append(strings[i],
                  strnlen(strings[i], lengths != nullptr && lengths[i] != 0 ? lengths[i] : SIZE_MAX));
  }
  return publish(std::make_shared<Program>(context, std::move(source)));
}

cl_program create_with_binary(cl_context handle, cl_uint count, const cl_device_id* devices,
                              const size_t* lengths, const unsigned char** binaries, cl_int* statuses) {
  const auto context = get<Context>(handle);
  require(count > 0 && lengths != nullptr && binaries != nullptr, CL_INVALID_VALUE);
  check_device_list(count, devices);
  Binary binary;
  cl_int outcome = CL_SUCCESS;
  for (cl_uint i = 0; i < count; ++i) {
    const cl_int status = error_of([&] {
      require(lengths[i] > 0 && binaries[i] != nullptr, CL_INVALID_VALUE);
      binary = parse_binary({reinterpret_cast<const char*>(binaries[i]), lengths[i]});
    });
    if (statuses != nullptr) statuses[i] = status;
    if (status != CL_SUCCESS) outcome = status;
  }
  require(outcome == CL_SUCCESS, outcome);
  return publish(std::make_shared<Program>(context, std::nullopt, std::move(binary)));
}

cl_program create_with_built_in_kernels(cl_context context, cl_uint count, const cl_device_id* devices,
                                        const char*) {
  get<Context>(context);
  check_device_list(count, devices);
  throw Failure{CL_INVALID_VALUE};  // There are none.
}

/// Many programs never print the build log.
std::string_view first_error(std::string_view log) {
  const std::vector<std::string_view> lines = split(log, '\n');
  const auto found =
      std::ranges::find_if(lines, [](std::string_view line) { return line.contains("error"); });
  return found != lines.end() ? *found : lines.front();
}

/// What building, compiling and linking have in common.
struct Job {
  Job(cl_uint count, const cl_device_id* devices, const char* text, Notify its_notify, void* its_data)
      : notify(its_notify), user_data(its_data) {
    require(notify != nullptr || user_data == nullptr, CL_INVALID_VALUE);
    check_device_list(count, devices);
    given = text != nullptr ? text : "";
    options = recording::settings().build_options(given);
  }

  cl_int run(Program& program, const std::function<Binary(const Binary&)>& make, cl_int failed,
             cl_int bad_options) const {
    const cl_int outcome = program.rebuild(given, make, failed, bad_options);
    if (notify != nullptr) notify(&program, user_data);
    return outcome;
  }

  Binary executable(api::Build build) const {
    return {CL_PROGRAM_BINARY_TYPE_EXECUTABLE, nullptr,
            std::make_shared<Executable>(std::move(build), options.build_options)};
  }

  const std::string& target = gpu().model.target;
  std::string given;
  api::BuildOptions options;
  Notify notify;
  void* user_data;
};

void build_program(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                   Notify notify, void* user_data) {
  const auto program = get<Program>(handle);
  const Job job(count, devices, options, notify, user_data);
  const auto make = [&](const Binary& present) {
    if (program->source) {
      return job.executable(api::build_source({source_name, *program->source}, job.target, job.options));
    }
    if (present.object) return job.executable(api::link({present.object.get(), 1}, job.target, job.options));
    if (!present.executable) throw InputError("the program has no binary");
    return job.executable(present.executable->build());
  };
  const cl_int outcome = job.run(*program, make, CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS);
  require(outcome == CL_SUCCESS, outcome);
}

void compile_program(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                     cl_uint header_count, const cl_program* header_programs, const char** header_names,
                     Notify notify, void* user_data) {
  const auto program = get<Program>(handle);
  const Job job(count, devices, options, notify, user_data);
  require(
      (header_count == 0) == (header_programs == nullptr) && (header_count == 0) == (header_names == nullptr),
      CL_INVALID_VALUE);
  require(program->source.has_value(), CL_INVALID_OPERATION);
  std::vector<api::Source> headers;
  for (cl_uint i = 0; i < header_count; ++i) {
    const auto header = get<Program>(header_programs[i]);
    require(header_names[i] != nullptr && header->source, CL_INVALID_VALUE);
    headers.push_back({header_names[i], *header->source});
  }
  // The parts of a linked program need names of their own.
  const api::Source source{fmt::format("program-{:06x}.cl", digest(*program->source) >> 40),
                           *program->source};
  const auto make = [&](const Binary&) {
    return Binary{CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, std::make_shared<const api::Object>(api::compile(
                                                              source, headers, job.target, job.options))};
  };
  const cl_int outcome = job.run(*program, make, CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS);
  require(outcome == CL_SUCCESS, outcome);
}

std::vector<api::Object> objects_of(std::span<const cl_program> inputs) {
  std::vector<api::Object> objects;
  for (const cl_program input : inputs) {
    const auto object = get<Program>(input)->state().binary.object;
    require(object != nullptr, CL_INVALID_OPERATION);
    objects.push_back(*object);
  }
  return objects;
}

// No `entry` fits it: after a failed link it returns both an error and the program, for its log.
cl_program link_program(cl_context handle, cl_uint count, const cl_device_id* devices, const char* options,
                        cl_uint input_count, const cl_program* inputs, Notify notify, void* user_data,
                        cl_int* error) {
  cl_program result = nullptr;
  const cl_int code = error_of([&] {
    const auto program = std::make_shared<Program>(get<Context>(handle), std::nullopt);
    const Job job(count, devices, options, notify, user_data);
    require(input_count > 0 && inputs != nullptr, CL_INVALID_VALUE);
    const std::vector<api::Object> objects = objects_of({inputs, input_count});
    const bool is_library = job.given.contains("-create-library");
    require(is_library || !job.given.contains("-enable-link-options"), CL_INVALID_LINKER_OPTIONS);
    const auto make = [&](const Binary&) {
      if (!is_library) return job.executable(api::link(objects, job.target, job.options));
      return Binary{CL_PROGRAM_BINARY_TYPE_LIBRARY,
                    std::make_shared<const api::Object>(api::link_library(objects, job.target, job.options))};
    };
    result = publish(program);
    const cl_int outcome = job.run(*program, make, CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS);
    if (outcome == CL_INVALID_LINKER_OPTIONS) release<Program>(std::exchange(result, nullptr));
    require(outcome == CL_SUCCESS, outcome);
  });
  if (error != nullptr) *error = code;
  return result;
}

std::vector<std::string_view> kernel_names(const Program::State& state) {
  require(state.binary.executable != nullptr, CL_INVALID_PROGRAM_EXECUTABLE);
  std::vector<std::string_view> names;
  for (const loader::Kernel& kernel : state.binary.executable->kernels()) names.emplace_back(kernel.name);
  return names;
}

// No Reply fits CL_PROGRAM_BINARIES, whose destination already holds the pointer to write through.
void get_program_info(cl_program handle, cl_program_info name, size_t capacity, void* destination,
                      size_t* size) {
  const auto program = get<Program>(handle);
  const Program::State state = program->state();
  const Reply reply(capacity, destination, size);
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return reply.value<cl_uint>(program->references());
    case CL_PROGRAM_CONTEXT: return reply.value<cl_context>(program->context.get());
    case CL_PROGRAM_NUM_DEVICES: return reply.value<cl_uint>(1);
    case CL_PROGRAM_DEVICES: return reply.value<cl_device_id>(&gpu());
    case CL_PROGRAM_SOURCE: return reply.text(program->source.value_or(""));
    case CL_PROGRAM_NUM_KERNELS: return reply.value<size_t>(kernel_names(state).size());
    case CL_PROGRAM_KERNEL_NAMES: return reply.text(fmt::to_string(fmt::join(kernel_names(state), ";")));
    case CL_PROGRAM_BINARY_SIZES: return reply.value<size_t>(state.binary.bytes().size());
    case CL_PROGRAM_BINARIES: {
      char* target =
          destination != nullptr && capacity >= sizeof(char*) ? *static_cast<char**>(destination) : nullptr;
      if (target != nullptr) state.binary.bytes().copy(target, std::string::npos);
      return reply.value<char*>(target);
    }
    default: throw Failure{CL_INVALID_VALUE};
  }
}

void get_build_info(const Reply& reply, cl_program handle, cl_device_id device, cl_program_build_info name) {
  const Program::State state = get<Program>(handle)->state();
  check_device(device);
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return reply.value<cl_build_status>(state.status);
    case CL_PROGRAM_BUILD_OPTIONS: return reply.text(state.options);
    case CL_PROGRAM_BUILD_LOG: return reply.text(state.log);
    case CL_PROGRAM_BINARY_TYPE: return reply.value<cl_program_binary_type>(state.binary.type);
    default: throw Failure{CL_INVALID_VALUE};
  }
}

}  // namespace

Program::State Program::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

cl_int Program::rebuild(const std::string& options, const std::function<Binary(const Binary&)>& make,
                        cl_int failed, cl_int bad_options) {
  std::unique_lock lock(mutex_);
  require(kernel_count == 0 && state_.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION);
  state_.status = CL_BUILD_IN_PROGRESS;
  State next{.status = CL_BUILD_ERROR, .options = options, .binary = source ? Binary{} : state_.binary};
  lock.unlock();
  cl_int outcome = CL_SUCCESS;
  try {
    next.binary = make(next.binary);
    next.log = next.binary.object ? next.binary.object->log : next.binary.executable->build().log;
    next.status = CL_BUILD_SUCCESS;
  } catch (const std::exception& error) {
    next.log = error.what();
    tell_user(fmt::format("a build failed: {}", first_error(next.log)));
    outcome = dynamic_cast<const toolchain::OptionError*>(&error) != nullptr ? bad_options : failed;
  }
  lock.lock();
  state_ = std::move(next);
  return outcome;
}

void add_program_entries(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = entry<create_with_source>;
  table.clCreateProgramWithBinary = entry<create_with_binary>;
  table.clCreateProgramWithBuiltInKernels = entry<create_with_built_in_kernels>;
  table.clRetainProgram = entry<retain<Program>>;
  table.clReleaseProgram = entry<release<Program>>;
  table.clBuildProgram = entry<build_program>;
  table.clCompileProgram = entry<compile_program>;
  table.clLinkProgram = link_program;
  table.clGetProgramInfo = entry<get_program_info>;
  table.clGetProgramBuildInfo = info_entry<get_build_info>;
}

}  // namespace wavegrind::opencl
