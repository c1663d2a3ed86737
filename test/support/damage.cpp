#include "test/support/damage.hpp"

#include "routing/fabric/builder.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {

Fabric damaged(const Fabric& whole, const std::set<PortIndex>& cut, SwitchIndex seen_from) {
  const auto is_up = [&](PortIndex port) {
    return whole.port(port).peer != kNone && !cut.contains(port) &&
           !cut.contains(whole.port(port).peer);
  };
  FabricBuilder builder;
  std::vector<std::uint32_t> handles(whole.nodes().size(), kNone);
  std::vector<std::uint32_t> found;
  const auto find = [&](std::uint32_t index) {
    if (handles[index] != kNone) return;
    const Node& node = whole.nodes()[index];
    handles[index] = builder.add_node(node.kind, node.guid, node.name, node.port_count);
    found.push_back(index);
  };
  for (SwitchIndex sw = 0; sw < whole.switch_count(); ++sw) {
    if (seen_from == kNone || seen_from == sw) find(sw);
  }
  for (std::size_t place = 0; place < found.size();) {
    const std::uint32_t node = found[place++];
    if (node >= whole.switch_count()) continue;
    for (const PortIndex index : ports_of(whole, node)) {
      const Port& port = whole.port(index);
      builder.set_address({handles[node], port.number}, port.address);
      builder.set_lanes({handles[node], port.number}, port.lanes);
      if (!is_up(index)) continue;
      const Port& peer = whole.port(port.peer);
      find(peer.node);
      builder.connect({handles[node], port.number}, {handles[peer.node], peer.number}, port.rate);
      builder.set_address({handles[peer.node], peer.number}, peer.address);
      builder.set_lanes({handles[peer.node], peer.number}, peer.lanes);
    }
  }
  return must(builder.build());
}

std::set<PortIndex> ports_of(const Fabric& fabric, std::uint32_t node) {
  std::set<PortIndex> ports;
  for (unsigned number = 0; number <= fabric.nodes()[node].port_count; ++number)
    ports.insert(fabric.nodes()[node].first_port + number);
  return ports;
}

std::vector<PortIndex> trunks_of(const Fabric& fabric) {
  std::vector<PortIndex> trunks;
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (fabric.is_trunk(port)) trunks.push_back(port);
  }
  return trunks;
}

}  // namespace lanewise::test
