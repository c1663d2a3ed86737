#pragma once

#include <span>

#include "routing/fabric/fabric.hpp"
#include "routing/tables/lane_tables.hpp"

namespace lanewise {

// The VLs that a class has on a port, and the one whose weight it was configured with.
struct ClassVls {
  Vl configured{};
  std::vector<Vl> lanes;  // equally many for every class; the first is where it enters
};

// OpenSM folds a VL that a port lacks onto one that it has.
Vl fold(Vl vl, unsigned vls);

// Tables in which the classes have their configured shares, and none of their lanes starves.
// `others` are further VLs that carry traffic, and so keep their share too.
Arbitration share_out(const Arbitration& configured, std::span<const ClassVls> classes,
                      VlSet others, PortLanes port);

}  // namespace lanewise
