#include "routing/lash/in_order.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::lash {
namespace {

// [target][source]: the layers whose order the path follows.
Matrix<LayerMask> fitting_layers(const SwitchGraph& graph, const Matrix<Slot>& trees,
                                 const Layers& layers) {
  const std::vector<LayerMask> in_order = layers.turns_in_order();
  const LayerMask open = layers_below(layers.used().layers);
  const LayerMask staged = layers.staged();
  Matrix<LayerMask> fitting(graph.size(), graph.size());
  std::vector<LayerMask> whole(graph.size());  // with the first turn too
  std::vector<SwitchIndex> order;
  for (const SwitchIndex target : graph.switches()) {
    const auto tree = trees[target];
    const auto own = fitting[target];
    sort_by_hops(graph.distances(target), order);
    for (const SwitchIndex sw : std::span(order).subspan(1)) {
      const LinkIndex link = graph.link_at(sw, tree[sw]);
      const SwitchIndex next = graph.to(link);
      if (next == target) {
        own[sw] = whole[sw] = open;
        continue;
      }
      whole[sw] = whole[next] & in_order[graph.turn(link, graph.link_at(next, tree[next]))];
      own[sw] = whole[sw] | (whole[next] & staged);
    }
  }
  return fitting;
}

// Layer 0 comes last, since it has multicast too, and so the least room for repairs.
Layer preferred(unsigned layers) {
  if (layers == 0) return kUnplaced;
  return layers == mask_of(0) ? 0 : std::countr_zero(layers & ~1U);
}

}  // namespace

Matrix<Layer> place_in_order(const SwitchGraph& graph, const Matrix<Slot>& trees, Layers& layers) {
  const Matrix<LayerMask> fitting = fitting_layers(graph, trees, layers);
  const LayerMask staged = layers.staged();
  Matrix<Layer> layer_of(graph.size(), graph.size());
  std::vector<LayerMask> relayed(graph.size());  // the layers of the paths that come in
  std::vector<SwitchIndex> order;
  for (const SwitchIndex target : graph.switches()) {
    const auto tree = trees[target];
    std::ranges::fill(relayed, 0);
    for (sort_by_hops(graph.distances(target), order); order.size() > 1; order.pop_back()) {
      const SwitchIndex sw = order.back();
      const Layer layer = layer_of[target][sw] =
          preferred(fitting[target][sw] & fitting[sw][target]);
      const LinkIndex link = graph.link_at(sw, tree[sw]);
      const SwitchIndex next = graph.to(link);
      if (next == target) continue;
      const LayerMask own = layer == kUnplaced ? 0 : mask_of(layer);
      layers.add_in_order(link, graph.link_at(next, tree[next]), relayed[sw] | (own & ~staged));
      relayed[next] |= relayed[sw] | own;
    }
  }
  return layer_of;
}

}  // namespace lanewise::lash
