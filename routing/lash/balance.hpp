#pragma once

#include "routing/lash/tree.hpp"

namespace lanewise::lash {

// Forwarding tables, [LID][switch], in which every host LID has a tree of its own. Each path is no
// longer than its base path, and fits the same layer.
Matrix<PortNumber> spread_destinations(const Fabric& fabric, const SwitchGraph& graph,
                                       const BaseRoutes& base, unsigned threads);

}  // namespace lanewise::lash
