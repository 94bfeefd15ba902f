#include "recording/journal.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <mutex>

#include "profile/merge.h"
#include "profile/totals.h"
#include "recording/entry_file.h"
#include "recording/settings.h"
#include "support/error.h"
#include "support/text.h"

namespace wavegrind::recording {
namespace {

constexpr std::string_view entry_extension = ".launch";
/// An instruction takes about 600 bytes. Past this many, the writer starts afresh and the reader merges.
constexpr size_t max_held_instructions = 100'000;
constexpr size_t least_entry_cost = 100;  // In instructions. It bounds the number of mappings.

class Writer {
 public:
  void add(const KernelKey& key, profile::Launch launch) {
    guarded([&] {
      Kernel& kernel = kernels_[key];
      const size_t index = profile::add_launch(kernel.profile, std::move(launch));
      const profile::Launch& sum = kernel.profile.launches[index];
      if (index < kernel.files.size()) return kernel.files[index].update(sum);
      kernel.files.emplace_back(next_path()).write(sum);
      held_instructions_ += std::max(sum.instructions.size(), least_entry_cost);
      if (held_instructions_ > max_held_instructions) close_all();
    });
  }

  void finish() {
    guarded([&] { close_all(); });
  }

 private:
  struct Kernel {
    profile::Profile profile;
    std::vector<EntryFile> files;  ///< For each of its launches.
  };

  void guarded(const auto& action) {
    const std::scoped_lock lock(mutex_);
    try {
      if (!broken_) action();
    } catch (const InputError& error) {
      broken_ = true;
      fmt::print(stderr, "wavegrind: further launches are not recorded: {}\n", printable(error.what()));
    }
  }

  /// Names sort by the time of the first launch.
  static std::string next_path() {
    return fmt::format("{}/{:020}-{}{}", settings().journal,
                       std::chrono::steady_clock::now().time_since_epoch().count(), getpid(),
                       entry_extension);
  }

  void close_all() {
    for (auto& [key, kernel] : kernels_) {
      for (size_t i = 0; i < kernel.files.size(); ++i) {
        if (kernel.files[i].is_stale()) kernel.files[i].write(kernel.profile.launches[i]);
      }
    }
    kernels_.clear();
    held_instructions_ = 0;
  }

  std::mutex mutex_;
  std::map<KernelKey, Kernel> kernels_;
  size_t held_instructions_ = 0;
  bool broken_ = false;
};

// Never destroyed: other threads may launch while the process exits.
Writer* current_writer = nullptr;

Writer& writer() {
  static std::once_flag started;
  std::call_once(started, [] {
    current_writer = new Writer;
    // A forked child must not add to its parent's files.
    pthread_atfork(nullptr, nullptr, [] { current_writer = new Writer; });
    std::atexit([] { current_writer->finish(); });
  });
  return *current_writer;
}

}  // namespace

void record(const KernelKey& kernel, profile::Launch launch) {
  if (!settings().journal.empty()) writer().add(kernel, std::move(launch));
}

profile::Profile read_journal(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(folder, error)) {
    if (file.path().extension() == entry_extension) paths.push_back(file.path());
  }
  if (error) throw InputError(fmt::format("cannot read {}: {}", folder, error.message()));
  std::ranges::sort(paths);
  profile::Profile profile;
  for (const std::string& path : paths) profile::add_launch(profile, read_entry(path));
  std::ranges::stable_sort(profile.launches, std::greater{}, profile::total_microseconds);
  return profile;
}

}  // namespace wavegrind::recording
