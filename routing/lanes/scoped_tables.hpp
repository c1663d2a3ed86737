#pragma once

#include "routing/fabric/fabric.hpp"
#include "routing/lanes/lane_config.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

// An engine's lane tables, with the SL2VL scopes of `config` wherever they can do no harm. All SLs
// of a class take the VL that a scope gives its hint. Each scope that is held back gets a warning.
LaneTables scoped_tables(const Fabric& fabric, const LaneConfig& config, const Routes& routes,
                         Diagnostics& warnings);

}  // namespace lanewise
