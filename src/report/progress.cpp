#include "report/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "profile/rates.h"
#include "report/page.h"
#include "report/wording.h"

namespace wavegrind::report {
namespace {

std::string duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::string render_progress(std::string_view label, u64 done, u64 total, double seconds, const Style& style,
                            std::string_view noun) {
  constexpr int cells = 20;
  constexpr int longest_label = 20;
  const double share = std::min(profile::ratio(done, total).value_or(0), 1.0);
  std::string bar;
  for (int i = 0; i < cells; ++i) bar += i + 1 <= share * cells ? "█" : "░";
  const std::string time =
      share > 0 ? duration(seconds * (1 - share) / share) + " left" : duration(seconds) + " so far";
  const std::string line = fmt::format("{} {} {} of {} · {}", shortened(label, longest_label), bar,
                                       grouped(done), counted(total, noun), time);
  // A line that reached the last column would wrap, and the next one could not replace it.
  return std::string(erase_progress) + shortened(line, style.columns - 1);
}

}  // namespace wavegrind::report
