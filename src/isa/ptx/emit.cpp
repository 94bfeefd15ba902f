#include "isa/ptx/emit.h"

#include <algorithm>
#include <numeric>

#include "engine/addresses.h"
#include "engine/lanes/bits.h"
#include "isa/ptx/image_handles.h"
#include "isa/ptx/passes/allocation.h"
#include "isa/ptx/reconvergence.h"

namespace wavegrind::isa::ptx {
namespace {

using engine::Label;
using engine::scalar_op;
using engine::Value;
using Origin = Register::Origin;
namespace built_in = engine::built_in;
namespace lanes = engine::lanes;

engine::FloatModes modes_for(engine::Rounding rounding, bool flush) {
  return {{rounding, flush, flush}, {rounding, false, false}};
}

/// Switching costs two operations, so a wave stays in the mode that most of its steps want.
bool mostly_flushes(const Routine& routine) {
  i64 balance = 0;
  for (const Block& block : routine.blocks)
    for (const Step& step : block.steps)
      if (step.precision.flush) balance += *step.precision.flush ? 1 : -1;
  return balance > 0;
}

WAVEGRIND_INLINE u64 where_true(u32 mask, u32 truth) { return u64{mask & truth}; }

WAVEGRIND_INLINE u64 where_false(u32 mask, u32 truth) { return u64{mask & ~truth}; }

class Emitter {
 public:
  Emitter(const Routine& routine, const Schedule& schedule, Simd simd)
      : routine_(routine),
        schedule_(schedule),
        lives_(find_lives(routine, schedule)),
        uniformity_(find_uniformity(routine, schedule, lives_)),
        flushes_(mostly_flushes(routine)),
        builder_(warp_size, simd, modes_for({}, flushes_)),
        values_(allocate_registers(routine, schedule, lives_, uniformity_, builder_)) {}

  engine::Program run() && {
    emit_prologue();
    for (size_t i = 0; i <= routine_.blocks.size(); ++i) labels_.push_back(builder_.new_label());
    for (u32 index = 0; index < routine_.blocks.size(); ++index) emit_block(index);
    builder_.place(labels_.back());
    builder_.end_wave();
    return std::move(builder_).finish();
  }

 private:
  Value value_of(Ref ref) const { return ref ? values_[ref.index].word(ref.word) : Value{}; }
  bool varies(Ref ref) const { return ref && uniformity_.varies[ref.index]; }

  Value load_region(engine::FixedRegion region, u32 words) {
    const Value result = builder_.scalar_registers(words);
    builder_.scalar_load(
        {.bytes = 4 * words, .base = builder_.constant(engine::region_address(region)), .result = result});
    return result;
  }

  Value zeroed_scalars(u32 words) {
    const Value value = builder_.scalar_registers(words);
    builder_.copy(value, builder_.constant(0));
    return value;
  }

  Value preset(const Register& description) {
    switch (description.origin) {
      case Origin::constant: return builder_.constant(description.value);
      case Origin::arguments: return load_region(engine::argument_region, description.words);
      case Origin::dispatch: return load_region(engine::dispatch_region, description.words);
      case Origin::group_id: return built_in::group_id;
      case Origin::wave_index: return built_in::wave_index;
      case Origin::state: return zeroed_scalars(1);
      case Origin::lane_id: {
        std::array<u32, warp_size> numbers;
        std::iota(numbers.begin(), numbers.end(), 0);
        return builder_.constant_vector(numbers);
      }
      default: {
        const Value ids = builder_.vector_registers(1);
        builder_.local_id(ids, description.value);
        return ids;
      }
    }
  }

  void emit_prologue() {
    for (u32 index = 0; index < values_.size(); ++index)
      if (routine_.registers[index].is_preset() && lives_[index].reads > 0)
        values_[index] = preset(routine_.registers[index]);
    if (std::ranges::count(uniformity_.diverts, true) == 0) return;
    waiting_ = zeroed_scalars(sizeof(WaitingLanes) / 4);
    for (const Stop& stop : schedule_.stops) addresses_->push_back(routine_.blocks[stop.block].first);
  }

  void emit_block(u32 index) {
    const Block& block = routine_.blocks[index];
    const bool reachable = schedule_.places[index].rank != none;
    builder_.place(labels_[index]);
    auto step = reachable ? block.steps.begin() : block.steps.end();
    for (u32 instruction = block.first; instruction < block.end; ++instruction) {
      builder_.begin_instruction(routine_.instructions[instruction].category == Category::valu,
                                 instruction == block.first ? std::optional<u64>(instruction) : std::nullopt);
      for (; step != block.steps.end() && step->instruction == instruction; ++step) emit_step(*step);
    }
    if (reachable && uniformity_.diverts[index]) emit_diversion(index);
    if (reachable && !uniformity_.diverts[index]) emit_jumps(index);
  }

  Label label_of(u32 block) const { return block == none ? labels_.back() : labels_[block]; }

  void go_to(u32 target, u32 from) {
    if (target == none) return builder_.end_wave();
    if (target != from + 1) builder_.jump(labels_[target]);
  }

  void emit_jumps(u32 index) {
    const Exit& exit = routine_.blocks[index].exit;
    if (exit.condition)
      builder_.jump_if(value_of(exit.condition), 1, !exit.negated, label_of(exit.edges[0].target));
    go_to(exit.condition ? exit.otherwise : exit.edges[0].target, index);
  }

  void emit_diversion(u32 index) {
    const Exit& exit = routine_.blocks[index].exit;
    Diversion diversion{.waiting = waiting_,
                        .condition = exit.condition ? lane_mask(exit.condition) : Value{},
                        .negated = exit.negated,
                        .selector = value_of(exit.selector),
                        .edges = exit.edges,
                        .otherwise = schedule_.rank_of_edge(index, exit.otherwise),
                        .is_next = builder_.scalar_temporary(Diversion::max_likely),
                        .address = builder_.scalar_temporary(2),
                        .addresses = addresses_};
    for (Edge& edge : diversion.edges) edge.target = schedule_.rank_of_edge(index, edge.target);
    // Whenever the last lanes may end, `none` is among these.
    std::vector<u32> likely{exit.edges.empty() ? none : diversion.edges[0].target};
    if (exit.condition) likely.push_back(diversion.otherwise);
    if (uniformity_.next_waiting[index] != none) likely.push_back(uniformity_.next_waiting[index]);
    std::ranges::sort(likely);
    likely.erase(std::ranges::unique(likely).begin(), likely.end());
    std::ranges::copy(likely, diversion.likely.begin());
    builder_.custom(diversion, true);
    for (u32 i = 0; i < likely.size(); ++i)
      builder_.jump_if(diversion.is_next.word(i), 1, true,
                       label_of(likely[i] == none ? none : schedule_.stops[likely[i]].block));
    builder_.jump_to_address(diversion.address);
  }

  Value scalar_result(const engine::Operation& operation, const std::array<Value, 4>& sources) {
    const Value result = builder_.scalar_temporary(2);
    builder_.emit(operation, {result, sources});
    return result;
  }

  /// Inactive lanes have arbitrary bits.
  Value lane_mask(Ref predicate) {
    if (varies(predicate)) return value_of(predicate);
    if (const auto known = routine_.constant(predicate)) return builder_.constant(*known != 0 ? ~0U : 0);
    return scalar_result(scalar_op<lanes::negate<u32>>, {value_of(predicate)});
  }

  Value lanes_where(Ref predicate, bool negated, Value among) {
    return scalar_result(negated ? scalar_op<where_false> : scalar_op<where_true>,
                         {among, lane_mask(predicate)});
  }

  /// Whether a varying predicate has bits that the step must leave alone.
  bool needs_merging(const Step& step, Ref predicate) const {
    return varies(predicate) &&
           (uniformity_.exposed[predicate.index] || routine_.keeps_lanes(step, predicate));
  }

  void merge(Ref predicate, Value bits, Value mask) {
    builder_.emit(scalar_op<lanes::bit_select<u32>>,
                  {value_of(predicate), {mask, bits, value_of(predicate)}});
  }

  void emit_step(const Step& step) {
    const Value mask =
        step.guard ? lanes_where(step.guard, step.guard_negated, built_in::exec) : built_in::exec;
    if (step.result && routine_[step.result].is_predicate) return emit_predicate_logic(step, mask);
    switch (step.kind) {
      case Step::Kind::compute: return emit_computation(step, mask);
      case Step::Kind::copy: return emit_copy(step, mask);
      case Step::Kind::ballot:
        return builder_.copy(value_of(step.result), lanes_where(step.sources[0], false, mask), 1, mask);
      case Step::Kind::memory: return emit_access(step, mask);
      case Step::Kind::exchange: return emit_exchange(step, mask);
      case Step::Kind::barrier: return emit_barrier(step, mask);
      case Step::Kind::wait: return builder_.wait(step.wait);
      case Step::Kind::trap:
        return builder_.custom([mask, trap = routine_.traps[step.trap]](engine::Wave& wave, engine::Worker&) {
          if (*wave.words(mask) != 0)
            throw engine::Trap{trap.rule, trap.message, u32(std::countr_zero(*wave.words(mask)))};
        });
    }
  }

  void emit_predicate_logic(const Step& step, Value mask) {
    std::array<Value, 4> sources{};
    for (u32 i = 0; i < step.source_count(); ++i)
      sources[i] = varies(step.result) ? lane_mask(step.sources[i]) : value_of(step.sources[i]);
    const engine::Operation& operation =
        step.kind == Step::Kind::copy ? scalar_op<lanes::identity<u32>> : *step.primitive->scalar;
    if (!needs_merging(step, step.result)) return builder_.emit(operation, {value_of(step.result), sources});
    merge(step.result, scalar_result(operation, sources), mask);
  }

  void switch_modes(engine::FloatModes modes) {
    builder_.custom([modes](engine::Wave& wave, engine::Worker&) { wave.set_float_modes(modes); });
  }

  void emit_computation(const Step& step, Value mask) {
    const engine::FloatModes usual = modes_for({}, flushes_);
    const engine::FloatModes modes =
        modes_for(step.precision.rounding, step.precision.flush.value_or(flushes_));
    if (modes != usual) switch_modes(modes);
    engine::Operands operands{.result = value_of(step.result), .flag = value_of(step.flag), .mask = mask};
    std::ranges::transform(step.sources, operands.sources.begin(),
                           [&](Ref source) { return value_of(source); });
    if (!varies(step.result) && !varies(step.flag)) {
      builder_.emit(*step.primitive->scalar, operands);
    } else if (!step.flag && std::ranges::none_of(step.sources, [&](Ref source) { return varies(source); })) {
      builder_.copy(operands.result, scalar_result(*step.primitive->scalar, operands.sources),
                    routine_[step.result].words, mask);
    } else {
      emit_for_lanes(step, operands);
    }
    if (modes != usual) switch_modes(usual);
  }

  void emit_for_lanes(const Step& step, engine::Operands operands) {
    const engine::Operation& operation = *step.primitive->vector;
    for (u32 i = 0; i < step.source_count(); ++i)
      if (operation.sources[i].is_flag()) operands.sources[i] = lane_mask(step.sources[i]);
    if (step.primitive->commutes && !varies(step.sources[0]))
      std::swap(operands.sources[0], operands.sources[1]);
    const bool merges = needs_merging(step, step.flag);
    if (merges) operands.flag = builder_.scalar_temporary(2);
    builder_.emit(operation, operands);
    if (merges) merge(step.flag, operands.flag, operands.mask);
  }

  void emit_copy(const Step& step, Value mask) {
    const u32 each = routine_[step.result].words / step.source_count();
    for (u32 i = 0; i < step.source_count(); ++i)
      builder_.copy(value_of(step.result).word(i * each), value_of(step.sources[i]), each, mask);
  }

  void emit_access(const Step& step, Value mask) {
    const Access& access = step.access;
    if (access.image) return emit_image_access(step, mask);
    const Value result = value_of(step.result), base = value_of(step.sources[base_source]);
    Value address = value_of(step.sources[0]);
    if (base && address.is_scalar())
      address = scalar_result(access.is_wide() ? scalar_op<lanes::add<u64>> : scalar_op<lanes::add<u32>>,
                              {base, address});
    if (access.constant && address.is_scalar() && !step.guard) {
      const u32 words = routine_[step.result].words;
      const Value loaded = result.is_scalar() ? result : builder_.scalar_temporary(words);
      builder_.scalar_load(
          {.bytes = access.bytes, .base = address, .displacement = access.displacement, .result = loaded});
      if (loaded != result) builder_.copy(result, loaded, words, mask);
      return;
    }
    builder_.memory({.space = access.space,
                     .direction = access.direction,
                     .bytes = access.bytes,
                     .sign_extend = access.sign_extend,
                     .base = address.is_scalar() ? address : base,
                     .offset = address.is_scalar() ? Value{} : address,
                     .wide_offset = address.is_vector() && access.is_wide(),
                     .displacement = access.displacement,
                     .data = value_of(step.sources[1]),
                     .data2 = value_of(step.sources[2]),
                     .result = result,
                     .mask = mask,
                     .atomic = access.atomic,
                     .coherent = access.coherent,
                     // Shared memory has an instruction that counts the lanes on each address.
                     .combines_lanes = (access.combinable && address.is_scalar()) ||
                                       (access.counts && !result && access.space == engine::Space::local),
                     .counts_as_load = result && !access.constant});
  }

  void emit_image_access(const Step& step, Value mask) {
    const bool stores = step.access.image == engine::image::Action::store;
    const ImageHandles handles{value_of(step.sources[0]), stores ? Value{} : value_of(step.sources[2]), mask};
    const Value at = builder_.as_vector(value_of(step.sources[1]), 3);
    const Value colour = stores ? builder_.as_vector(value_of(step.sources[2]), 4) : value_of(step.result);
    builder_.image({.action = *step.access.image,
                    .bind = handles,
                    .coordinates = {at, at.word(1), at.word(2)},
                    .components = {colour, colour.word(1), colour.word(2), colour.word(3)},
                    .mask = mask,
                    .counts_as_load = !stores});
  }

  void emit_exchange(const Step& step, Value mask) {
    ExchangeOperands operands{.result = value_of(step.result), .mask = mask};
    std::ranges::transform(step.sources, operands.sources.begin(),
                           [&](Ref source) { return value_of(source); });
    builder_.custom([function = step.exchange, operands](engine::Wave& wave, engine::Worker& worker) {
      function(wave, worker, operands);
    });
  }

  void emit_barrier(const Step& step, Value mask) {
    if (!step.guard) return builder_.barrier();
    const Label after = builder_.new_label();
    builder_.jump_if(mask, 1, false, after);
    builder_.barrier();
    builder_.place(after);
  }

  const Routine& routine_;
  const Schedule& schedule_;
  std::vector<Life> lives_;
  Uniformity uniformity_;
  bool flushes_;
  engine::Builder builder_;
  std::vector<Value> values_;
  std::vector<Label> labels_;  ///< By block, and then the end of the wave.
  Value waiting_;
  std::shared_ptr<std::vector<u32>> addresses_ = std::make_shared<std::vector<u32>>();
};

}  // namespace

engine::Program emit_program(const Routine& routine, const Schedule& schedule, Simd simd) {
  return Emitter(routine, schedule, simd).run();
}

}  // namespace wavegrind::isa::ptx
