// Paths that finish with each axis before they start on the next.
#pragma once

#include "routing/torus/datelines.hpp"

namespace lanewise::torus {

struct Forwarding {
  Matrix<PortNumber> ports;  // as Routes::forwarding; kNoPort where dimension order has no way on
  bool is_complete = true;
};

// A ring with one cut is passed the other way round. The hosts of a switch take turns on parallel
// cables, those on the ports of `port_order` first.
Forwarding route_in_dimension_order(const Fabric& fabric, const Lattice& lattice,
                                    const Datelines& datelines,
                                    std::span<const PortNumber> port_order);

}  // namespace lanewise::torus
