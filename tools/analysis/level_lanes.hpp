// What becomes of a policy's levels on the wire.
#pragma once

#include "qos/policy.hpp"
#include "routing/formats/snapshot.hpp"
#include "tools/input/opensm_conf.hpp"

namespace lanewise {

// Levels with different SLs that share a VL between switches. The snapshot must have tables.
Diagnostics collapsed_levels(const qos::Policy& policy, const Snapshot& snapshot);

// Levels that are dropped or starved by the options, or by the policy's own qos-setup.
Diagnostics starved_levels(const qos::Policy& policy, const OpensmConf& conf, unsigned vls);

// The same, by the tables that a fabric really has.
Diagnostics starved_levels(const qos::Policy& policy, const Snapshot& snapshot);

// The tables that stock OpenSM would program from the options, and no routes.
InstalledTables configured_tables(const Fabric& fabric, const OpensmConf& conf, unsigned vls);

}  // namespace lanewise
