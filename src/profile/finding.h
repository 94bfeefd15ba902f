// What is wrong with a launch and what to do about it, as plain data. docs/findings.md describes the rules.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "profile/time.h"
#include "support/types.h"

namespace wavegrind::profile {

enum class Rule {
  bank_conflict,
  uncoalesced,
  channel_conflict,
  cache_thrash,
  narrow_loads,
  uniform_load,
  scratch,
  spill,
  low_occupancy,
  small_grid,
  divergence,
  atomic_contention,
  untiled,
};
constexpr std::array<std::string_view, 13> rule_names{
    "bank-conflict", "uncoalesced", "channel-conflict", "cache-thrash", "narrow-loads", "uniform-load",
    "scratch",       "spill",       "low-occupancy",    "small-grid",   "divergence",   "atomic-contention",
    "untiled"};

constexpr std::string_view name_of(Rule rule) { return rule_names[static_cast<size_t>(rule)]; }

/// The launch's time now over its time with the flaw mended. All of it is estimated.
struct Gain {
  double likely = 1;
  double low = 1;
  double high = 1;
  Limit next_limit = Limit::launch;  ///< What sets the time afterwards.
};

enum class Method {
  rerun,   ///< The edit was made on a copy, which was compiled and run on the same launch.
  replay,  ///< The example waves' addresses were moved as the edit would move them. Nothing ran.
};

enum class Outputs { not_compared, same, within_tolerance };

/// The evidence for an edit. One that changes the outputs, or does not help, is never offered.
struct Proof {
  Method method = Method::replay;
  double before = 0;
  double after = 0;
  std::string unit;  ///< Of those two, such as `cycles per wave`.
  Outputs outputs = Outputs::not_compared;
  std::string patch;  ///< After a re-run: a unified diff that `git apply` takes.
};

/// Its texts are whole sentences, with names and code between backquotes.
struct Finding {
  Rule rule = Rule::bank_conflict;
  std::string file;               ///< The path of one of Launch::files.
  u32 line = 0;                   ///< 0 if the code has no source line.
  std::vector<u32> instructions;  ///< Indices into Launch::instructions, the costliest first. May be empty.
  std::string subject;            ///< The array or buffer, where one is to blame and its name is known.

  std::string headline;  ///< A sentence, or in lower case what follows the place: `reads ...`.
  std::string message;   ///< The cause.
  std::string fix;
  std::string futile;  ///< What would not help. May be empty.
  Gain gain;
  std::optional<Proof> proof;

  bool hidden = false;   ///< Another limit hides the flaw, so mending it alone gains next to nothing.
  bool guessed = false;  ///< It may go away with the real sizes and data.
  std::vector<std::string> assumed;  ///< The keys of the assumed device figures that it rests on.
};

struct Advice {
  std::vector<Finding> findings;  ///< The costliest first.
  std::vector<std::string> fine;  ///< What was checked and is in order, a phrase each.
  bool idle = false;              ///< The launch did next to no work, so nothing is called fine.
};

}  // namespace wavegrind::profile
