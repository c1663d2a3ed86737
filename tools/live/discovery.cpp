#include "tools/live/discovery.hpp"

#include <algorithm>
#include <unordered_map>

#include "routing/fabric/builder.hpp"
#include "routing/formats/unreadable.hpp"

namespace lanewise {
namespace {

constexpr unsigned kHasExtendedSpeeds = 1U << 14U;

unsigned field_of(ibnd_port_t& port, MAD_FIELDS field) {
  return mad_get_field(port.info, 0, field);
}

std::span<ibnd_port_t*> ports_of(const ibnd_node_t& node) {
  return {node.ports, static_cast<std::size_t>(std::min<int>(node.numports, kMaxPorts)) + 1};
}

LinkRate rate_of(ibnd_port_t& port) {
  // A switch states its capabilities on port 0.
  ibnd_port_t* capable = port.node->type == IB_NODE_SWITCH ? port.node->ports[0] : &port;
  const bool is_extended =
      capable != nullptr && (field_of(*capable, IB_PORT_CAPMASK_F) & kHasExtendedSpeeds) != 0;
  LinkRate rate;
  rate.width = widest_of(field_of(port, IB_PORT_LINK_WIDTH_ACTIVE_F)).value_or(rate.width);
  rate.speed = fastest_of(field_of(port, IB_PORT_LINK_SPEED_ACTIVE_F),
                          is_extended ? field_of(port, IB_PORT_LINK_SPEED_EXT_ACTIVE_F) : 0)
                   .value_or(rate.speed);
  return rate;
}

PortLanes lanes_of(ibnd_port_t& port) {
  const unsigned code = std::clamp(field_of(port, IB_PORT_OPER_VLS_F), 1U, 5U);
  const auto vls = static_cast<std::uint8_t>(std::min(1U << (code - 1), kMaxDataVls));
  // A VL is operational even if the arbitration table has no room for it.
  return {
      vls, static_cast<std::uint8_t>(field_of(port, IB_PORT_VL_ARBITRATION_HIGH_CAP_F)),
      std::max(vls, static_cast<std::uint8_t>(field_of(port, IB_PORT_VL_ARBITRATION_LOW_CAP_F)))};
}

NodeKind kind_of(const ibnd_node_t& node) {
  if (node.type == IB_NODE_SWITCH) return NodeKind::switch_node;
  return node.type == IB_NODE_ROUTER ? NodeKind::router : NodeKind::host;
}

Fabric fabric_of(const ibnd_fabric_t& found) {
  FabricBuilder builder;
  std::unordered_map<const ibnd_node_t*, std::uint32_t> handles;
  for (const ibnd_node_t* node = found.nodes; node != nullptr; node = node->next) {
    const std::string name(node->nodedesc, strnlen(node->nodedesc, IB_SMP_DATA_SIZE));
    handles[node] = builder.add_node(kind_of(*node), Guid{node->guid}, name,
                                     static_cast<PortNumber>(ports_of(*node).size() - 1));
  }
  const auto reference_to = [&](const ibnd_port_t& port) {
    return FabricBuilder::PortRef{handles.at(port.node), static_cast<PortNumber>(port.portnum)};
  };
  for (const ibnd_node_t* node = found.nodes; node != nullptr; node = node->next) {
    for (ibnd_port_t* port : ports_of(*node)) {
      if (port == nullptr || (port->portnum != 0 && port->remoteport == nullptr)) continue;
      builder.set_lanes(reference_to(*port), lanes_of(*port));
      if (node->type != IB_NODE_SWITCH || port->portnum == 0)
        builder.set_address(reference_to(*port),
                            {Guid{port->guid}, Lid{port->base_lid}, port->lmc});
      if (port->remoteport != nullptr)
        builder.connect(reference_to(*port), reference_to(*port->remoteport), rate_of(*port));
    }
  }
  return or_refuse(builder.build(), "--live");
}

}  // namespace

Discovery::Discovery(const LiveOptions& options)
    : found_(nullptr, ibnd_destroy_fabric), m_key_(options.m_key) {
  ibnd_config_t config{};
  config.mkey = options.m_key;
  std::string device = options.device;
  found_.reset(ibnd_discover_fabric(device.empty() ? nullptr : device.data(), options.port, nullptr,
                                    &config));
  if (!found_ || found_->from_node == nullptr) {
    refuse_live("cannot discover the fabric",
                "run as root on a host with an active InfiniBand port, and the module ib_umad");
  }
  fabric_ = fabric_of(*found_);
  nodes_.resize(fabric_.nodes().size());
  for (ibnd_node_t* node = found_->nodes; node != nullptr; node = node->next)
    nodes_[fabric_.port(fabric_.find_port(Guid{node->guid}, 0)).node] = node;
  const ibnd_node_t& local = *found_->from_node;
  local_port_ =
      fabric_.find_port(Guid{local.guid}, local.type == IB_NODE_SWITCH ? 0 : found_->from_portnum);
}

unsigned Discovery::node_info(std::uint32_t node, MAD_FIELDS field) const {
  return mad_get_field(nodes_[node]->info, 0, field);
}

unsigned Discovery::switch_info(SwitchIndex sw, MAD_FIELDS field) const {
  return mad_get_field(nodes_[sw]->switchinfo, 0, field);
}

unsigned Discovery::port_info(PortIndex port, MAD_FIELDS field) const {
  ibnd_port_t* found = nodes_[fabric_.port(port).node]->ports[fabric_.port(port).number];
  return found == nullptr ? 0 : field_of(*found, field);
}

bool Discovery::can_reach(PortIndex port) const {
  return port == local_port_ || fabric_.delivering_port(port) != kNone;
}

MadRequest Discovery::get(PortIndex port, unsigned attribute, unsigned modifier) const {
  MadRequest request;
  request.header.mgtclass = IB_SMI_DIRECT_CLASS;
  request.header.method = IB_MAD_METHOD_GET;
  request.header.attr = {attribute, modifier};
  request.header.dataoffs = IB_SMP_DATA_OFFS;
  request.header.datasz = IB_SMP_DATA_SIZE;
  request.header.mkey = m_key_;
  ib_dr_path_t& route = request.address.drpath;
  if (port != local_port_) {
    // A host answers for the port on which it is asked.
    const Port& last = fabric_.port(fabric_.delivering_port(port));
    route = nodes_[last.node]->path_portid.drpath;
    if (last.node != fabric_.port(port).node && route.cnt + 1 < IB_SUBNET_PATH_HOPS_MAX)
      route.p[++route.cnt] = last.number;
  }
  route.drslid = route.drdlid = 0xFFFF;
  return request;
}

}  // namespace lanewise
