#pragma once

#include <algorithm>
#include <vector>

#include "routing/lash/switch_graph.hpp"

namespace lanewise::lash {

using Dimension = std::uint8_t;

// By link: its dimension, where the fabric is a grid of some kind (torus, mesh, HyperX), even a
// damaged one. Elsewhere all links are in one. Paths that cross the dimensions in one order
// are balanced, and use few kinds of turn.
std::vector<Dimension> find_dimensions(const SwitchGraph& graph);

inline bool is_grid(std::span<const Dimension> dimension_of) {
  return std::ranges::any_of(dimension_of, [](Dimension dimension) { return dimension > 0; });
}

}  // namespace lanewise::lash
