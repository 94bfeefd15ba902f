// First inputs, made from the repository's examples, tests and manual.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "api/arguments/npy.h"
#include "api/profiler.h"
#include "profile/json.h"
#include "support/files.h"
#include "support/text.h"
#include "target.h"

namespace wavegrind::fuzz {
namespace {

namespace fs = std::filesystem;

std::string text_of(const std::string& path) { return read_file(path, 1 << 24); }

/// The pieces from each `open` to the next `close`.
Texts enclosed(std::string_view text, std::string_view open, std::string_view close) {
  Texts pieces;
  for (size_t at = 0; (at = text.find(open, at)) != std::string_view::npos; at += close.size()) {
    const size_t start = at + open.size();
    at = text.find(close, start);
    if (at == std::string_view::npos) break;
    pieces.emplace_back(text.substr(start, at - start));
  }
  return pieces;
}

void append(Texts& texts, const Texts& more) { texts.insert(texts.end(), more.begin(), more.end()); }

/// The raw string literals of a folder of tests that hold `word`.
Texts raw_literals(const std::string& folder, std::string_view word) {
  Texts found;
  for (const std::string& path : repository_files(folder, ".cpp"))
    append(found, enclosed(text_of(path), "R\"(", ")\""));
  std::erase_if(found, [&](const std::string& text) { return !text.contains(word); });
  return found;
}

/// What pages of the manual set as code, and the short strings of a test.
Texts short_texts(const Texts& pages, const std::string& test) {
  Texts found = string_literals({test});
  for (const std::string& page : pages)
    append(found, enclosed(text_of(SOURCE_DIR "/docs/" + page), "`", "`"));
  return found;
}

/// Builds each small kernel file for the next of the targets, in rotation.
Texts binaries(const Texts& targets, size_t builds_of_each) {
  Texts files;
  for (const char* folder :
       {"examples", "validation/h100/kernels", "tests/images", "tests/matrix", "tests/cli", "tests/views"}) {
    for (const char* ending : {".cl", ".hip", ".s"}) append(files, repository_files(folder, ending));
  }
  Texts found;
  for (size_t turn = 0; turn < files.size() * builds_of_each; ++turn) try {
      found.push_back(api::build_file(files[turn / builds_of_each], targets[turn % targets.size()]).binary);
    } catch (const InputError&) {
      continue;  // Not every file is for every target.
    }
  return found;
}

/// The same code object in a bundle, laid out as in clang's "Clang Offload Bundler".
std::string bundled(const std::string& object, const std::string& id) {
  const std::array<u64, 4> header{1, 56 + id.size(), object.size(), id.size()};
  return "__CLANG_OFFLOAD_BUNDLE__" + std::string(reinterpret_cast<const char*>(&header), sizeof header) +
         id + object;
}

}  // namespace

Texts repository_files(const std::string& place, std::string_view ending) {
  const fs::path root = fs::path(SOURCE_DIR) / place;
  if (fs::is_regular_file(root)) return {root};
  Texts paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (entry.is_regular_file() && entry.path().native().ends_with(ending)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

Texts string_literals(const Texts& places) {
  Texts found;
  for (const std::string& place : places) {
    for (const std::string& path : repository_files(place)) {
      const std::string text = text_of(path);
      for (const std::string_view line : split(text, '\n')) append(found, enclosed(line, "\"", "\""));
    }
  }
  return found;
}

Texts assembly_seeds() {
  Texts seeds = raw_literals("tests/loader", "s_endpgm");
  append(seeds, raw_literals("tests/isa", "v_"));
  for (const std::string& path : repository_files("examples", ".s")) seeds.push_back(text_of(path));
  for (std::string text : string_literals({"tests/loader/assembly_test.cpp", "tests/isa"})) {
    for (size_t at = 0; (at = text.find("\\n")) != std::string::npos;) text.replace(at, 2, "\n");
    if (text.contains(", ")) seeds.push_back(text + "\ns_endpgm\n");
  }
  return seeds;
}

Texts ptx_seeds() {
  Texts seeds = raw_literals("tests/ptx", ".version");
  for (const std::string& binary : binaries({"sm_90"}, 1))
    seeds.push_back(binary.substr(0, binary.find('\0')));
  Texts bodies = raw_literals("tests/ptx", ";");
  append(bodies, string_literals({"tests/ptx/execution_test.cpp", "tests/ptx/input_test.cpp"}));
  const std::string opening = enclosed(text_of(SOURCE_DIR "/tests/ptx/harness.h"), "R\"(", ")\"").at(0);
  for (const std::string& body : bodies) {
    if (!body.contains(';')) continue;
    const bool is_outside = body.contains(".func");
    seeds.push_back(
        fmt::format(".version 8.0\n.target sm_90\n.address_size 64\n{}{}"
                    "ld.global.v4.u32 {{%r1, %r2, %r3, %r4}}, [%base];\n{}\nst.global.u32 [%own], %r0;\n}}\n",
                    is_outside ? body : "", opening, is_outside ? "" : body));
  }
  return seeds;
}

Texts sim_seeds() {
  const std::string example =
      enclosed(text_of(SOURCE_DIR "/docs/oclgrind.md"), ".sim file\n\n", "\nEach").at(0);
  Texts seeds{example, example +
                           "<size=16> 1 2.5 3 4 <size=16 int hex> a b c -d <null> <size=32 uchar noinit ro>\n"
                           "<size=1 fill=7> <size=8 range=1:1:1>"};
  for (const std::string& text : string_literals({"tests/api"})) {
    if (text.contains("<size")) seeds.push_back("k.cl k 64 1 1 64 1 1 " + text);
  }
  seeds.emplace_back(
      "k.cl k 64 1 1 64 1 1 <size=44 range=0:0.1:1 dump> <size=32 short range=7:-1:-8 hex dump>");
  return seeds;
}

Texts argument_seeds() {
  Texts seeds = short_texts({"launches.md", "images.md"}, "tests/api/arguments_test.cpp");
  for (const api::Scalar type : {api::uchar_type, api::uint_type, api::double_type}) {
    const std::string file =
        api::format_npy({type, 16 * type.bytes, {}, {2, 2, 4}}, std::vector<std::byte>(16 * type.bytes));
    for (const char* value : {"@data.npy", "image:2x2:rgba8:@data.npy"})
      seeds.push_back(fmt::format("{}{}{}", value, data_marker, file));
  }
  return seeds;
}

Texts pattern_seeds() { return short_texts({"patterns.md"}, "tests/views/views_test.cpp"); }

Texts profile_seeds() {
  Texts seeds;
  const auto add = [&](const api::Request& request) {
    seeds.push_back(profile::to_json(api::profile_request(request)));
  };
  const api::Limits limits{.budget = 300'000};
  add({.file = SOURCE_DIR "/examples/transpose.cl",
       .launch = {.global = {64, 16}, .local = {32, 8}},
       .limits = limits,
       .prove_fixes = true});
  const api::BuildOptions defines{.defines = {"STRIDE=8", "FACTOR=2"}};
  for (const std::string file : {SOURCE_DIR "/tests/views/kernels.cl", SOURCE_DIR "/tests/cli/kernels.cl"}) {
    const api::Build build = api::build_file(file, "gfx803", defines);
    for (const loader::Kernel& kernel : build.module->kernels) {
      const Texts devices = seeds.size() % 3 == 0 ? Texts{"gtx570", "hd7850"} : Texts{"r9-fury-x"};
      add({.file = file,
           .kernel = kernel.name,
           .devices = devices,
           .build = defines,
           .launch = {.groups = {4}},
           .limits = limits});
    }
  }
  for (const std::string& binary : binaries({"gfx601", "gfx803", "sm_20", "gfx1100"}, 1)) try {
      const api::Build build = api::load_binary(binary);
      seeds.push_back(profile::to_json(run_module(build, device_for(build.module->target))));
    } catch (const InputError&) {
      continue;
    }
  return seeds;
}

Texts device_seeds() {
  Texts seeds;
  for (const std::string& path : repository_files("devices", ".toml")) seeds.push_back(text_of(path));
  constexpr size_t figures_in_a_seed = 6;
  for (const device::Device& device : device::built_in_devices(device::Use::pattern)) {
    for (size_t index = 0; index < device.figures.size(); ++index) {
      if (index % figures_in_a_seed == 0) seeds.push_back(fmt::format("extends = \"{}\"\n", device.name));
      seeds.back() += fmt::format("{} = \"{}\"\n", device.figures[index].key, device.figures[index].value);
    }
  }
  return seeds;
}

Texts code_object_seeds() {
  Texts seeds = binaries(
      {"gfx601", "gfx803", "gfx906", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx803"}, 3);
  seeds.push_back(bundled(api::build_file(SOURCE_DIR "/examples/transpose.cl", "gfx90a").binary,
                          "hipv4-amdgcn-amd-amdhsa--gfx90a"));
  return seeds;
}

}  // namespace wavegrind::fuzz
