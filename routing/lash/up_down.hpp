// Up*/down* (Schroeder et al., 1991): rank the switches, and let no path climb after it has
// descended. Such paths join all switches and close no loop, so they are the first layer.
#pragma once

#include <span>
#include <vector>

#include "routing/lash/tree.hpp"

namespace lanewise::lash {

class UpDown {
 public:
  // Keeps a reference to `graph`.
  UpDown(const SwitchGraph& graph, std::span<const SwitchIndex> ranking);

  [[nodiscard]] bool climbs(LinkIndex link) const { return climbs_[link] != 0; }

  // By turn: layer 0 where the rule allows it.
  [[nodiscard]] std::vector<LayerMask> allowed_turns() const;

  // By switch: its link in a spanning tree that climbs to the root.
  [[nodiscard]] std::span<const Slot> spanning_tree() const { return spanning_tree_; }

  // Gives a path to `target` to every switch that has none in `tree`. Those that have one must
  // keep to the rule. `hops` receives the length of each.
  void complete_tree(SwitchIndex target, std::span<Slot> tree, std::vector<Hops>& hops) const;

 private:
  const SwitchGraph& graph_;
  std::vector<std::uint8_t> climbs_;
  std::vector<Slot> spanning_tree_;
};

}  // namespace lanewise::lash
