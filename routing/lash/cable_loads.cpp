#include "routing/lash/cable_loads.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::lash {

CableLoads::CableLoads(const SwitchGraph& graph) {
  for (const Cable& cable : graph.cables())
    exits_.resize(std::max<std::size_t>(exits_.size(), cable.port + 1));
  prices_.resize(exits_.size());
  constexpr float kStepsOfSlowness = 16;
  for (LinkIndex link = 0; link < graph.link_count(); ++link) {
    for (const auto index : graph.cables_of(link)) {
      const Cable& cable = graph.cables()[index];
      const Price per_pair = std::lround(cable.slowness * kStepsOfSlowness) * (kPortBits + 1);
      exits_[cable.port] = {graph.link(link), per_pair};
      // One pair to begin with, so that of two idle cables the faster is the cheaper.
      prices_[cable.port] = per_pair + cable.number;
    }
  }
}

// All base LIDs come first, as most software uses only those. Each further round starts one host
// later, or in a regular tree a host's LIDs would all fall on the same cables.
void list_host_trees(const Fabric& fabric, SwitchIndex target, Matrix<PortNumber>& forwarding,
                     std::vector<PortTree>& trees) {
  const auto hosts = fabric.hosts_on(target);
  unsigned rounds = 0;
  for (const PortIndex host : hosts)
    rounds = std::max(rounds, fabric.port(host).address.lid_count());
  trees.clear();
  for (unsigned round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < hosts.size(); ++i) {
      const Address& address = fabric.port(hosts[(i + round) % hosts.size()]).address;
      if (round < address.lid_count()) trees.push_back(forwarding[raw(address.lid_at(round))]);
    }
  }
}

}  // namespace lanewise::lash
