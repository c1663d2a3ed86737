// A tree gives each switch the slot of its next link towards one target, or kNoSlot.
#pragma once

#include "routing/lanes/lane_plan.hpp"
#include "routing/lash/switch_graph.hpp"

namespace lanewise::lash {

using LayerMask = std::uint16_t;
inline constexpr LayerMask kAllLayers = 0xFFFF;

constexpr LayerMask mask_of(unsigned layer) { return static_cast<LayerMask>(1U << layer); }
constexpr LayerMask layers_below(unsigned count) {
  return static_cast<LayerMask>((1U << count) - 1);
}

// One safe tree for each switch, and the room that is left for others like it.
struct BaseRoutes {
  Matrix<Slot> trees;      // [target][switch]
  Matrix<Layer> layer_of;  // symmetric
  LayerCount used;
  std::vector<LayerMask> allowed;  // by turn; no layer's turns close a loop
  bool is_balanced = false;        // whether the trees were chosen with load in mind
};

// The length of each switch's path; kUnreachable where it breaks off before the target.
void measure_tree(const SwitchGraph& graph, SwitchIndex target, std::span<const Slot> tree,
                  std::vector<Hops>& hops);

}  // namespace lanewise::lash
