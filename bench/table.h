// Tables in Markdown, as docs/speed.md holds them. A row is printed as soon as it is measured.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace wavegrind::bench {

using Row = std::vector<std::string>;

inline void print_row(const Row& cells) { fmt::print("| {} |\n", fmt::join(cells, " | ")); }

inline void print_head(std::string_view title, const Row& cells) {
  fmt::print("\n{}\n\n", title);
  print_row(cells);
  fmt::print("|{}|\n", fmt::join(Row(cells.size(), "---"), "|"));
}

inline std::string code(std::string_view name) { return fmt::format("`{}`", name); }

/// With two or more significant digits.
inline std::string figure(double value) {
  return fmt::format("{:.{}f}", value, value < 2.995 ? 2 : value < 29.95 ? 1 : 0);
}
inline std::string times(double ratio) { return figure(ratio) + 'x'; }
inline std::string milliseconds(double seconds) { return figure(seconds * 1e3) + " ms"; }

}  // namespace wavegrind::bench
