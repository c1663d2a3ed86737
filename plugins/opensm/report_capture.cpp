#include "plugins/opensm/report_capture.hpp"

#include <algorithm>

#include "plugins/opensm/capture.hpp"
#include "plugins/opensm/groups.hpp"
#include "plugins/opensm/lane_options.hpp"
#include "plugins/opensm/port_facts.hpp"
#include "plugins/opensm/sa_ports.hpp"

namespace lanewise::opensm {
namespace {

std::map<std::string, std::string> options_of(const osm_subn_opt_t& from) {
  const auto flag = [](boolean_t value) { return value != FALSE ? "TRUE" : "FALSE"; };
  std::map<std::string, std::string> options{
      {"allow_both_pkeys", flag(from.allow_both_pkeys)},
      {"lash_start_vl", std::to_string(from.lash_start_vl)},
      {"lmc", std::to_string(from.lmc)},
      {"max_op_vls", std::to_string(from.max_op_vls)},
      {"qos", flag(from.qos)},
      {"subnet_timeout", std::to_string(from.subnet_timeout)},
      {"use_original_extended_sa_rates_only", flag(from.use_original_extended_sa_rates_only)}};
  for (const auto& [prefix, qos] :
       {std::pair<std::string, const osm_qos_options_t*>("qos_", &from.qos_options),
        {"qos_ca_", &from.qos_ca_options},
        {"qos_rtr_", &from.qos_rtr_options},
        {"qos_swe_", &from.qos_swe_options},
        {"qos_sw0_", &from.qos_sw0_options}}) {
    if (qos->sl2vl != nullptr) options[prefix + "sl2vl"] = qos->sl2vl;
    if (qos->vlarb_high != nullptr) options[prefix + "vlarb_high"] = qos->vlarb_high;
    if (qos->vlarb_low != nullptr) options[prefix + "vlarb_low"] = qos->vlarb_low;
    if (qos->high_limit >= 0) options[prefix + "high_limit"] = std::to_string(qos->high_limit);
  }
  return options;
}

std::vector<ArbitrationEntry> entries_in(std::span<const ib_vl_arb_table_t> blocks,
                                         std::size_t count) {
  std::vector<ArbitrationEntry> entries;
  for (const ib_vl_arb_table_t& block : blocks) {
    for (const ib_vl_arb_element_t& entry : block.vl_entry) {
      if (entries.size() < count)
        entries.push_back({static_cast<Vl>(entry.vl & 0xFU), entry.weight});
    }
  }
  return entries;
}

class Copier {
 public:
  Copier(osm_opensm_t& osm, const Fabric& fabric) : osm_(osm), fabric_(fabric) {
    for (const Node& node : fabric.nodes()) {
      osm_node_t* found = osm_get_node_by_guid(&osm.subn, cl_hton64(raw(node.guid)));
      for (unsigned number = 0; number <= node.port_count; ++number)
        ports_.push_back(osm_node_get_physp_ptr(found, number));
    }
  }

  [[nodiscard]] std::vector<std::uint8_t> mtus() const {
    std::vector<std::uint8_t> codes;
    codes.reserve(ports_.size());
    for (const osm_physp_t* port : ports_) {
      const Mtu mtu =
          port == nullptr ? kLargestMtu : Mtu{ib_port_info_get_mtu_cap(&port->port_info)};
      codes.push_back(raw(std::clamp(mtu, kSmallestMtu, kLargestMtu)));
    }
    return codes;
  }

  [[nodiscard]] Matrix<PortNumber> forwarding() const {
    std::vector<SwitchTable> tables(fabric_.switch_count());
    for (SwitchIndex index = 0; index < fabric_.switch_count(); ++index) {
      const osm_switch_t& sw = switch_at(index);
      if (sw.lft != nullptr)
        tables[index] = {sw.lft, std::min<std::size_t>(sw.lft_size, sw.max_lid_ho + 1U)};
    }
    return forwarding_of(fabric_, tables);
  }

  [[nodiscard]] std::vector<MulticastGroup> groups() const {
    std::vector<MulticastGroup> found;
    for (unsigned mlid = IB_LID_MCAST_START_HO; mlid <= osm_.subn.max_mcast_lid_ho; ++mlid) {
      const osm_mgrp_box_t* box = osm_get_mbox_by_mlid(&osm_.subn, cl_hton16(mlid));
      if (box == nullptr) continue;
      const Group group = capture_group(*box, fabric_);
      const MulticastTree tree = group.members.size() < 2 ? MulticastTree() : tree_of(mlid);
      for (std::uint8_t sl = 0; !tree.empty() && sl < kSlCount; ++sl) {
        if (group.sls[sl]) found.push_back({static_cast<Lid>(mlid), Sl{sl}, tree});
      }
    }
    return found;
  }

  void copy_lanes(LaneCollector& lanes) const {
    for (std::uint32_t node = 0; node < fabric_.nodes().size(); ++node) {
      for (const auto& [in, out] : turns_in(fabric_, node)) {
        osm_physp_t* port = ports_[out];
        if (port == nullptr || !has_sl_map(*port)) continue;
        lanes.set_map(in, out, map_of(*port, fabric_.port(in).number));
        if (in != out) continue;
        const std::span<const ib_vl_arb_table_t> blocks(port->vl_arb);
        lanes.set_arbitration(out, {entries_in(blocks.last(2), port->port_info.vl_arb_high_cap),
                                    entries_in(blocks.first(2), port->port_info.vl_arb_low_cap)});
      }
    }
  }

 private:
  [[nodiscard]] osm_switch_t& switch_at(SwitchIndex index) const {
    return *ports_[fabric_.port_index(index, 0)]->p_node->sw;
  }

  [[nodiscard]] MulticastTree tree_of(std::uint16_t mlid) const {
    MulticastTree tree;
    for (SwitchIndex index = 0; index < fabric_.switch_count(); ++index) {
      const osm_mcast_tbl_t& table = switch_at(index).mcast_tbl;
      if (table.p_mask_tbl == nullptr || mlid - IB_LID_MCAST_START_HO >= table.mft_depth) continue;
      const auto& masks = (*table.p_mask_tbl)[mlid - IB_LID_MCAST_START_HO];
      for (unsigned number = 0; number <= fabric_.switches()[index].port_count; ++number) {
        if ((cl_ntoh16(masks[number / IB_MCAST_MASK_SIZE]) >> number % IB_MCAST_MASK_SIZE & 1U) !=
            0)
          tree.push_back(fabric_.port_index(index, number));
      }
    }
    return tree;
  }

  [[nodiscard]] SlToVl map_of(osm_physp_t& out, PortNumber in) const {
    const osm_routing_engine* engine = osm_.routing_engine_used;
    const bool engine_maps = engine != nullptr && engine->update_sl2vl != nullptr;
    // A table for all input ports at once is not copied to that of a base port 0.
    if (!engine_maps && is_base_port_zero(*out.p_node, in)) in = 1;
    const ib_slvl_table_t* held = osm_physp_get_slvl_tbl(&out, out.p_node->sw == nullptr ? 0 : in);
    SlToVl map{};
    for (std::uint8_t sl = 0; sl < kSlCount; ++sl) map[sl] = Vl{ib_slvl_table_get(held, sl)};
    return map;
  }

  osm_opensm_t& osm_;
  const Fabric& fabric_;
  std::vector<osm_physp_t*> ports_;  // by PortIndex
};

}  // namespace

Result<std::shared_ptr<SnapshotDraft>> capture_snapshot(osm_opensm_t& osm) {
  return capture_subnet(osm).transform([&](Capture capture) {
    auto draft = std::make_shared<SnapshotDraft>(SnapshotDraft{{std::move(capture.fabric), true}});
    Snapshot& snapshot = draft->snapshot;
    const Copier copier(osm, snapshot.fabric);
    if (osm.routing_engine_used != nullptr) snapshot.engine = osm.routing_engine_used->name;
    snapshot.mtus = copier.mtus();
    InstalledTables& tables = snapshot.tables.emplace();
    tables.forwarding = copier.forwarding();
    tables.groups = copier.groups();
    if (osm.subn.opt.qos != FALSE) copier.copy_lanes(draft->lanes.emplace(snapshot.fabric));

    qos::Roster roster = capture_roster(osm.subn, snapshot.fabric);
    snapshot.sa.options = options_of(osm.subn.opt);
    snapshot.sa.manager = roster.manager;
    for (qos::Partition& from : roster.partitions) {
      snapshot.sa.partitions.push_back({raw(from.pkey), std::move(from.name), from.sl,
                                        std::move(from.full), std::move(from.limited)});
    }
    draft->named_sls = capture_lane_config(osm.subn).named_sls;
    return draft;
  });
}

}  // namespace lanewise::opensm
