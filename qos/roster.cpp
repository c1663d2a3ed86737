#include "qos/roster.hpp"

#include <algorithm>

namespace lanewise::qos {
namespace {

Guid guid_of(const End& end) { return end.address.guid; }

}  // namespace

EndIndex Roster::find(Guid port) const {
  const auto found = std::ranges::lower_bound(ends, port, {}, guid_of);
  return found != ends.end() && guid_of(*found) == port ? found - ends.begin() : kNone;
}

Roster roster_of(const Fabric& fabric, std::vector<Partition> partitions, Guid manager) {
  Roster roster{{}, std::move(partitions), manager};
  for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
    const Port& port = fabric.port(index);
    if (port.address.lid == kNoLid) continue;
    const Node& node = fabric.nodes()[port.node];
    roster.ends.push_back(
        {index, port.address, node.kind, node.guid, node.name, port.number, node.port_count});
  }
  std::ranges::stable_sort(roster.ends, {}, guid_of);
  return roster;
}

}  // namespace lanewise::qos
