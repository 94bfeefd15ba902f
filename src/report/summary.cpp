// The labelled lines that sum up a launch.
#include <fmt/format.h>

#include <algorithm>

#include "profile/rates.h"
#include "report/occupancy.h"
#include "report/sections.h"
#include "support/text.h"

namespace wavegrind::report {
namespace {

using enum profile::Counter;

std::string with_spills(u32 registers, std::string_view kind, u32 spilled) {
  return counted(registers, kind) + (spilled == 0 ? "" : fmt::format(" ({} spilled)", spilled));
}

bool is_nvidia(const profile::Launch& launch) { return launch.device_facts.vendor == "nvidia"; }

void add_resources(Page& page, const profile::Launch& launch) {
  const profile::Resources& resources = launch.resources;
  std::vector<std::string> phrases{
      with_spills(resources.vgprs, is_nvidia(launch) ? "register" : "VGPR", resources.spilled_vgprs)};
  if (!is_nvidia(launch)) phrases.push_back(with_spills(resources.sgprs, "SGPR", resources.spilled_sgprs));
  phrases.push_back(resources.lds_bytes == 0 ? "no local memory"
                                             : format_bytes(resources.lds_bytes) + " local");
  phrases.push_back(resources.scratch_bytes == 0
                        ? "no scratch"
                        : format_bytes(resources.scratch_bytes) + " scratch per item");
  page.phrases(phrases, "Resources", resources.scratch_bytes == 0 ? Tone::plain : Tone::warning);
}

u64 all_requests(const profile::ChannelLoad& load) {
  return std::ranges::fold_left(load.requests, u64{0}, std::plus{});
}

/// A handful of requests cannot be.
bool can_be_even(const profile::ChannelLoad& load) { return all_requests(load) > load.requests.size(); }

double times_even(const profile::ChannelLoad& load, u64 busiest) {
  return profile::ratio(busiest, all_requests(load)).value_or(0) * static_cast<double>(load.requests.size());
}

/// The loads between two waits may cover all channels though each of them, in all waves, goes to one.
void add_lockstep(Page& page, const Subject& subject) {
  constexpr double worth_telling = 1.5;
  const profile::ChannelLoad& load = subject.launch.channels;
  const double in_step = times_even(load, subject.total[busiest_channel_requests]);
  if (!can_be_even(load) || in_step < worth_telling * times_even(load, load.busiest)) return;
  page.paragraph(
      {fmt::format("~{}x if waves kept in step at every instruction, which the time does not assume",
                   amount(in_step))},
      " ");
}

std::string vendor_value(const profile::VendorCounter& counter) {
  switch (counter.unit) {
    case profile::VendorCounter::Unit::percent: return amount(counter.value) + "%";
    case profile::VendorCounter::Unit::kibibytes: return amount(counter.value) + " KiB";
    default: return amount(counter.value);
  }
}

}  // namespace

void add_static_facts(Page& page, const profile::Launch& launch) {
  page.gap();
  add_resources(page, launch);
  add_occupancy(page, launch);
}

void add_instruction_mix(Page& page, const Subject& subject) {
  constexpr std::array<std::pair<profile::Counter, std::string_view>, 6> classes{
      {{valu_instructions, "VALU"},
       {salu_instructions, "SALU"},
       {smem_instructions, "SMEM"},
       {vmem_instructions, "VMEM"},
       {lds_instructions, "LDS"},
       {branch_instructions, "branch"}}};
  std::vector<std::string> parts;
  for (const auto& [counter, name] : classes) {
    const u64 count = subject.total[counter];
    if (count != 0) parts.push_back(fmt::format("{} {}", per_wave(count, subject.launch), name));
  }
  std::vector<std::string> phrases{per_wave(subject.total[instructions], subject.launch) + " instructions"};
  if (!parts.empty()) phrases.back() += fmt::format(", with {}", fmt::join(parts, ", "));
  if (const auto lanes = profile::lane_utilization(subject.total))
    phrases.push_back(percent(lanes) + " of lanes active");
  page.phrases(phrases, "Per wave");
}

void add_channels(Page& page, const profile::ChannelLoad& load) {
  if (!can_be_even(load)) return;
  const size_t channels = load.requests.size();
  page.phrases(
      {{fmt::format("{} of {} used", channels - std::ranges::count(load.requests, 0), channels),
        fmt::format("the busiest has ~{}x an even share at one time", amount(times_even(load, load.busiest))),
        fmt::format("~{}x with waves staggered", amount(times_even(load, std::ranges::max(load.requests))))}},
      "Channels");
}

void add_memory_traffic(Page& page, const Subject& subject) {
  const profile::Counters& total = subject.total;
  std::vector<std::string> rates;
  for (const auto& [name, rate] : {std::pair{"L1", profile::l1_hit_rate(total)},
                                   {"array cache", profile::array_cache_hit_rate(total)},
                                   {"L2", profile::l2_hit_rate(total)},
                                   {"last level", profile::last_level_hit_rate(total)},
                                   {"scalar cache", profile::scalar_cache_hit_rate(total)}}) {
    if (rate) rates.push_back(fmt::format("{} {}", name, estimated(percent(rate))));
  }
  page.phrases(rates, "Hit rates");
  page.phrases({{estimated(format_bytes(total[dram_read_bytes])) + " read",
                 estimated(format_bytes(total[dram_write_bytes])) + " written"}},
               "DRAM");
  add_channels(page, subject.launch.channels);
  add_lockstep(page, subject);
}

void add_vendor_counters(Page& page, const Subject& subject) {
  if (is_nvidia(subject.launch)) return;  // They are AMD's.
  std::vector<std::string> phrases;
  for (const auto& counter : profile::vendor_counters(subject.launch, subject.total)) {
    const std::string value = vendor_value(counter);
    phrases.push_back(fmt::format("{} {}", counter.name, counter.estimated ? estimated(value) : value));
  }
  page.gap();
  page.phrases(phrases, "rocprof");
}

}  // namespace wavegrind::report
