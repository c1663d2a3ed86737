// Layered shortest-path routing for any fabric. docs/lash.md explains the method.
#pragma once

#include "routing/engine.hpp"

namespace lanewise {

Engine lash_engine();

Result<Routes> route_lash(const Fabric& fabric, const RoutingSettings& settings);

// The last resort: up*/down* routes that need one SL and one VL for each class.
Result<Routes> route_single_lane(const Fabric& fabric, const RoutingSettings& settings);

}  // namespace lanewise
