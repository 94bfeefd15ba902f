#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <thread>

#include "api/arguments/npy.h"
#include "api/what_if.h"
#include "library/result.h"
#include "report/terminal.h"
#include "support/error.h"
#include "toolchain/process.h"

namespace wavegrind {
namespace {

std::vector<u32> to_sizes(std::string_view option, std::vector<u64> sizes) {
  while (sizes.size() > 1 && sizes.back() == 0) sizes.pop_back();
  try {
    return api::parse_sizes(option, fmt::to_string(fmt::join(sizes, ",")));
  } catch (const InputError& error) {
    throw Error(error.what());
  }
}

void check_one_kernel(std::span<const api::Target> targets) {
  if (targets.size() == 1) return;
  std::vector<std::string> names;
  for (const api::Target& target : targets) names.push_back(target.kernel->name);
  throw Error(fmt::format("choose a kernel with kernel(): {}", fmt::join(names, ", ")));
}

}  // namespace

struct Launch::State {
  api::Request request;
  /// The caller's buffers go the way of `--arg NAME=@FILE`, and so get its checks. Copies share the files.
  std::map<std::string, std::shared_ptr<const std::string>, std::less<>> files;
  std::vector<std::string> what_ifs;
};

Fault::Fault(const std::string& rule, const std::string& message)
    : Error(message), rule_(std::make_shared<std::string>(rule)) {}

Launch::Launch(std::string_view file) : state_(std::make_unique<State>()) {
  state_->request.file = file;
  state_->request.limits.full = true;
}

Launch::Launch(const Launch& other) : state_(std::make_unique<State>(*other.state_)) {}

Launch& Launch::operator=(const Launch& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

Launch::~Launch() = default;

Launch& Launch::kernel(std::string_view name) {
  state_->request.kernel = name;
  return *this;
}

Launch& Launch::device(std::string_view name) {
  state_->request.devices = {std::string(name)};
  return *this;
}

Launch& Launch::global(u64 x, u64 y, u64 z) {
  state_->request.launch.global = to_sizes("global()", {x, y, z});
  state_->request.launch.groups.clear();
  return *this;
}

Launch& Launch::grid(u64 x, u64 y, u64 z) {
  state_->request.launch.groups = to_sizes("grid()", {x, y, z});
  state_->request.launch.global.clear();
  return *this;
}

Launch& Launch::local(u64 x, u64 y, u64 z) {
  state_->request.launch.local = to_sizes("local()", {x, y, z});
  return *this;
}

Launch& Launch::arg(std::string_view name, std::string_view value) {
  std::vector<api::Setting>& arguments = state_->request.launch.arguments;
  std::erase_if(arguments, [&](const api::Setting& setting) { return setting.name == name; });
  state_->files.erase(arguments.emplace_back(std::string(name), std::string(value)).name);
  return *this;
}

// The point tells a kernel without argument types that the number is a float.
Launch& Launch::real_arg(std::string_view name, double number) {
  return arg(name, fmt::format("{:#}", number));
}

Launch& Launch::buffer_arg(std::string_view name, const void* data, size_t bytes, char kind,
                           size_t scalar_bytes) {
  if (bytes == 0) return arg(name, "null");
  const api::Scalar type{static_cast<api::Scalar::Kind>(kind), static_cast<u32>(scalar_bytes)};
  const api::BufferRecipe recipe{.type = type.name().empty() ? api::uchar_type : type, .bytes = bytes};
  arg(name, "").state_->files[std::string(name)] =
      std::make_shared<std::string>(api::format_npy(recipe, {static_cast<const std::byte*>(data), bytes}));
  return *this;
}

Launch& Launch::define(std::string_view name, std::string_view value) {
  std::vector<std::string>& defines = state_->request.build.defines;
  const std::string start = fmt::format("{}=", name);
  std::erase_if(defines, [&](const std::string& define) { return define.starts_with(start); });
  defines.push_back(start + std::string(value));
  return *this;
}

Launch& Launch::include(std::string_view folder) {
  state_->request.build.include_directories.emplace_back(folder);
  return *this;
}

Launch& Launch::build_options(std::string_view text) {
  state_->request.build.build_options.append(text) += ' ';
  return *this;
}

Launch& Launch::compiler(std::string_view clang) {
  state_->request.build.compiler = clang;
  return *this;
}

Launch& Launch::device_libs(std::string_view folder) {
  state_->request.build.device_libraries = folder;
  return *this;
}

Launch& Launch::set(std::string_view key, std::string_view value) {
  state_->what_ifs.push_back(fmt::format("{}={}", key, value));
  return *this;
}

Launch& Launch::threads(unsigned count) {
  state_->request.host.threads = std::min(count, std::thread::hardware_concurrency());
  return *this;
}

Launch& Launch::allow_sampling() {
  state_->request.limits.full = false;
  return *this;
}

Result Launch::run() const try {
  api::Request request = state_->request;
  for (const std::string& text : state_->what_ifs) request.overrides.push_back(api::parse_override(text));
  const toolchain::TemporaryFolder folder;
  for (size_t i = 0; api::Setting& argument : request.launch.arguments) {
    if (const auto file = state_->files.find(argument.name); file != state_->files.end())
      argument.value = '@' + folder.write(fmt::format("{}.npy", i++), *file->second);
  }
  const auto result = std::make_shared<Result::State>();
  const auto keep = [&](const api::Target& target, api::Run& run) {
    result->target = target;
    result->data = std::move(run.data);
    result->printed = std::move(run.printed);
  };
  result->profile = api::profile_request(request, {.on_built = check_one_kernel, .on_run = keep});
  // A launch that faulted has no counts, so a test that asks for none of something would pass.
  if (const auto& fault = result->launch().fault)
    throw Fault(fault->rule, report::render_fault(result->launch(), {}));
  return Result(result);
} catch (const InputError& error) {
  throw Error(error.what());
}

std::string_view v1::version() { return WAVEGRIND_VERSION; }

}  // namespace wavegrind
