// What a routing engine is. route_safely is the only way to run one.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/lanes/lane_config.hpp"
#include "routing/repair/repair.hpp"
#include "routing/tables/routed.hpp"

namespace lanewise {

struct RoutingSettings {
  LaneConfig lanes;
  unsigned max_layers = kMaxDataVls;
  unsigned threads = 1;  // changes no result
};

struct Proposal {
  Routes routes;
  std::string memory{};                // for the engine's later runs, after a restart too; see Pins
  Widening widening = Widening::none;  // if the engine called complete_routes
  Diagnostics warnings{};
  std::vector<std::string> notes{};  // for the log
};

struct Engine {
  std::string name;

  // Routes afresh. `memory` is that of the routing in force, and empty if there is none.
  std::function<Result<Proposal>(const Fabric&, const RoutingSettings&, std::string_view memory)>
      route;

  // The engine's part of a repair: classes and lane tables for a changed fabric or configuration,
  // in which every pinned class keeps its SLs. It leaves `forwarding` and `multicast_uplink` empty,
  // and `layer_of` too unless it has an opinion on switches that are not pinned.
  std::function<Result<Proposal>(const Fabric&, const RoutingSettings&, const Pins&)> keep;
};

}  // namespace lanewise
