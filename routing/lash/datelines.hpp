// Layers for a grid whose paths cross the dimensions in order. Such paths close loops only round a
// ring, so a layer may hold all their turns but one of each ring. If each ring lost that turn
// wherever chance had it, few long paths would fit anywhere. Here a layer has a *centre*, and every
// ring is cut where it is farthest from it, so the cuts line up like the datelines of a torus.
#pragma once

#include "routing/lash/dimensions.hpp"
#include "routing/lash/tree.hpp"

namespace lanewise::lash {

using LinkOrder = std::vector<LinkIndex>;

// At most `most` orders, so that as many pairs as possible have one that the paths of `trees`
// follow both ways. Empty if the fabric is no grid.
std::vector<LinkOrder> dateline_orders(const SwitchGraph& graph,
                                       std::span<const Dimension> dimension_of,
                                       const Matrix<Slot>& trees, unsigned most);

}  // namespace lanewise::lash
