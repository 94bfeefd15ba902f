#include "bench/inputs.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <stdexcept>

#include "bench/workloads.h"
#include "toolchain/process.h"

namespace wavegrind::bench {
namespace {

using std::to_string;

const toolchain::TemporaryFolder& folder() {
  static const toolchain::TemporaryFolder one;
  return one;
}

std::string source_file(const std::string& name, std::string_view body) {
  if (std::filesystem::exists(temporary_path(name))) return temporary_path(name);
  return folder().write(name,
                        fmt::format(R"(kernel void k(global uint* out, global const uint* in, uint trips) {{
  const uint i = get_global_id(0), items = get_global_size(0), own = get_local_id(0);
  uint sum = i;
{}  out[i] = sum;
}}
)",
                                    body));
}

Words host_command(const char* kind, const Input& input, const Settings& settings, const std::string& last) {
  return {this_program, "--threads", to_string(settings.host.threads), "--host",
          kind,         input.file,  to_string(input.items),           to_string(input.trips),
          last};
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

api::Recipe Input::recipe() const {
  return {line(items), {zeros(api::uint_type, items), random(api::uint_type, items, 1), value(trips)}};
}

Words Input::command(const std::string& name, const std::string& device, const Settings& settings) const {
  return {wavegrind_program,
          name,
          file,
          "--full",
          "--device=" + device,
          "--threads=" + to_string(settings.host.threads),
          "--global=" + to_string(items),
          fmt::format("--arg=out=uint:{}:zero", items),
          fmt::format("--arg=in=uint:{}:random", items),
          "--arg=trips=" + to_string(trips)};
}

Words Input::under_run(const std::string& device, const Settings& settings, u32 launches) const {
  return Words{wavegrind_program,
               "run",
               "--device",
               device,
               "--threads",
               to_string(settings.host.threads),
               "--"} +
         host_command("opencl", *this, settings, to_string(launches));
}

Words Input::with_library(const std::string& device, const Settings& settings) const {
  return host_command("library", *this, settings, device);
}

std::string stream_file() {
  return source_file("stream.cl",
                     "  for (uint t = 0; t < trips; ++t) sum = sum * 31 + in[(i + 256 * t) % items];\n");
}

std::string gather_file() {
  return source_file("gather.cl",
                     "#pragma unroll 16\n  for (uint t = 0; t < trips; ++t) sum += in[(i + t * items) * "
                     "2654435761u / 16 % items];\n");
}

std::string scratch_file() {
  return source_file("scratch.cl", R"(  uint table[128];
  for (uint t = 0; t < 128; ++t) table[t] = in[i] + t * t;
  for (uint t = 0; t < trips; ++t) sum += table[sum % 128];
)");
}

std::string long_file(u32 lines) {
  constexpr std::array statements{"sum = rotate(sum, {0}u % 31 + 1) ^ (sum + {0});",
                                  "sum += in[(i + {0}) & (items - 1)];",
                                  "sum = sum * {0} + (sum >> 7);",
                                  "if (sum % 8 == 3) out[i] = sum + {0};",
                                  "sum ^= tile[(own * 32 + {0}) % 256];",
                                  "sum = max(sum, {0}u) - popcount(sum);",
                                  "sum += in[(i * 16 + {0}) & (items - 1)];",
                                  "sum = as_uint(sum * {0}.5f);"};
  std::string body =
      "  local uint tile[256];\n  for (uint t = own; t < 256; t += get_local_size(0)) tile[t] = t;\n  "
      "barrier(CLK_LOCAL_MEM_FENCE);\n";
  for (u32 line = 0; line < lines; ++line)
    body += fmt::format("  {}\n", fmt::format(fmt::runtime(statements[line % statements.size()]), line));
  return source_file(fmt::format("long-{}.cl", lines), body);
}

std::string temporary_path(std::string_view name) { return folder().path(name); }

std::string run_command(const Words& command) {
  toolchain::ProcessResult result = toolchain::run_process(command);
  if (result.status != 0)
    throw std::runtime_error(fmt::format("{} failed:\n{}", fmt::join(command, " "), result.output));
  return std::move(result.output);
}

}  // namespace wavegrind::bench
