#include "engine/fusion.h"

#include <algorithm>
#include <map>

#include "engine/lanes/bits.h"
#include "engine/lanes/integer.h"
#include "engine/lanewise.h"

namespace wavegrind::engine {
namespace {

using namespace lanes;

/// A hot operation with these sources as scalars. Its handlers are the very ones that instruction sets use.
template <auto Function, unsigned Scalars, int Sources = 2>
struct Form {
  static constexpr auto function = Function;
  static constexpr unsigned scalars = Scalars;
  static constexpr int sources = Sources;
  static constexpr auto handlers = Handlers<detail::LaneFunctionOf<Function>::template body<Scalars>>::all;
};

constexpr auto add_without_carry = detail::LaneFunctionOf<add_carry_out<u32>>::value_alone;

template <auto First, auto Second>
WAVEGRIND_INLINE u32 after_two(u32 other, u32 a, u32 b) {
  return Second(First(a, b), other);
}

template <auto First, auto Second>
WAVEGRIND_INLINE u32 after_three(u32 other, u32 a, u32 b, u32 c) {
  return Second(First(a, b, c), other);
}

using Joins = std::map<std::pair<Handler, Handler>, Handler>;

/// `Second` is commutative, so the first result may be either of its sources.
template <class First, auto Second>
void add_joins(Joins& joins) {
  constexpr auto joined = [] {
    constexpr auto second = Second == add_without_carry ? add<u32> : Second;
    if constexpr (First::sources == 2) {
      return after_two<First::function, second>;
    } else {
      return after_three<First::function, second>;
    }
  }();
  for (int level = 0; level < simd_levels; ++level) {
    const Handler first = First::handlers[level];
    joins[{first, Form<Second, 0>::handlers[level]}] = Form<joined, First::scalars << 1>::handlers[level];
    for (const Handler second : {Form<Second, 1>::handlers[level], Form<Second, 2>::handlers[level]}) {
      joins[{first, second}] = Form<joined, First::scalars << 1 | 1>::handlers[level];
    }
  }
}

template <class... Firsts>
Joins make_joins() {
  Joins joins;
  (add_joins<Firsts, add<u32>>(joins), ...);
  (add_joins<Firsts, add_without_carry>(joins), ...);
  (add_joins<Firsts, bit_xor<u32>>(joins), ...);
  return joins;
}

/// The steps of hashes and of index arithmetic.
const Joins& all_joins() {
  static const Joins joins =
      make_joins<Form<add<u32>, 0>, Form<add<u32>, 1>, Form<add_without_carry, 0>, Form<add_without_carry, 1>,
                 Form<bit_xor<u32>, 0>, Form<bit_and<u32>, 0>, Form<multiply<u32>, 2>,
                 Form<shift_left<u32>, 2>, Form<shift_right<u32>, 2>, Form<funnel_right, 4, 3>,
                 Form<bit_select<u32>, 0, 3>>();
  return joins;
}

struct Range {
  u32 offset;
  u32 bytes;

  bool overlaps(Range other) const {
    return std::max(offset, other.offset) < std::min(offset + bytes, other.offset + other.bytes);
  }
};

class Fuser {
 public:
  Fuser(std::span<Op> ops, std::vector<Footprint> footprints)
      : ops_(ops), footprints_(std::move(footprints)) {}

  void run() {
    for (size_t first = 0; first < ops_.size(); ++first) {
      if (!footprints_[first].known) continue;
      const auto candidate = all_joins().lower_bound({ops_[first].run, nullptr});
      if (candidate != all_joins().end() && candidate->first.first == ops_[first].run) sink(first);
    }
  }

 private:
  static constexpr size_t horizon = 200;

  Range source(size_t op, size_t index) const {
    return {ops_[op].sources[index], footprints_[op].sources[index]};
  }
  Range result(size_t op) const { return {ops_[op].result, footprints_[op].result}; }
  Range mask(size_t op) const { return {ops_[op].mask, sizeof(LaneMask)}; }

  u32 reads(size_t op, Range range) const {
    u32 count = 0;
    for (size_t i = 0; i < ops_[op].sources.size(); ++i) count += source(op, i).overlaps(range);
    return count;
  }
  bool writes(size_t op, Range range) const {
    return result(op).overlaps(range) || Range{ops_[op].flag, footprints_[op].flag}.overlaps(range);
  }
  bool disturbs(size_t op, size_t first) const {
    for (size_t i = 0; i < ops_[first].sources.size(); ++i) {
      if (writes(op, source(first, i))) return true;
    }
    return writes(op, mask(first)) || writes(op, result(first));
  }

  /// Whether the lanes that `first` writes are overwritten, by `second` or later, before anything else reads
  /// them.
  bool dies_at(size_t first, size_t second) const {
    for (size_t op = second; op < std::min(ops_.size(), second + horizon) && footprints_[op].known; ++op) {
      if (op != second && reads(op, result(first)) != 0) return false;
      if (result(op).overlaps(result(first)) && ops_[op].mask == ops_[first].mask) return true;
      if (writes(op, mask(first))) return false;
    }
    return false;
  }

  /// Moves an operation down into the first one that reads its result, if that is safe.
  void sink(size_t first) {
    const Range value = result(first);
    size_t second = first + 1;
    for (; reads(second, value) == 0; ++second) {
      if (!footprints_[second].known || second > first + horizon || disturbs(second, first)) return;
    }
    const auto join = all_joins().find({ops_[first].run, ops_[second].run});
    if (join == all_joins().end() || reads(second, value) != 1) return;
    if (ops_[second].mask != ops_[first].mask || !dies_at(first, second)) return;

    const size_t other = source(second, 0).overlaps(value) ? 1 : 0;
    const auto prepend = [](u32 word, const std::array<u32, 4>& rest) {
      return std::array{word, rest[0], rest[1], rest[2]};
    };
    ops_[second].run = join->second;
    ops_[second].sources = prepend(ops_[second].sources[other], ops_[first].sources);
    footprints_[second].sources = prepend(footprints_[second].sources[other], footprints_[first].sources);
    ops_[first].run = nullptr;
    footprints_[first] = {.known = true};
  }

  std::span<Op> ops_;
  std::vector<Footprint> footprints_;
};

}  // namespace

void fuse_pairs(std::span<Op> ops, std::vector<Footprint> footprints) {
  Fuser(ops, std::move(footprints)).run();
}

}  // namespace wavegrind::engine
