#pragma once

#include "routing/lash/dimensions.hpp"

namespace lanewise::lash {

struct ShortestTrees {
  Matrix<Slot> trees;        // [target][switch]
  std::vector<float> price;  // by link: the host pairs on it, over its capacity
};

// A tree of shortest paths to each switch, with no thought of layers. On a grid, paths cross the
// dimensions in order; any further choice goes to the least loaded path, unless the grid is wide.
ShortestTrees plant_shortest_trees(const SwitchGraph& graph,
                                   std::span<const Dimension> dimension_of);

}  // namespace lanewise::lash
