// wavegrind as a library, for assertions on a kernel's counters. It needs C++17; library.md is its manual.
//
//     const auto result = wavegrind::Launch("scale.cl").device("mi300x").global(65536).local(256).run();
//     assert(result.total()["lds_conflict_cycles"] == 0);
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(default)

namespace wavegrind {
// The classes hide their members, so that they can gain functions without breaking built programs.
inline namespace v1 {

/// Bad input, such as a compiler error, or a question that has no answer, such as an unknown counter.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The kernel faulted. `what()` gives the source line and the cause.
class Fault : public Error {
 public:
  Fault(const std::string& rule, const std::string& message);
  /// Such as `out-of-bounds`.
  const std::string& rule() const { return *rule_; }

 private:
  std::shared_ptr<const std::string> rule_;  // Copying an exception must not throw.
};

/// The counters of a launch, or of one source line.
class Counters {
 public:
  /// By its name in the JSON, such as `lds_conflict_cycles`.
  std::uint64_t operator[](std::string_view name) const;

  /// From 0 to 1. With nothing to divide by they are NaN, which meets no bound.
  double lane_utilization() const;
  double l1_hit_rate() const;
  double l2_hit_rate() const;

 private:
  friend class Result;
  struct State;
  explicit Counters(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

struct Finding {
  std::string rule;  ///< Such as `bank-conflict`.
  std::string file;
  unsigned line = 0;  ///< 0 if the code has no source line.
  std::string message;
  std::string fix;
  double gain = 1;      ///< The estimated time now over the time with the flaw mended.
  bool hidden = false;  ///< Another limit hides the flaw.
};

/// One launch that ran to its end. Copies are cheap.
class Result {
 public:
  Counters total() const;
  /// A line of the kernel's own file, or of the file whose path ends in `file`. One without code is an Error.
  Counters line(unsigned number, std::string_view file = {}) const;

  /// The costliest first: all of them, or those of one rule.
  std::vector<Finding> findings(std::string_view rule = {}) const;

  double microseconds() const;  ///< Estimated, from cold caches.
  double occupancy() const;     ///< The share of the wave slots that the kernel's resources allow.
  unsigned vgprs() const;
  unsigned sgprs() const;
  unsigned lds_bytes() const;      ///< For each work-group.
  unsigned scratch_bytes() const;  ///< For each work-item.
  bool sampled() const;

  /// A buffer as the kernel left it. A sampled launch has none.
  template <class T>
  std::vector<T> buffer(std::string_view argument) const {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::string_view bytes = buffer_bytes(argument, sizeof(T));
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }
  std::string printed() const;  ///< By the kernel's printf.

  /// What `wavegrind profile` prints, and what its `--json` and `--html` save.
  std::string report() const;
  std::string json() const;
  std::string html() const;

 private:
  friend class Launch;
  struct State;
  explicit Result(std::shared_ptr<const State> state);
  std::string_view buffer_bytes(std::string_view argument, std::size_t element_bytes) const;
  std::shared_ptr<const State> state_;
};

/// One kernel on one device. Each setter is the option of `wavegrind profile` with that name, and whatever is
/// left out is guessed.
class Launch {
 public:
  /// Any file that `wavegrind profile` takes.
  explicit Launch(std::string_view file);
  Launch(const Launch& other);
  Launch& operator=(const Launch& other);
  ~Launch();

  Launch& kernel(std::string_view name);
  Launch& device(std::string_view name);
  /// A size of 0 leaves the dimension out.
  Launch& global(std::uint64_t x, std::uint64_t y = 0, std::uint64_t z = 0);
  Launch& grid(std::uint64_t x, std::uint64_t y = 0, std::uint64_t z = 0);
  Launch& local(std::uint64_t x, std::uint64_t y = 0, std::uint64_t z = 0);

  /// Any value of `--arg`, such as `float:4096:random`. A later value for a name replaces the earlier.
  Launch& arg(std::string_view name, std::string_view value);
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  Launch& arg(std::string_view name, T number) {
    if constexpr (std::is_floating_point_v<T>) {
      return real_arg(name, static_cast<double>(number));
    } else {
      return arg(name, std::to_string(number));
    }
  }
  /// A buffer with a copy of these elements.
  template <class T>
  Launch& arg(std::string_view name, const std::vector<T>& elements) {
    static_assert(std::is_trivially_copyable_v<T>);
    const char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
    return buffer_arg(name, elements.data(), elements.size() * sizeof(T), kind,
                      std::is_arithmetic_v<T> ? sizeof(T) : 0);
  }

  Launch& define(std::string_view name, std::string_view value = "1");
  Launch& include(std::string_view folder);
  Launch& build_options(std::string_view text);
  Launch& compiler(std::string_view clang);
  Launch& device_libs(std::string_view folder);
  Launch& set(std::string_view key, std::string_view value);
  Launch& threads(unsigned count);
  /// Lets a long launch be sampled, as the command does. Without it, every work-group runs.
  Launch& allow_sampling();

  /// Throws Fault or Error. Any number of threads may call it at once.
  Result run() const;

 private:
  struct State;
  Launch& real_arg(std::string_view name, double number);
  Launch& buffer_arg(std::string_view name, const void* data, std::size_t bytes, char kind,
                     std::size_t scalar_bytes);
  std::unique_ptr<State> state_;
};

/// Such as `0.1.0`.
std::string_view version();

}  // namespace v1
}  // namespace wavegrind

#pragma GCC visibility pop
