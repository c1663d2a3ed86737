// What the host trees put on each cable.
#pragma once

#include <vector>

#include "routing/lash/switch_graph.hpp"

namespace lanewise::lash {

// Host pairs times the cable's weight. The low byte is kept free, so that the least of several
// prices can name its cable.
using Price = std::int64_t;
inline constexpr Price kNameBits = 0xFF;
inline constexpr Price kOnePair = kNameBits + 1;

// By port; zero for one that leads to no other switch.
using Prices = std::vector<Price>;

// One pair on each cable, so that of two idle ones the faster is the cheaper.
Prices idle_prices(const SwitchGraph& graph);

// By switch: the port towards one LID.
using PortTree = std::span<PortNumber>;

// The rows of `forwarding` for the host LIDs on `target`, in the order in which they are routed.
void list_host_trees(const Fabric& fabric, SwitchIndex target, Matrix<PortNumber>& forwarding,
                     std::vector<PortTree>& trees);

}  // namespace lanewise::lash
