#pragma once

#include "routing/lash/cable_loads.hpp"
#include "routing/lash/tree.hpp"

namespace lanewise::lash {

// All senders to a LID flock to the same cheapest cables, which suits most traffic but leaves a
// few cables far above the rest. This moves single switches off those.
void relieve_hot_cables(const Fabric& fabric, const SwitchGraph& graph, const BaseRoutes& base,
                        Prices& prices, Matrix<PortNumber>& forwarding);

}  // namespace lanewise::lash
