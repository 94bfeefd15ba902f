// The result of a sweep, as plain data. docs/tuning.md describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/comparison.h"

namespace wavegrind::profile {

/// What the model says of one variant.
struct Estimate {
  double microseconds = 0;
  double low = 0;
  double high = 0;
  Limit limiter = Limit::launch;
  bool sampled = false;
  u64 instructions = 0;
  u64 cache_lines = 0;
  u32 vgprs = 0;
  u32 lds_bytes = 0;
  double occupancy = 0;  ///< Reached.
  bool operator==(const Estimate&) const = default;
};

/// One variant on a real device.
struct Trial {
  u32 order = 0;            ///< From 1.
  double microseconds = 0;  ///< The median.
  double lower_quartile = 0;
  double upper_quartile = 0;
  OutputVerdict outputs;
};

struct Failure {
  enum class Stage { build, launch, fault, device };
  Stage stage = Stage::build;
  std::string message;
};

/// All that a device needs to run a variant.
struct VariantLaunch {
  std::string kernel;
  std::vector<std::string> defines;
  std::string build_options;
  Grid grid;
  /// Values of `--arg` by position. An empty one is the first variant's.
  std::vector<std::string> arguments;
  std::vector<u32> written;  ///< Positions of the buffers that it wrote.
};

struct Variant {
  u32 index = 0;                     ///< Its place in the whole sweep.
  std::vector<std::string> values;   ///< Of Ranking::parameters.
  std::vector<std::string> options;  ///< Words: what the values decide, and its own guesses.
  VariantLaunch launch;
  std::optional<Estimate> estimate;  ///< Without one it has a failure.
  OutputVerdict outputs;             ///< In simulation.
  std::optional<Trial> trial;
  std::optional<Failure> failure;
  u32 rank = 0;  ///< From 1, and shared by ties. 0 if it is out of the running.

  /// Nothing if its outputs were never compared.
  std::optional<bool> is_correct() const;
  bool may_win() const { return estimate && !failure && is_correct() != false; }
};

/// A file that the variants need.
struct Attachment {
  std::string name;  ///< A source's path within the sources' common folder, or `@PATH` for data.
  u64 digest = 0;
  std::optional<std::string> bytes;  ///< Left out if it is too large.
};

struct Shard {
  u32 number = 1;  ///< From 1.
  u32 count = 1;
};

struct RealDevice {
  std::string name;
  std::string platform;
  std::string driver;
  bool cold_caches = true;
};

/// The profile of a variant that explains the result.
struct Exhibit {
  u32 index = 0;
  Launch launch;
};

struct Ranking {
  /// Whatever decides the results but for the files: shards agree on it.
  std::vector<std::string> definition;
  std::string device;
  std::string device_title;
  bool default_device = false;
  std::string compiler;
  std::vector<std::string> parameters;
  std::vector<std::string> guessed;  ///< Options, a word each.
  double tolerance = 0;
  /// Positions of the only buffers to compare, if the user chose them.
  std::optional<std::vector<u32>> compared;
  Shard shard;
  u32 total = 0;       ///< Variants of all shards, with the unsuitable ones.
  u32 excluded = 0;    ///< Combinations that a constraint rules out.
  u32 unsuitable = 0;  ///< Of this shard: automatic group shapes that the kernel does not take.
  /// The first variant that runs, with which all are compared. It may belong to another shard.
  std::optional<Variant> first;
  bool blank_outputs = false;     ///< It left nothing but zeros in the buffers that are compared.
  std::vector<Variant> variants;  ///< Best first.
  std::vector<Exhibit> exhibits;
  std::optional<RealDevice> measured_on;
  std::vector<Attachment> files;  ///< The kernel's own comes first.
  std::vector<std::string> include_folders;

  /// The time that ranks a variant: the real device's, if there is one.
  std::optional<double> microseconds(const Variant& variant) const;
  const Variant* winner() const;
  /// The variants that the model finds fastest and slowest, of those that may win. Null if none may.
  std::pair<const Variant*, const Variant*> extremes() const;
  const Launch* exhibit(const Variant& variant) const;
};

/// Sorts the variants and gives them their ranks.
void settle_ranks(Ranking& ranking);

/// `TILE=16 local=32x8`
std::string describe_values(const std::vector<std::string>& parameters,
                            const std::vector<std::string>& values);

}  // namespace wavegrind::profile
