// A launch as the rules look at it: its accesses gathered by source line and array.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "advice/lane_pattern.h"
#include "advice/source/outline.h"
#include "device/device.h"
#include "profile/profile.h"

namespace wavegrind::advice {

/// One access of one instruction, as indices.
struct Use {
  u32 instruction = 0;
  u32 access = 0;
};

/// What one source line does to one buffer or array, in one direction.
struct Site {
  profile::Space space = profile::Space::global;
  profile::Direction direction = profile::Direction::read;
  std::optional<u32> buffer;
  std::string name;  ///< Empty if the source does not show it.
  profile::Counters counters;
  std::vector<Use> uses;                    ///< The costliest first.
  const profile::Access* access = nullptr;  ///< Of the first use. It has an example.
  LanePattern pattern;                      ///< Of that example.

  /// The name in backquotes, or the kind of memory.
  std::string label() const;
  std::string_view verb() const;
  /// Events for each request, on average.
  double each(profile::Counter counter) const;
};

using Sites = std::vector<const Site*>;

class Evidence {
 public:
  Evidence(const device::Device& on, const profile::Launch& of);

  /// The vector accesses to one space that pass a test, the costliest first.
  Sites sites(profile::Space space, const auto& passes) const {
    Sites chosen;
    for (const Site& site : sites_) {
      if (site.space == space && passes(site)) chosen.push_back(&site);
    }
    return chosen;
  }
  Sites sites(profile::Space space) const {
    return sites(space, [](const Site& /*site*/) { return true; });
  }

  const profile::Access& access(Use use) const {
    return launch.instructions[use.instruction].accesses[use.access];
  }
  /// An instruction without a line of its own gets that of the code before it.
  const std::vector<profile::Frame>& stack(u32 instruction) const;
  const Outline& outline(u32 file) const;

  double per_wave(u64 events) const;
  u32 group_size() const { return volume(launch.grid.local); }
  /// The grid's waves for each SIMD of the chip.
  double waves_per_simd() const;
  bool is_written(u32 buffer) const;
  bool is_guessed(std::string_view option) const;
  /// Those of the device's figures that are assumed.
  std::vector<std::string> assumed(std::initializer_list<std::string_view> keys) const;

  /// A finding with its rule, place and gain.
  profile::Finding finding(profile::Rule rule, u32 instruction, const profile::Gain& gain) const;
  profile::Finding finding(profile::Rule rule, const Site& site, const profile::Gain& gain) const;
  /// For a flaw of the launch as a whole: it stands at the kernel's name.
  profile::Finding finding(profile::Rule rule, const profile::Gain& gain) const;

  const device::Device device;  ///< In the launch's mode.
  const profile::Launch& launch;
  const profile::Counters total;
  /// Of merged launches, this is the time of their mean, which what-ifs change.
  const profile::Time time;

 private:
  std::string name_of(u32 instruction, const profile::Access& access) const;
  void gather_sites();

  std::vector<u32> stacks_;
  mutable std::map<u32, Outline> outlines_;
  std::vector<Site> sites_;
};

profile::Counters sum(const Sites& sites);

/// The sites of each buffer or array, which one edit mends together. Only the costliest few arrays are kept.
std::vector<Sites> by_array(const Sites& sites);

/// `part / whole`, or 0 if `whole` is.
double share(u64 part, u64 whole);

}  // namespace wavegrind::advice
