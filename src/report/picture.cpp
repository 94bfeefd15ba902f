#include "report/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "profile/rates.h"
#include "support/bits.h"
#include "support/numbers.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

using profile::Picture;
using enum profile::Counter;

std::string with_unit(double count, std::string_view unit) {
  const std::string number = amount(count);
  return fmt::format("{} {}{}", number, unit, number == "1" ? "" : "s");
}

std::string shape(const Picture& picture) {
  std::string lanes =
      fmt::format("{} of {} B", counted(std::popcount(picture.active), "lane"), picture.bytes);
  if (std::has_single_bit(picture.active)) return lanes;
  if (!picture.stride) return lanes + ", not evenly spaced";
  if (std::cmp_less(picture.row_lanes, std::popcount(picture.active)))
    lanes += fmt::format(" in rows of {}", picture.row_lanes);
  if (*picture.stride == 0) return lanes + ", all at one address";
  if (*picture.stride == picture.bytes) return lanes + ", side by side (stride one)";
  return fmt::format("{}, {} B apart{}", lanes, grouped(std::abs(*picture.stride)),
                     *picture.stride < 0 ? " and falling" : "");
}

/// Each lane's bank or line, sixteen to a row.
void add_places(Page& page, const Picture& picture, std::string_view kind) {
  constexpr u32 per_row = 16;
  Table table{{{"lanes", Align::left}, {fmt::format("{} of each lane", kind), Align::left}}};
  for (u32 first = 0; first < picture.places.size(); first += per_row) {
    if ((picture.active >> first & low_bits(per_row)) == 0) continue;
    const u32 end = std::min<u32>(first + per_row, picture.places.size());
    std::vector<std::string> cells;
    for (u32 lane = first; lane < end; ++lane)
      cells.push_back((picture.active >> lane & 1) != 0 ? fmt::format("{:2}", picture.places[lane]) : " ·");
    table.add({{lane_list(low_bits(end - first) << first)}, {fmt::to_string(fmt::join(cells, " "))}});
  }
  page.table(table);
  page.gap();
}

void add_worst_bank(Page& page, const Picture& picture) {
  const auto excess = [](const profile::BankGroup& group) { return group.cycles - group.needed; };
  const profile::BankGroup& group = *std::ranges::max_element(picture.groups, {}, excess);
  if (excess(group) == 0) return;
  const auto bank = std::ranges::max_element(group.banks, {}, [](const profile::BankLoad& load) {
    return std::pair(load.words, std::popcount(load.lanes));
  });
  page.paragraph({fmt::format("Lanes {} take turns at bank {}, for {}.", lane_list(bank->lanes),
                              bank - group.banks.begin(), counted(bank->words, "word")),
                  Tone::bad});
}

void add_banks(Page& page, const Picture& picture) {
  const size_t banks = picture.groups.front().banks.size();
  Table table{{{"together", Align::left},
               {fmt::format("words in banks 0-{}", banks - 1), Align::left, 16},
               {"cycles"},
               {"needed"}}};
  for (const profile::BankGroup& group : picture.groups) {
    std::string marks;
    for (size_t bank = 0; bank < banks; ++bank) {
      const u32 words = group.banks[bank].words;
      if (bank != 0 && bank % 8 == 0) marks += ' ';
      marks += words == 0 ? "·" : words > 9 ? "#" : std::to_string(words);
    }
    const Tone tone = group.cycles > group.needed ? Tone::bad : Tone::good;
    table.add(
        {{lane_list(group.lanes)}, {marks, tone}, {grouped(group.cycles), tone}, {grouped(group.needed)}});
  }
  add_places(page, picture, picture.bytes > profile::bank_bytes ? "first bank" : "bank");
  page.table(table);
  add_worst_bank(page, picture);
  if (picture.bytes > profile::bank_bytes) {
    page.paragraph(
        {fmt::format("Each lane takes {} banks in a row.", divide_up(picture.bytes, profile::bank_bytes))});
  }
}

void add_lines(Page& page, const Picture& picture, std::string_view name) {
  constexpr size_t most_rows = 8;
  Table table{{{std::string(name)},
               {"at byte"},
               {"words touched", Align::left},
               {"used"},
               {"lanes", Align::left, 8}}};
  u64 used = 0, moved = 0;
  for (const profile::LineUse& line : picture.lines) {
    used += line.used_bytes;
    moved += line.moved_bytes;
    if (table.rows.size() == most_rows) continue;
    std::string marks;
    for (u32 word = 0; word < line.bytes / profile::bank_bytes; ++word) {
      if (word != 0 && word % 8 == 0) marks += ' ';
      marks += (line.words >> word & 1) != 0 ? "█" : "·";
    }
    table.add({{std::to_string(table.rows.size())},
               {grouped(line.offset)},
               {marks, 2 * line.used_bytes > line.moved_bytes ? Tone::good : Tone::warning},
               {format_bytes(line.used_bytes)},
               {lane_list(line.lanes)}});
  }
  if (picture.lines.size() > most_rows)
    table.add_heading({fmt::format("and {} more", picture.lines.size() - most_rows), Tone::faint});
  add_places(page, picture, name);
  page.table(table);
  page.paragraph({fmt::format("It uses {} of the {} that it {}: {}.", format_bytes(used), format_bytes(moved),
                              picture.direction == profile::Direction::read ? "fetches" : "touches",
                              percent(profile::ratio(used, moved)))});
}

}  // namespace

std::string lane_list(LaneMask lanes) {
  std::vector<std::string> runs;
  for (LaneMask rest = lanes; rest != 0;) {
    const u32 first = std::countr_zero(rest), count = std::countr_one(rest >> first);
    runs.push_back(count == 1 ? std::to_string(first) : fmt::format("{}-{}", first, first + count - 1));
    rest &= ~(low_bits(count) << first);
  }
  const u32 first = std::countr_zero(lanes), last = std::bit_width(lanes) - 1;
  if (runs.size() > 4) {
    LaneMask series = 0;
    const u32 step = std::countr_zero(lanes & (lanes - 1)) - first;
    for (u32 lane = first; lane <= last; lane += step) series |= LaneMask{1} << lane;
    if (series == lanes) return fmt::format("{},{},{}…{}", runs[0], runs[1], runs[2], last);
  }
  return fmt::to_string(fmt::join(runs, ","));
}

std::string whose_wave(const profile::Example& example) {
  return fmt::format("the costliest, wave {} of group {}: ", example.wave, example.group);
}

std::string several_accesses(const profile::Instruction& instruction, const profile::Access& access) {
  const u64 each = profile::requests(access.counters) / std::max<u64>(instruction.counters[instructions], 1);
  return each < 2 ? "" : fmt::format("{} accesses in one instruction, each:", each);
}

void add_request_cost(Page& page, profile::Space space, const profile::Counters& counters,
                      std::string_view line_name) {
  const auto each = [&](u64 count) { return profile::ratio(count, profile::requests(counters)).value_or(0); };
  if (space != profile::Space::local) {
    const bool least = counters[cache_lines] <= counters[cache_lines_needed];
    std::vector<std::string> phrases{fmt::format(
        "{}, {}", with_unit(each(counters[cache_lines]), line_name),
        least ? "the minimum" : "where the data fits in " + amount(each(counters[cache_lines_needed])))};
    if (counters[address_cycles] != 0)
      phrases.push_back(with_unit(each(counters[address_cycles]), "cycle") + " of the address unit");
    return page.phrases(phrases, "Cost");
  }
  const u64 conflicts = counters[lds_conflict_cycles], queueing = counters[lds_address_conflict_cycles];
  const u64 needed = counters[lds_cycles] - std::min(counters[lds_cycles], conflicts + queueing);
  std::string text =
      fmt::format("{}: {} needed for its lanes and width, {}", with_unit(each(counters[lds_cycles]), "cycle"),
                  amount(each(needed)),
                  conflicts == 0 ? "no bank conflict" : amount(each(conflicts)) + " due to bank conflicts");
  if (queueing != 0) text += fmt::format(", {} due to atomics on one address", amount(each(queueing)));
  page.paragraph({text, conflicts + queueing == 0 ? Tone::plain : Tone::bad}, "Cost");
}

std::string bank_rate(const Picture& picture, u32 pieces, u64 cycles) {
  const u64 bytes = u64{picture.bytes} * pieces * std::popcount(picture.active);
  return fmt::format("{} B a cycle, from {} banks of {} B", amount(profile::ratio(bytes, cycles).value_or(0)),
                     picture.groups.front().banks.size(), profile::bank_bytes);
}

void add_picture_shape(Page& page, const Picture& picture, const std::string& whose) {
  page.paragraph({whose + shape(picture)}, "Wave");
}

void add_picture(Page& page, const Picture& picture, const std::string& whose, std::string_view line_name) {
  add_picture_shape(page, picture, whose);
  page.gap();
  if (!picture.groups.empty()) add_banks(page, picture);
  if (!picture.lines.empty()) add_lines(page, picture, line_name);
}

void add_picture_key(Page& page, bool banks, bool lines) {
  page.gap();
  if (banks) {
    page.paragraph(
        {"The lanes of a row are served together, and conflict only with each other. A digit counts the "
         "distinct words that they want of a bank; # is ten or more.",
         Tone::faint});
  }
  if (lines) {
    page.paragraph(
        {"One instruction (a fetch, if it reads) moves 1 to 16 bytes for each lane. A mark is 4 bytes.",
         Tone::faint});
  }
}

}  // namespace wavegrind::report
