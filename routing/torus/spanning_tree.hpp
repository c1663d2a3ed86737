// The tree that all multicast groups are cut from.
#pragma once

#include "routing/torus/lattice.hpp"

namespace lanewise::torus {

struct SpanningTree {
  std::vector<PortNumber> uplinks;  // as Routes::multicast_uplink
  std::size_t orphans = 0;          // switches beside the root that have no uplink
};

// Spreads from a switch near the middle in dimension order, and crosses a dateline only where a
// ring is cut. Packets that climb it turn against that order, but only onto the root's line, plane
// and so on, from where every path leads away again. So it closes no loop with unicast.
SpanningTree spanning_tree(const Lattice& lattice);

}  // namespace lanewise::torus
