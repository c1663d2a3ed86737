#pragma once

#include "routing/fabric/fabric.hpp"
#include "routing/lanes/lane_config.hpp"

namespace lanewise {

// The part of `config` that is for this kind of port.
inline const PortConfig& config_of(const Fabric& fabric, const LaneConfig& config,
                                   const Port& port) {
  const NodeKind kind = fabric.nodes()[port.node].kind;
  if (kind == NodeKind::switch_node)
    return port.number == 0 ? config.switch_port_zero : config.switch_ports;
  return kind == NodeKind::router ? config.routers : config.hosts;
}

}  // namespace lanewise
