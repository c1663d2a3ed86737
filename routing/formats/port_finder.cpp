#include "routing/formats/port_finder.hpp"

#include <fmt/core.h>

namespace lanewise {

PortFinder::PortFinder(const Fabric& fabric) : fabric_(fabric) {
  for (const bool by_node : {false, true}) {
    for (PortIndex index = 0; index < fabric.ports().size(); ++index) {
      const Port& port = fabric.port(index);
      if (is_end_port(fabric, port))
        ports_.try_emplace(by_node ? fabric.nodes()[port.node].guid : port.address.guid, index);
    }
  }
}

PortIndex PortFinder::find(Guid guid) const {
  const auto found = ports_.find(guid);
  return found == ports_.end() ? kNone : found->second;
}

PortIndex PortFinder::read_end_port(Scanner& in) const {
  const Guid guid{in.hex("GUID")};
  const PortIndex port = find(guid);
  if (port == kNone)
    in.refuse("DMP004", fmt::format("the topology has no GUID {:#x}", raw(guid)), kDumpTogether);
  return port;
}

SwitchIndex PortFinder::read_switch(Scanner& in) const {
  const PortIndex port = read_end_port(in);
  if (fabric_.port(port).node >= fabric_.switch_count())
    in.refuse("DMP004", fabric_.describe(port) + " is no switch", kDumpTogether);
  return fabric_.port(port).node;
}

PortIndex PortFinder::port_of(SwitchIndex sw, std::uint64_t number, const Scanner& in) const {
  const Node& node = fabric_.switches()[sw];
  if (number > node.port_count)
    in.refuse("DMP004", fmt::format("{} has no port {}", in_quotes(node.name), number),
              kDumpTogether);
  return fabric_.port_index(sw, static_cast<PortNumber>(number));
}

bool take_node_type(Scanner& in) {
  return in.take("Switch") || in.take("Channel Adapter") || in.take("Router");
}

}  // namespace lanewise
