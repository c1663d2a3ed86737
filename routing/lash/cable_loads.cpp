#include "routing/lash/cable_loads.hpp"

#include <algorithm>

namespace lanewise::lash {

Prices idle_prices(const SwitchGraph& graph) {
  Prices prices(graph.port_limit());
  for (const Cable& cable : graph.cables()) prices[cable.port] = kOnePair * cable.weight;
  return prices;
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
