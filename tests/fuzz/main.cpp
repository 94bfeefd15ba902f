// wavegrind_fuzz TARGET SECONDS [libFuzzer's options and inputs]
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <set>

#include "mutators.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"
#include "target.h"

namespace wavegrind::fuzz {
namespace {

namespace fs = std::filesystem;

const Target* target = nullptr;
std::clock_t end_of_run = 0;
Texts vocabulary;

Texts words_in(const Texts& places) {
  std::set<std::string> found;
  for (const std::string& literal : string_literals(places)) {
    for (const std::string_view word : words(literal, " ,.;:[]{}()'`\\")) found.emplace(word);
  }
  return {found.begin(), found.end()};
}

/// Works in a folder of the target's own, which keeps its corpus and its findings.
Texts prepare(const Texts& arguments) {
  const auto found = std::ranges::find(targets(), arguments.size() > 2 ? arguments[1] : "", &Target::name);
  if (arguments.back() == "--list") {
    for (const Target& each : targets()) fmt::print("{}\n", each.name);
    std::exit(0);
  }
  if (found == targets().end()) {
    fmt::print(stderr,
               "usage: wavegrind_fuzz TARGET SECONDS [OPTION or INPUT]..., or wavegrind_fuzz --list\n");
    std::exit(2);
  }
  target = &*found;
  vocabulary = words_in(target->word_sources);
  const fs::path folder = fs::path(BUILD_DIR) / "fuzz" / target->name;
  Texts options{arguments[0],
                fmt::format("-max_len={}", target->max_bytes),
                "-len_control=0",
                "-timeout=25",
                "-rss_limit_mb=4096",
                "-malloc_limit_mb=2100",
                "-print_final_stats=1",
                "-print_funcs=0",
                fmt::format("-artifact_prefix={}/", folder.string())};
  for (const std::string& word : std::span(arguments).subspan(3))
    options.push_back(word.starts_with('-') ? word : fs::absolute(word).string());
  if (std::ranges::all_of(std::span(options).subspan(1), [](auto& word) { return word.starts_with('-'); }))
    options.emplace_back("corpus");

  fs::create_directories(folder / "corpus");
  fs::current_path(folder);
  setenv("WAVEGRIND_CACHE_DIR", (folder.parent_path() / "cache").c_str(), 1);
  for (const std::string& seed : fs::is_empty("corpus") ? target->seeds() : Texts{}) {
    if (seed.size() <= target->max_bytes) write_file(fmt::format("corpus/seed-{:x}", digest(seed)), seed);
  }
  end_of_run = std::clock() + std::stol(arguments[2]) * CLOCKS_PER_SEC;
  return options;
}

}  // namespace

extern "C" {

size_t LLVMFuzzerMutate(u8* data, size_t size, size_t max_size);

// LLVM's headers poison memory that its libraries, built without the sanitizer, then use.
[[gnu::visibility("default")]] const char* __asan_default_options() {
  return "allow_user_poisoning=0:quarantine_size_mb=32:malloc_context_size=2";
}
[[gnu::visibility("default")]] const char* __ubsan_default_options() { return "print_stacktrace=1"; }

int LLVMFuzzerInitialize(int* count, char*** arguments) {
  static Texts options = prepare({*arguments, *arguments + *count});
  static std::vector<char*> pointers(options.size() + 1);
  std::ranges::transform(options, pointers.begin(), [](std::string& word) { return word.data(); });
  *count = static_cast<int>(options.size());
  *arguments = pointers.data();
  return 0;
}

size_t LLVMFuzzerCustomMutator(u8* data, size_t size, size_t max_size, unsigned seed) {
  Random random(seed);
  if (random() % 5 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string input(data, data + size);
  if (target->format == Format::text) {
    mutate_text(input, vocabulary, random);
  } else {
    mutate_code_object(input, random);
  }
  return input.copy(reinterpret_cast<char*>(data), max_size);
}

int LLVMFuzzerTestOneInput(const u8* data, size_t size) try {
  // libFuzzer's own limit counts wall time, which says little on a busy machine. This asks it to stop.
  if (end_of_run != 0 && std::clock() > end_of_run) {
    end_of_run = 0;
    std::raise(SIGUSR1);
  }
  target->feed({reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const InputError&) {
  return 0;
}
}

}  // namespace wavegrind::fuzz
