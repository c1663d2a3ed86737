// Layered shortest-path routing for any fabric. docs/lash.md explains the method.
#pragma once

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/lanes/lane_config.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

struct LashSettings {
  LaneConfig lanes;
  unsigned max_layers = kMaxDataVls;
  unsigned threads = 1;  // changes no result
};

Result<Routes> route_lash(const Fabric& fabric, const LashSettings& settings);

// The last resort: up*/down* routes that need one SL and one VL for each class.
Result<Routes> route_single_lane(const Fabric& fabric, const LashSettings& settings);

}  // namespace lanewise
