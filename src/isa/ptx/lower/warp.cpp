// Special registers, barriers and what lanes ask of each other: sections 9.7.9, 9.7.13 and 10 of the PTX ISA
// manual. Lanes that are to meet are active together, so a member mask only chooses among the active ones.
#include <fmt/format.h>

#include <algorithm>

#include "engine/worker.h"
#include "isa/ptx/lower/lowering.h"
#include "isa/ptx/lower/primitives.h"
#include "support/bits.h"

namespace wavegrind::isa::ptx {
namespace {

using engine::Wave;
using engine::Worker;
using Origin = Register::Origin;

SetBits active_lanes(Wave& wave, const ExchangeOperands& operands) {
  return SetBits(*wave.words(operands.mask));
}

Ref lane_id(Lowering& lowering) { return lowering.preset(Origin::lane_id); }

Ref dispatch_word(Lowering& lowering, u32 word) {
  return {lowering.preset(Origin::dispatch, dispatch_words).index, word};
}

void take_from_lanes(Wave& wave, Worker& /*worker*/, const ExchangeOperands& operands) {
  const auto [values, sources, unused, unused2] = operands.sources;
  for (const u32 lane : active_lanes(wave, operands))
    wave.words(operands.result)[lane] = wave.lane(values, wave.lane(sources, lane) % warp_size);
}

enum ShuffleMode : u32 { up, down, butterfly, indexed };

template <ShuffleMode Mode>
WAVEGRIND_INLINE engine::Flagged<u32> source_lane(u32 lane, u32 operand, u32 bounds) {
  const u32 distance = operand & 31, segment = bounds >> 8 & 31;
  const i32 limit = (lane & segment) | (bounds & 31 & ~segment);
  const i32 source = Mode == up          ? lane - distance
                     : Mode == down      ? lane + distance
                     : Mode == butterfly ? lane ^ distance
                                         : (lane & segment) | (distance & ~segment);
  const bool valid = Mode == up ? source >= limit : source <= limit;
  return engine::Flagged<u32>{valid ? source : lane, valid};
}

template <ShuffleMode Mode>
constexpr const Primitive* shuffling = &common<source_lane<Mode>, Algebra::other, false, 6>;

void lower_shuffle(Lowering& lowering, Statement& statement) {
  const u32 mode = statement.require_one_of({"up", "down", "bfly", "idx"});
  if (statement.take_type().bits != 32) unsupported_type();
  const auto source = [&](size_t index) { return lowering.read(statement.term(index), word_type); };
  if (statement.take("sync")) source(4);
  const Primitive& primitive =
      *std::array{shuffling<up>, shuffling<down>, shuffling<butterfly>, shuffling<indexed>}[mode];
  const auto [lane, valid] = lowering.apply_flagged(primitive, {lane_id(lowering), source(2), source(3)});
  const std::vector<Term>& targets = statement.operand(0).terms;
  lowering.write(targets[0], lowering.exchange(take_from_lanes, {source(1), lane}, 1), word_type);
  if (targets.size() > 1) lowering.write(targets[1], valid, predicate_type);
  lowering.cost(device::CostClass::convert);
}

Ref ballot(Lowering& lowering, Ref predicate) {
  return lowering.add(Step::Kind::ballot, {predicate}, 1).result;
}

void lower_vote(Lowering& lowering, Statement& statement) {
  enum Mode { all, any, alike, bits };
  const u32 mode = statement.require_one_of({"all", "any", "uni", "ballot"});
  if (statement.take_type().bits != (mode == bits ? 32 : 1)) unsupported_type();
  const Ref members =
      statement.take("sync") ? lowering.read(statement.term(2), word_type) : lowering.constant(~0U);
  const Ref predicate = lowering.read(statement.term(1), predicate_type);
  const auto lanes_with = [&](bool value) {
    return lowering.apply(basic::bit_and,
                          {ballot(lowering, value ? predicate : lowering.invert(predicate)), members});
  };
  const auto none_with = [&](bool value) {
    return lowering.apply(basic::equal, {lanes_with(value), lowering.constant(0)});
  };
  const Ref result = mode == bits  ? lanes_with(true)
                     : mode == all ? none_with(false)
                     : mode == any ? lowering.invert(none_with(true))
                                   : lowering.apply(basic::either, {none_with(true), none_with(false)});
  lowering.write(statement.term(0), result, mode == bits ? word_type : predicate_type);
}

void lower_active_mask(Lowering& lowering, Statement& statement) {
  statement.take("b32");
  lowering.write(statement.term(0), ballot(lowering, lowering.truth(true)), word_type);
}

void find_equal_lanes(Wave& wave, Worker& /*worker*/, const ExchangeOperands& operands) {
  const auto [low, high, members, unused] = operands.sources;
  for (const u32 lane : active_lanes(wave, operands)) {
    u32 equal = 0;
    for (const u32 other : active_lanes(wave, operands))
      equal |= u32{wave.lane(low, other) == wave.lane(low, lane) &&
                   wave.lane(high, other) == wave.lane(high, lane)}
               << other;
    wave.words(operands.result)[lane] = equal & wave.lane(members, lane);
  }
}

void lower_match(Lowering& lowering, Statement& statement) {
  const bool wants_all = statement.require_one_of({"any", "all"}) == 1;
  statement.take("sync");
  const Type type = statement.take_type();
  if (type.bits != 32 && type.bits != 64) unsupported_type();
  const Ref value = lowering.read(statement.term(1), type),
            members = lowering.read(statement.term(2), word_type);
  Ref equal =
      lowering.exchange(find_equal_lanes, {value, type.bits == 64 ? value.high() : value, members}, 1);
  const std::vector<Term>& targets = statement.operand(0).terms;
  if (!wants_all) return lowering.write(statement.term(0), equal, word_type);
  const Ref present = lowering.apply(basic::bit_and, {ballot(lowering, lowering.truth(true)), members});
  const Ref same = lowering.apply(basic::equal, {equal, present});
  equal = lowering.apply(basic::select, {lowering.constant(0), present, same});
  lowering.write(targets[0], equal, word_type);
  if (targets.size() > 1) lowering.write(targets[1], same, predicate_type);
}

template <class T, T (*Function)(T, T)>
void reduce_lanes(Wave& wave, Worker& /*worker*/, const ExchangeOperands& operands) {
  const auto [values, members, unused, unused2] = operands.sources;
  u32 last_team = 0;
  T total = 0;
  for (const u32 lane : active_lanes(wave, operands)) {
    const u32 team = (wave.lane(members, lane) & *wave.words(operands.mask)) | 1U << lane;
    if (std::exchange(last_team, team) != team) {
      total = wave.lane(values, lane);
      for (const u32 other : SetBits(team & ~(1U << lane))) total = Function(total, wave.lane(values, other));
    }
    wave.words(operands.result)[lane] = total;
  }
}

template <class T>
constexpr LaneExchange reductions[] = {reduce_lanes<u32, lanes::add>,    reduce_lanes<T, lanes::minimum>,
                                       reduce_lanes<T, lanes::maximum>,  reduce_lanes<u32, lanes::bit_and>,
                                       reduce_lanes<u32, lanes::bit_or>, reduce_lanes<u32, lanes::bit_xor>};

void lower_reduce(Lowering& lowering, Statement& statement) {
  const u32 operation = statement.require_one_of({"add", "min", "max", "and", "or", "xor"});
  statement.take("sync");
  const Type type = statement.take_type();
  if (type.bits != 32 || type.is_float()) unsupported_type();
  const Ref total = lowering.exchange(
      (type.is_signed() ? reductions<i32> : reductions<u32>)[operation],
      { lowering.read(statement.term(1), type), lowering.read(statement.term(2), word_type) }, 1);
  lowering.write(statement.term(0), total, type);
  lowering.cost(device::CostClass::convert);
}

void check_whole_group(Wave& wave, Worker& /*worker*/, const ExchangeOperands& operands) {
  const u32* size = wave.words(operands.sources[1]);
  for (const u32 lane : active_lanes(wave, operands)) {
    if (wave.lane(operands.sources[0], lane) < size[0] * size[1] * size[2])
      throw engine::Trap{"unknown-instruction",
                         "a barrier for only some of a block's threads is not supported"};
  }
}

void add_votes(Wave& wave, Worker& /*worker*/, const ExchangeOperands& operands) {
  for (const u32 lane : active_lanes(wave, operands))
    wave.group->votes += wave.lane(operands.sources[0], lane) >> lane & 1;
}

/// The group's count never goes back, so each wave remembers where it stood.
void count_votes(Wave& wave, Worker& /*worker*/, const ExchangeOperands& operands) {
  const u32 count = wave.group->votes - std::exchange(*wave.words(operands.sources[0]), wave.group->votes);
  for (const u32 lane : active_lanes(wave, operands)) wave.words(operands.result)[lane] = count;
}

void lower_barrier(Lowering& lowering, Statement& statement) {
  lowering.cost(Category::other);
  statement.take("cta");
  statement.take("aligned");
  const bool within_warp = statement.take("warp"), reduces = statement.require_one_of({"sync", "red"}) == 1;
  const size_t number = reduces ? 1 : 0;
  lowering.read(statement.term(number), word_type);
  if (within_warp) return;
  if (statement.operands.size() == (reduces ? 4 : 2)) {
    const Ref threads = lowering.read(statement.term(number + 1), word_type);
    lowering.exchange(check_whole_group, {threads, dispatch_word(lowering, group_size_word)}, 0);
  }
  if (!reduces) return void(lowering.add(Step::Kind::barrier, {}));
  enum Operation { count, all, any };
  const u32 operation = statement.require_one_of({"popc", "and", "or"});
  if (statement.take_type().bits != (operation == count ? 32 : 1)) unsupported_type();
  const Ref predicate = lowering.read(statement.term(statement.operands.size() == 4 ? 3 : 2), predicate_type);
  lowering.exchange(add_votes, {ballot(lowering, operation == all ? lowering.invert(predicate) : predicate)},
                    0);
  lowering.add(Step::Kind::barrier, {});
  Ref result = lowering.exchange(count_votes, {lowering.preset(Origin::state, 1, 0)}, 1);
  lowering.add(Step::Kind::barrier, {});
  if (operation != count)
    result =
        lowering.apply(operation == all ? basic::equal : basic::not_equal, {result, lowering.constant(0)});
  lowering.write(statement.term(0), result, operation == count ? word_type : predicate_type);
}

/// Time is not simulated. A clock that moves whenever it is read lets a delay loop end.
void tick(Wave& wave, Worker& /*worker*/, const ExchangeOperands& operands) {
  const u32 now = *wave.words(operands.sources[0]) += 1000;
  for (const u32 lane : active_lanes(wave, operands)) wave.words(operands.result)[lane] = now;
}

std::optional<Ref> read_index(Lowering& lowering, std::string_view name, u32 axis) {
  if (name == "%tid") return lowering.preset(Origin::local_id, 1, axis);
  if (name == "%ctaid" || name == "%clusterid") return Ref{lowering.preset(Origin::group_id, 3).index, axis};
  if (name == "%ntid") return dispatch_word(lowering, group_size_word + axis);
  if (name == "%nctaid" || name == "%nclusterid") return dispatch_word(lowering, group_count_word + axis);
  return std::nullopt;
}

}  // namespace

Ref read_special_register(Lowering& lowering, std::string_view name) {
  const size_t axis = std::string_view("xyz").find(name.back());
  if (name.size() > 2 && name[name.size() - 2] == '.' && axis != std::string_view::npos)
    if (const auto index = read_index(lowering, name.substr(0, name.size() - 2), axis)) return *index;
  if (name == "%laneid") return lane_id(lowering);
  if (name == "%warpid") return lowering.preset(Origin::wave_index);
  if (name == "%total_smem_size") return dispatch_word(lowering, shared_bytes_word);
  if (name == "%dynamic_smem_size") return dispatch_word(lowering, dynamic_shared_bytes_word);
  if (name == "%cluster_ctarank") return lowering.constant(0);
  if (name == "%clock" || name == "%clock64" || name == "%globaltimer")
    return lowering.exchange(tick, {lowering.preset(Origin::state, 1, 1)}, 1);
  // The driver's own registers. Our OpenCL library reads the launch's offset and dimensions from 3 on.
  for (u32 word = global_offset_word; word <= dimensions_word; ++word)
    if (name == fmt::format("%envreg{}", word - global_offset_word + 3)) return dispatch_word(lowering, word);
  constexpr std::pair<std::string_view, u32> masks[] = {{"%lanemask_eq", 1},
                                                        {"%lanemask_ge", ~0U},
                                                        {"%lanemask_gt", ~1U},
                                                        {"%lanemask_lt", ~0U},
                                                        {"%lanemask_le", ~1U}};
  const auto* mask = std::ranges::find(masks, name, &std::pair<std::string_view, u32>::first);
  if (mask == std::end(masks))
    throw Unsupported{fmt::format("{} is not supported, or not defined in this file", name)};
  const Ref upward = lowering.apply(basic::shift_left, {lowering.constant(mask->second), lane_id(lowering)});
  return mask - masks < 3 ? upward : lowering.apply(basic::bit_xor, {upward, lowering.constant(~0U)});
}

void add_warp_rules(Rules& rules) {
  rules["shfl"] = lower_shuffle;
  rules["vote"] = lower_vote;
  rules["activemask"] = lower_active_mask;
  rules["match"] = lower_match;
  rules["redux"] = lower_reduce;
  rules["bar"] = rules["barrier"] = lower_barrier;
}

}  // namespace wavegrind::isa::ptx
