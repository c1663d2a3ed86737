#pragma once

#include "routing/lash/tree.hpp"
#include "routing/lash/up_down.hpp"

namespace lanewise::lash {

// Shortest, balanced trees, whose pairs of paths are then sorted into layers. A pair that fits
// none takes other paths, then longer ones, and at last those of up*/down*, which always fit.
BaseRoutes route_in_layers(const SwitchGraph& graph, const UpDown& up_down, LayerCount available);

}  // namespace lanewise::lash
