#include "engine/native/regions.h"

#include <set>
#include <utility>

namespace wavegrind::engine::native {
namespace {

// The compiler's time grows faster than the size of a block or a function.
constexpr u32 max_block_ops = 512;
constexpr u32 max_region_ops = 2048;

constexpr u32 none = ~0U;

struct Node {
  Block block;
  std::vector<u32> successors;
  u32 unplaced_predecessors = 0;
  bool is_entry = false;
  bool is_placed = false;
  u32 region = none;  ///< Until it is placed, that of its predecessors.
};

bool is_jump(const Program& program, u32 op) { return program.forms[op].kind == OpForm::Kind::jump; }

std::vector<Node> find_blocks(const Program& program, const std::vector<bool>& compilable) {
  std::vector<bool> is_target(program.ops.size());
  for (u32 op = 0; op < program.ops.size(); ++op) {
    if (is_jump(program, op)) is_target[jump_target(program, op)] = true;
  }
  std::vector<Node> nodes;
  std::vector<u32> node_at(program.ops.size(), none);
  for (u32 op = 0; op < program.ops.size(); ++op) {
    if (!compilable[op]) continue;
    const bool is_entry = op == 0 || !compilable[op - 1] || may_wait(program, op - 1);
    if (is_entry || is_target[op] || is_jump(program, op - 1) ||
        op - nodes.back().block.first == max_block_ops)
      nodes.push_back({.block = {op}, .is_entry = is_entry});
    nodes.back().block.end = op + 1;
    node_at[op] = nodes.size() - 1;
  }
  for (Node& node : nodes) {
    const auto link = [&](u32 op) {
      if (node_at[op] == none) return;
      node.successors.push_back(node_at[op]);
      ++nodes[node_at[op]].unplaced_predecessors;
    };
    const u32 last = node.block.end - 1;
    if (is_jump(program, last)) link(jump_target(program, last));
    if (!is_jump(program, last) || program.forms[last].condition_words != 0) link(last + 1);
  }
  return nodes;
}

}  // namespace

// A block joins the region of its predecessors, once they are all placed and if they agree. When no block is
// ready, the first that has been reached is most likely the head of a loop.
std::vector<Region> find_regions(const Program& program, const std::vector<bool>& compilable) {
  std::vector<Node> nodes = find_blocks(program, compilable);
  std::vector<Region> regions;
  enum Urgency { ready, reached, unreached };
  std::set<std::pair<Urgency, u32>> queue;
  const auto enqueue = [&](u32 index) {
    const Node& node = nodes[index];
    const bool is_ready = node.is_entry || node.unplaced_predecessors == 0;
    queue.emplace(is_ready ? ready : node.region != none ? reached : unreached, index);
  };
  for (u32 index = 0; index < nodes.size(); ++index) enqueue(index);
  while (!queue.empty()) {
    const auto [urgency, index] = queue.extract(queue.begin()).value();
    Node& node = nodes[index];
    if (std::exchange(node.is_placed, true)) continue;
    if (urgency != ready || node.is_entry || node.region == none ||
        regions[node.region].size > max_region_ops) {
      node.region = regions.size();
      regions.emplace_back();
    }
    Region& region = regions[node.region];
    region.blocks.push_back(node.block);
    region.size += node.block.end - node.block.first;
    for (const u32 successor : node.successors) {
      Node& next = nodes[successor];
      region.loops |= next.block.first == region.blocks[0].first;
      if (next.is_placed) continue;
      next.is_entry |= next.region != none && next.region != node.region;
      next.region = node.region;
      --next.unplaced_predecessors;
      enqueue(successor);
    }
  }
  return regions;
}

}  // namespace wavegrind::engine::native
