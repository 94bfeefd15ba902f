#include "report/line_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "profile/access_cost.h"
#include "profile/rates.h"
#include "profile/totals.h"
#include "report/analysis.h"
#include "report/picture.h"
#include "report/wording.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

using profile::Space;
using enum profile::Counter;

/// An unrolled loop repeats one access many times.
struct Drawing {
  const profile::Instruction* instruction = nullptr;
  const profile::Access* access = nullptr;
  u32 copies = 1;

  u64 cost() const { return (access->counters[lds_cycles] + access->counters[cache_lines]) * copies; }
};

std::string_view opcode(const profile::Instruction& instruction) {
  std::string_view text = instruction.text;
  if (text.starts_with('@')) text = trim(text.substr(std::min(text.find(' '), text.size())));
  return text.substr(0, text.find_first_of(" \t"));
}

std::vector<Drawing> gather(std::span<const profile::Instruction* const> code) {
  // Only recent ones are compared, so that a huge line takes linear time.
  constexpr size_t compared = 64;
  std::vector<Drawing> drawings;
  for (const profile::Instruction* instruction : code) {
    for (const profile::Access& access : instruction->accesses) {
      if (!access.example) continue;
      const auto recent = std::span(drawings).last(std::min(drawings.size(), compared));
      const auto alike = std::ranges::find_if(recent, [&](const Drawing& other) {
        return opcode(*other.instruction) == opcode(*instruction) &&
               profile::look_alike(*other.access, access);
      });
      if (alike == recent.end()) {
        drawings.push_back({instruction, &access});
      } else {
        ++alike->copies;
      }
    }
  }
  return drawings;
}

void add_caches(Page& page, const profile::Instruction& instruction, const profile::Counters& counters) {
  std::vector<std::string> caches;
  if (const auto rate = profile::l1_hit_rate(counters))
    caches.push_back("L1 hits " + estimated(percent(rate)));
  if (const auto rate = profile::l2_hit_rate(counters))
    caches.push_back("L2 hits " + estimated(percent(rate)));
  if (instruction.share.load_cycles > 0)
    caches.push_back(estimated(amount(instruction.share.load_cycles)) + " cycles until the data arrives");
  page.phrases(caches, "Caches");
}

void add_rate(Page& page, const profile::Launch& launch, const Drawing& drawing,
              const profile::Picture& picture) {
  u64 cycles = 0;
  for (const profile::BankGroup& group : picture.groups) cycles += group.cycles;
  std::vector<std::string> phrases{bank_rate(picture, 1, cycles)};
  if (!several_accesses(*drawing.instruction, *drawing.access).empty()) {
    const auto cost = profile::access_cost(Space::local, drawing.access->counters, launch.device_facts);
    const auto each = [&](u64 sum) {
      return amount(profile::ratio(sum, drawing.instruction->counters[instructions]).value_or(0));
    };
    phrases.push_back(
        fmt::format("{} cycles for the whole instruction, {} needed", each(cost.spent), each(cost.needed)));
  }
  page.phrases(phrases, "Rate");
}

void add_drawing(Page& page, const profile::Launch& launch, const Drawing& drawing) {
  const profile::Instruction& instruction = *drawing.instruction;
  const profile::Access& access = *drawing.access;
  const profile::Counters& counters = access.counters;
  page.gap();
  std::vector<std::string> title{
      fmt::format("{} at {:x}{}", opcode(instruction), instruction.address,
                  drawing.copies > 1 ? fmt::format(", and {} more alike", drawing.copies - 1) : ""),
      access_name(launch, access.space, access.direction, access.buffer)};
  if (const std::string parts = several_accesses(instruction, access); !parts.empty()) title.push_back(parts);
  page.phrases(title, {}, Tone::strong);
  add_request_cost(page, access.space, counters);
  const profile::Picture picture = profile::picture_of(access, launch.device_facts);
  if (access.space != Space::local) add_caches(page, instruction, counters);
  if (!picture.groups.empty()) add_rate(page, launch, drawing, picture);
  add_picture(page, picture, whose_wave(*access.example));
}

void add_drawings(Page& page, const profile::Launch& launch, std::vector<Drawing> drawings) {
  constexpr size_t most_drawings = 12;
  const size_t count = drawings.size();
  if (count > most_drawings) {
    std::ranges::stable_sort(drawings, std::greater{}, [](const Drawing& each) { return each.cost(); });
    drawings.resize(most_drawings);
  }
  for (const Drawing& drawing : drawings) add_drawing(page, launch, drawing);
  page.gap();
  if (count > most_drawings)
    page.paragraph({fmt::format("{} cheaper accesses are not drawn.", count - most_drawings), Tone::faint});
  const size_t local =
      std::ranges::count(drawings, Space::local, [](const Drawing& each) { return each.access->space; });
  add_picture_key(page, local != 0, local != drawings.size());
}

}  // namespace

void add_line_details(Page& page, const profile::Launch& launch, u32 line) {
  std::vector<const profile::Instruction*> code;
  profile::Counters total;
  u32 live = 0;
  for (const profile::Instruction& instruction : launch.instructions) {
    if (std::ranges::count(launch.stacks[instruction.stack], line, &profile::Frame::line) == 0) continue;
    code.push_back(&instruction);
    total += instruction.counters;
    live = std::max(live, instruction.live_registers);
  }
  page.gap();
  if (live != 0) {
    page.paragraph({fmt::format("up to {} live here, of {}", live, counted(launch.resources.vgprs, "VGPR"))},
                   "Registers");
  }
  add_lost_lanes(page, total);
  if (total[stalls] != 0) {
    page.paragraph({fmt::format("{} a wave for vector memory, with {} in flight at each",
                                per_wave(total[stalls], launch), loads_at_a_wait(total))},
                   "Waits");
  }
  if (total[scalar_requests] != 0) {
    page.paragraph({per_wave(total[scalar_requests], launch) +
                    " a wave: one address for all lanes, through the scalar cache"},
                   "Scalar");
  }
  add_drawings(page, launch, gather(code));
}

}  // namespace wavegrind::report
