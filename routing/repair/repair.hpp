// Completes forwarding tables without moving an SL. docs/faults.md explains the method.
#pragma once

#include "routing/fabric/fabric.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

// How far a repair had to go. Each step includes those before it.
enum class Widening : std::uint8_t {
  none,         // only paths that were broken or missing have changed
  same_tree,    // others to the same LID made way
  other_trees,  // paths to other LIDs made way
  single_lane,  // all paths began again from up*/down*
};

// Makes `routes` reach every LID without a credit loop, on the `classes`, `layer_of` and `lanes`
// that it has; those stay as they are. Its `forwarding` and `multicast_uplink` may be empty, or
// have entries that are missing, lead nowhere or close loops. As many as can be are kept.
// If there are `new_trunks`, whole paths move too: to those ports, or wherever they get shorter.
Widening complete_routes(const Fabric& fabric, Routes& routes,
                         std::span<const PortIndex> new_trunks = {});

// Replaces `forwarding` and `multicast_uplink` by ones that are safe on any SLs and VLs.
void route_in_single_lane(const Fabric& fabric, Routes& routes);

}  // namespace lanewise
