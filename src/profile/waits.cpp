#include "profile/waits.h"

#include <algorithm>
#include <ranges>
#include <span>

namespace wavegrind::profile {
namespace {

using enum Counter;
using Code = std::span<const Instruction>;

// Instructions on either side of a wait that are searched, so that a whole listing takes linear time.
constexpr size_t reach = 2048;

/// The counter of the waits that an instruction's data would end.
Counter stall_for(const Instruction& load) {
  const Counters& counters = load.counters;
  if (counters[scalar_requests] != 0) return scalar_stalls;
  return counters[l1_hits] + counters[l1_misses] + counters[global_atomic_requests] != 0 ? stalls
                                                                                         : lds_stalls;
}

/// Goes back from a wait to the loads of one kind that it waits for.
class Search {
 public:
  Search(const Instruction& wait, Counter kind) : kind_(kind), stalls_(wait.counters[kind]) {}

  /// Code that runs far less often than the wait lies outside its loop, or on a rare path.
  bool is_usual(u64 times) const { return 2 * times > stalls_; }

  std::optional<double> back_through(Code code) {
    std::optional<double> longest;
    for (const Instruction& earlier : std::views::reverse(code)) {
      if (earlier.share.load_cycles > 0 && stall_for(earlier) == kind_ &&
          is_usual(earlier.counters[instructions])) {
        longest = std::max(longest.value_or(0), earlier.share.load_cycles - elapsed_);
      }
      if (is_usual(earlier.counters[kind_])) break;
      elapsed_ += static_cast<double>(earlier.counters[dependent_cycles]) / static_cast<double>(stalls_);
    }
    return longest;
  }

 private:
  Counter kind_;
  u64 stalls_;
  double elapsed_ = 0;
};

std::optional<double> cycles_for(Counter kind, Code before, const Instruction& wait, Code after) {
  if (wait.counters[kind] == 0) return std::nullopt;
  if (const auto cycles = Search(wait, kind).back_through(before)) return cycles;
  // The loop loads ahead, for its next turn.
  Search search(wait, kind);
  const auto in_loop = [&](const Instruction& each) { return search.is_usual(each.counters[instructions]); };
  search.back_through(
      before.last(std::ranges::find_if_not(before.rbegin(), before.rend(), in_loop) - before.rbegin()));
  return search.back_through({after.begin(), std::ranges::find_if_not(after, in_loop)});
}

}  // namespace

std::optional<double> wait_cycles(const Launch& launch, const Instruction& wait) {
  const Code code = launch.instructions;
  const size_t at = &wait - code.data();
  const Code before = code.first(at).last(std::min(at, reach));
  const Code after = code.subspan(at + 1, std::min(code.size() - at - 1, reach));
  std::optional<double> longest;
  for (const Counter kind : {stalls, scalar_stalls, lds_stalls})
    longest = std::max(longest, cycles_for(kind, before, wait, after));
  return longest;
}

}  // namespace wavegrind::profile
