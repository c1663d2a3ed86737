#pragma once

#include <span>
#include <vector>

#include "routing/fabric/fabric.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

// The switch ports on which a group's packets are copied, in ascending order.
using MulticastTree = std::vector<PortIndex>;

// The smallest part of the routing's spanning tree that joins the end ports `members`.
MulticastTree multicast_tree(const Fabric& fabric, const Routes& routes,
                             std::span<const PortIndex> members);

}  // namespace lanewise
