#include "plugins/opensm/sa_tables.hpp"

#include "plugins/opensm/install.hpp"
#include "plugins/opensm/lane_options.hpp"
#include "plugins/opensm/port_facts.hpp"
#include "routing/lanes/arbitration.hpp"
#include "routing/lanes/port_config.hpp"

namespace lanewise::opensm {
namespace {

SlToVl table_in(const ib_slvl_table_t& wire) {
  SlToVl table{};
  for (std::uint8_t sl = 0; sl < kSlCount; ++sl) table[sl] = Vl{ib_slvl_table_get(&wire, sl)};
  return table;
}

class Reader {
 public:
  Reader(osm_opensm_t& osm, const Fabric& fabric)
      : osm_(osm), fabric_(fabric), config_(capture_lane_config(osm.subn)) {
    for (const Node& node : fabric.nodes()) {
      osm_node_t* found = osm_get_node_by_guid(&osm.subn, cl_hton64(raw(node.guid)));
      for (unsigned number = 0; number <= node.port_count; ++number) {
        osm_physp_t* port = osm_node_get_physp_ptr(found, number);
        ports_.push_back(port);
        vls_.push_back(port == nullptr
                           ? 0
                           : vl_count(std::min(ib_port_info_get_op_vls(&port->port_info),
                                               coming_vls(osm, *port))));
      }
    }
  }

  // OpenSM zeroes a block of `lft` when it sends it, so a lost one leads no packet anywhere.
  void read_forwarding(SwitchIndex index, std::span<PortNumber> table) const {
    const osm_switch_t* sw = find_switch(osm_.subn, fabric_.switches()[index].guid);
    if (sw->lft != nullptr)
      std::copy_n(sw->lft, std::min<std::size_t>({table.size(), sw->lft_size, sw->max_lid_ho + 1U}),
                  table.begin());
  }

  [[nodiscard]] sa::PortLimits limits(PortIndex index) const {
    const osm_physp_t* port = ports_[index];
    if (port == nullptr) return {};
    const int is_extended = is_capable(*port, IB_PORT_CAP_HAS_EXT_SPEEDS) ? 1 : 0;
    return {Mtu{ib_port_info_get_mtu_cap(&port->port_info)},
            rate_with_code(ib_port_info_compute_rate(&port->port_info, is_extended))};
  }

  [[nodiscard]] SlSet carried(PortIndex in, PortIndex out) {
    osm_physp_t* port = ports_[out];
    if (port == nullptr) return {};
    if (osm_.subn.opt.qos == FALSE) return SlSet().set();
    const PortNumber inlet = port->p_node->sw == nullptr ? 0 : fabric_.port(in).number;
    const ib_slvl_table_t& held = *osm_physp_get_slvl_tbl(port, inlet);
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, &held, sizeof bytes);
    if (bytes == 0) return is_unacknowledged(out, inlet) ? SlSet() : SlSet().set();
    if (std::pair(bytes, vls_[out]) != last_table_) {
      last_table_ = {bytes, vls_[out]};
      last_carried_ = sa::carried_sls(table_in(held), vls_[out]);
    }
    return last_carried_;
  }

 private:
  // OpenSM zeroes its copy of a table when it sends it, and that looks like every SL on VL0.
  [[nodiscard]] bool is_unacknowledged(PortIndex out, PortNumber inlet) const {
    osm_physp_t& port = *ports_[out];
    const osm_routing_engine* engine = osm_.routing_engine_used;
    const bool engine_maps = engine != nullptr && engine->update_sl2vl != nullptr;
    // A table for all input ports at once is not copied to that of a base port 0.
    if (!has_sl_map(port) || (!engine_maps && is_base_port_zero(*port.p_node, inlet))) return false;
    ib_slvl_table_t sent{};
    install_sl_to_vl(config_of(fabric_, config_, fabric_.port(out)).sl_to_vl, sent);
    if (engine_maps)
      engine->update_sl2vl(engine->context, &port, inlet,
                           port.p_node->sw == nullptr ? 0 : port.port_num, &sent);
    const unsigned vls = vl_count(ib_port_info_get_op_vls(&port.port_info));
    return std::ranges::any_of(table_in(sent), [&](Vl vl) { return fold(vl, vls) != Vl{0}; });
  }

  osm_opensm_t& osm_;
  const Fabric& fabric_;
  LaneConfig config_;
  std::vector<osm_physp_t*> ports_;  // by PortIndex
  std::vector<std::uint8_t> vls_;
  std::pair<std::uint64_t, std::uint8_t> last_table_;
  SlSet last_carried_;
};

}  // namespace

sa::PathTables capture_path_tables(osm_opensm_t& osm, const Fabric& fabric) {
  Reader reader(osm, fabric);
  return {fabric,
          {[&](SwitchIndex sw, std::span<PortNumber> table) { reader.read_forwarding(sw, table); },
           [&](PortIndex port) { return reader.limits(port); },
           [&](PortIndex in, PortIndex out) { return reader.carried(in, out); }}};
}

}  // namespace lanewise::opensm
