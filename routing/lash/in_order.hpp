// Places all pairs that need no search, tree by tree instead of path by path.
#pragma once

#include "routing/lash/layers.hpp"

namespace lanewise::lash {

inline constexpr Layer kUnplaced = 0xFF;

// Gives a layer to each pair whose two paths follow that layer's order, and adds their turns to it.
// The other pairs that are connected are kUnplaced. All paths of `trees` must be shortest ones.
Matrix<Layer> place_in_order(const SwitchGraph& graph, const Matrix<Slot>& trees, Layers& layers);

}  // namespace lanewise::lash
