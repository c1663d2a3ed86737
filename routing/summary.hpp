// A routing's headline figures.
#pragma once

#include <string>

#include "routing/safe_routing.hpp"

namespace lanewise {

struct Summary {
  std::size_t end_ports = 0;   // of hosts and routers
  std::size_t layers = 0;      // of each class
  double stretch = 1;          // hops between hosts, over the fewest possible
  PortIndex busiest = kNone;   // for its rate; kNone if no cable between switches is in use
  std::uint64_t max_load = 0;  // the most pairs of host LIDs on one cable
};

// All but `layers`, from Proof::load or the like.
Summary summarise_load(const Fabric& fabric, std::span<const std::uint64_t> load);

Summary summarise(const Fabric& fabric, const Routes& routes, const Proof& proof);
inline Summary summarise(const Fabric& fabric, const SafeRouting& routing) {
  return summarise(fabric, routing.routes, routing.proof);
}

// The same on one line.
std::string describe(const Fabric& fabric, const Routes& routes, const Proof& proof);
inline std::string describe(const Fabric& fabric, const SafeRouting& routing) {
  return describe(fabric, routing.routes, routing.proof);
}

}  // namespace lanewise
