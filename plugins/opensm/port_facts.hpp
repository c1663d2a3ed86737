// What OpenSM knows of a port, and will do with it.
#pragma once

#include <algorithm>

#include "plugins/opensm/headers.hpp"

namespace lanewise::opensm {

// PortInfo codes 1 to 5 stand for 1, 2, 4, 8 and 15 VLs.
inline std::uint8_t vl_count(unsigned code) {
  return std::min(kMaxDataVls, 1U << (std::clamp(code, 1U, 5U) - 1));
}

// The code that this sweep will leave it with.
inline std::uint8_t coming_vls(osm_opensm_t& osm, const osm_physp_t& port) {
  const std::uint8_t present = ib_port_info_get_op_vls(&port.port_info);
  if (port.port_num == 0 || port.p_remote_physp == nullptr) return present;
  return osm_physp_calc_link_op_vls(&osm.log, &osm.subn, &port, present);
}

// A switch has its capabilities on port 0.
inline bool is_capable(const osm_physp_t& port, ib_net32_t capability) {
  const osm_physp_t* holder =
      port.p_node->sw != nullptr ? osm_node_get_physp_ptr(port.p_node, 0) : &port;
  return holder != nullptr && (holder->port_info.capability_mask & capability) != 0;
}

inline bool is_base_port_zero(const osm_node_t& node, PortNumber number) {
  return number == 0 && node.sw != nullptr &&
         ib_switch_info_is_enhanced_port0(&node.sw->switch_info) == FALSE;
}

// Whether OpenSM writes SL2VL tables for what leaves by it.
inline bool has_sl_map(const osm_physp_t& port) {
  return !is_base_port_zero(*port.p_node, port.port_num) &&
         is_capable(port, IB_PORT_CAP_HAS_SL_MAP);
}

}  // namespace lanewise::opensm
