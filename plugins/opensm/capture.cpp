#include "plugins/opensm/capture.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "plugins/opensm/port_facts.hpp"
#include "routing/fabric/builder.hpp"

namespace lanewise::opensm {
namespace {

// Of a table's second block OpenSM writes only the remainder, so nothing at a size of 64.
std::uint8_t written_entries(unsigned capacity) {
  constexpr unsigned kBlock = IB_NUM_VL_ARB_ELEMENTS_IN_BLOCK;
  return capacity <= kBlock ? capacity : kBlock + capacity % kBlock;
}

LinkRate rate_of(const osm_physp_t& port) {
  const ib_port_info_t& info = port.port_info;
  LinkRate rate;
  rate.width = widest_of(info.link_width_active).value_or(rate.width);
  const unsigned extended = is_capable(port, IB_PORT_CAP_HAS_EXT_SPEEDS)
                                ? ib_port_info_get_link_speed_ext_active(&info)
                                : 0;
  rate.speed = fastest_of(ib_port_info_get_link_speed_active(&info), extended).value_or(rate.speed);
  if (rate.speed == LaneSpeed::qdr && (port.ext_port_info.link_speed_active & FDR10) != 0)
    rate.speed = LaneSpeed::fdr10;
  return rate;
}

NodeKind kind_of(const osm_node_t& node) {
  if (node.sw != nullptr) return NodeKind::switch_node;
  return osm_node_get_type(&node) == IB_NODE_TYPE_ROUTER ? NodeKind::router : NodeKind::host;
}

class Capturer {
 public:
  explicit Capturer(osm_opensm_t& osm) : osm_(osm) {}

  Result<Capture> capture() {
    const auto nodes = objects_in<osm_node_t>(osm_.subn.node_guid_tbl);
    handles_.reserve(nodes.size());
    for (osm_node_t* node : nodes) {
      prefetch_ports(*node);
      handles_[node] =
          builder_.add_node(kind_of(*node), guid_of(node),
                            node->print_desc != nullptr ? node->print_desc : "", port_count(node));
    }
    for (osm_node_t* node : nodes) {
      const std::uint32_t handle = handles_.at(node);
      for (unsigned number = 0; number <= port_count(node); ++number) {
        if (const osm_physp_t* port = osm_node_get_physp_ptr(node, number)) add_port(handle, *port);
      }
    }
    for (const osm_port_t* port : objects_in<osm_port_t>(osm_.subn.port_guid_tbl))
      add_address(*port);
    return builder_.build().transform([&](Fabric fabric) {
      Capture capture{std::move(fabric), std::move(gaining_vls_)};
      for (const auto& [port, lanes] : coming_lanes_) builder_.set_lanes(port, lanes);
      if (!coming_lanes_.empty()) capture.settled = builder_.build().value();
      return capture;
    });
  }

 private:
  static PortNumber port_count(const osm_node_t* node) {
    return std::min<unsigned>(kMaxPorts, node->physp_tbl_size - 1);
  }

  // A sweep leaves none of them in the cache, and waiting for each in turn takes as long as a
  // repair.
  static void prefetch_ports(const osm_node_t& node) {
    for (const osm_physp_t& port : std::span(&node.physp_table[0], node.physp_tbl_size)) {
      __builtin_prefetch(&port.port_info);
      __builtin_prefetch(&port.ext_port_info);
      __builtin_prefetch(&port.port_guid);
      __builtin_prefetch(&port.healthy);
    }
  }

  void add_port(std::uint32_t handle, const osm_physp_t& port) {
    const FabricBuilder::PortRef own{handle, port.port_num};
    const osm_physp_t* peer = port.port_num == 0 ? nullptr : port.p_remote_physp;
    const ib_port_info_t& info = port.port_info;
    const std::uint8_t present = ib_port_info_get_op_vls(&info);
    const std::uint8_t coming = coming_vls(osm_, port);
    // Where OpenSM writes no SL2VL table, only routes that need one lane are safe.
    const bool has_map = has_sl_map(port);
    const auto lanes_at = [&](unsigned code) {
      return PortLanes{has_map ? vl_count(code) : std::uint8_t{1},
                       written_entries(info.vl_arb_high_cap), written_entries(info.vl_arb_low_cap)};
    };
    builder_.set_lanes(own, lanes_at(std::min(present, coming)));
    if (vl_count(coming) > vl_count(present)) {
      gaining_vls_.emplace_back(guid_of(port.p_node), port.port_num);
      coming_lanes_.emplace_back(own, lanes_at(coming));
    }
    if (peer == nullptr || peer->p_remote_physp != &port) return;
    const auto far = handles_.find(peer->p_node);
    if (far == handles_.end()) return;
    // Like the stock engines, keep off cables between switches that OpenSM has marked as failing.
    const bool is_failing = port.p_node->sw != nullptr && peer->p_node->sw != nullptr &&
                            osm_link_is_healthy(&port) == FALSE;
    if (!is_failing) builder_.connect(own, {far->second, peer->port_num}, rate_of(port));
  }

  // A port that missed its new LID still shows an old one, which another port may own by now.
  void add_address(const osm_port_t& port) {
    const Address address{Guid{cl_ntoh64(port.guid)}, Lid{cl_ntoh16(osm_port_get_base_lid(&port))},
                          osm_port_get_lmc(&port)};
    unsigned owned = 0;
    while (owned < address.lid_count() &&
           osm_get_port_by_lid_ho(&osm_.subn, raw(address.lid_at(owned))) == &port)
      ++owned;
    if (owned > 0)
      builder_.set_address(
          {handles_.at(port.p_node), port.p_physp->port_num},
          {address.guid, address.lid, static_cast<std::uint8_t>(std::bit_width(owned) - 1)});
  }

  osm_opensm_t& osm_;
  FabricBuilder builder_;
  std::unordered_map<const osm_node_t*, std::uint32_t> handles_;
  std::vector<PortName> gaining_vls_;
  std::vector<std::pair<FabricBuilder::PortRef, PortLanes>> coming_lanes_;
};

}  // namespace

Result<Capture> capture_subnet(osm_opensm_t& osm) { return Capturer(osm).capture(); }

PortIndex find_port(const Fabric& fabric, const osm_physp_t& port) noexcept {
  return fabric.find_port(guid_of(port.p_node), port.port_num);
}

}  // namespace lanewise::opensm
