#pragma once

#include "routing/fabric/fabric.hpp"
#include "routing/lanes/lane_config.hpp"

namespace lanewise {

inline PortName name_of(const Fabric& fabric, const Port& port) {
  return {fabric.nodes()[port.node].guid, port.number};
}

// The part of `config` that is for this port.
inline const PortConfig& config_of(const Fabric& fabric, const LaneConfig& config,
                                   const Port& port) {
  const auto& scoped = config.scopes.with_own_arbitration;
  if (const auto own = scoped.find(name_of(fabric, port)); own != scoped.end()) return *own->second;
  const NodeKind kind = fabric.nodes()[port.node].kind;
  if (kind == NodeKind::switch_node)
    return port.number == 0 ? config.switch_port_zero : config.switch_ports;
  return kind == NodeKind::router ? config.routers : config.hosts;
}

}  // namespace lanewise
