#include "routing/fabric/fabric.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "routing/fabric/diagnostic.hpp"

namespace lanewise {

unsigned Fabric::host_lids_on(SwitchIndex sw) const {
  unsigned lids = 0;
  for (const PortIndex host : hosts_on(sw)) lids += ports_[host].address.lid_count();
  return lids;
}

PortIndex Fabric::delivering_port(PortIndex end) const {
  const Port& p = ports_[end];
  if (p.node < switch_count_) return end;
  return p.peer_switch == kNone ? kNone : p.peer;
}

PortIndex Fabric::port_with(Lid lid) const {
  return raw(lid) < port_by_lid_.size() ? port_by_lid_[raw(lid)] : kNone;
}

SwitchIndex Fabric::switch_of(Lid lid) const {
  const PortIndex end = port_with(lid);
  if (end == kNone) return kNone;
  const Port& p = ports_[end];
  return p.node < switch_count_ ? p.node : p.peer_switch;
}

PortIndex Fabric::find_port(Guid node, PortNumber number) const {
  for (const auto sorted : {switches(), nodes().subspan(switch_count_)}) {
    const auto found = std::lower_bound(sorted.begin(), sorted.end(), node,
                                        [](const Node& n, Guid guid) { return n.guid < guid; });
    if (found != sorted.end() && found->guid == node) {
      return number <= found->port_count ? found->first_port + number : kNone;
    }
  }
  return kNone;
}

std::string Fabric::describe(PortIndex index) const {
  const Port& p = ports_[index];
  return fmt::format("{}[{}]", in_quotes(nodes_[p.node].name), p.number);
}

}  // namespace lanewise
