#pragma once

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/tables/lane_tables.hpp"

namespace lanewise {

// Whether port `out` really sends `sl` from `inlet`: on a VL that is operational and has weight.
Result<void> check_lane(const Fabric& fabric, const LaneTables& lanes, PortIndex out, Inlet inlet,
                        Sl sl);

}  // namespace lanewise
