#include "plugins/opensm/sa_ports.hpp"

namespace lanewise::opensm {
namespace {

template <class Visit>
void for_each_in(const cl_map_t& map, Visit visit) {
  for (cl_map_iterator_t item = cl_map_head(&map); item != cl_map_end(&map);
       item = cl_map_next(item))
    visit(item);
}

// The objects in these maps may be of ports that have left; the keys are their GUIDs.
std::vector<Guid> guids_in(const cl_map_t& members) {
  std::vector<Guid> guids;
  for_each_in(members,
              [&](cl_map_iterator_t item) { guids.push_back(Guid{cl_ntoh64(cl_map_key(item))}); });
  return guids;
}

bool is_tavor(const osm_node_t& node) {
  constexpr std::uint16_t kTavor = 23108;
  constexpr std::array<std::uint32_t, 4> kMakers{OSM_VENDOR_ID_MELLANOX, OSM_VENDOR_ID_TOPSPIN,
                                                 OSM_VENDOR_ID_SILVERSTORM, OSM_VENDOR_ID_VOLTAIRE};
  return cl_ntoh16(node.node_info.device_id) == kTavor &&
         std::ranges::contains(kMakers, cl_ntoh32(ib_node_info_get_vendor_id(&node.node_info)));
}

sa::EndTraits traits_of(const osm_subn_t& subnet, const osm_physp_t& port) {
  const ib_port_info_t& info = port.port_info;
  const ib_net16_t more =
      (info.capability_mask & IB_PORT_CAP_HAS_CAP_MASK2) != 0 ? info.capability_mask2 : 0;
  sa::EndTraits traits{{},
                       cl_ntoh64(info.subnet_prefix),
                       {(info.capability_mask & IB_PORT_CAP_HAS_EXT_SPEEDS) != 0,
                        (more & IB_PORT_CAP2_IS_LINK_WIDTH_2X_SUPPORTED) != 0,
                        (more & IB_PORT_CAP2_IS_LINK_SPEED_HDR_SUPPORTED) != 0},
                       subnet.opt.enable_quirks != FALSE && is_tavor(*port.p_node)};
  for_each_in(port.pkeys.keys, [&](cl_map_iterator_t item) {
    traits.pkeys.push_back(Pkey{cl_ntoh16(*static_cast<const ib_net16_t*>(cl_map_obj(item)))});
  });
  return traits;
}

// GUID 0 stands for the first router.
Guid router_of(const osm_subn_t& subnet, const osm_prefix_route_t& route) {
  const cl_qmap_t* routers = &subnet.rtr_guid_tbl;
  const cl_map_item_t* found =
      route.guid == 0 ? cl_qmap_head(routers) : cl_qmap_get(routers, route.guid);
  return found == cl_qmap_end(routers) ? Guid{} : Guid{cl_ntoh64(cl_qmap_key(found))};
}

}  // namespace

qos::Roster capture_roster(const osm_subn_t& subnet, const Fabric& fabric) {
  std::vector<qos::Partition> partitions;
  for (const osm_prtn_t* partition : objects_in<osm_prtn_t>(subnet.prtn_pkey_tbl)) {
    partitions.push_back(
        {Pkey{base_of(Pkey{cl_ntoh16(partition->pkey)})},
         {&partition->name[0], strnlen(&partition->name[0], sizeof partition->name)},
         static_cast<Sl>(partition->sl % kSlCount),
         guids_in(partition->full_guid_tbl),
         guids_in(partition->part_guid_tbl)});
  }
  return qos::roster_of(fabric, std::move(partitions), Guid{cl_ntoh64(subnet.sm_port_guid)});
}

sa::Directory capture_directory(const osm_subn_t& subnet, const qos::Roster& roster) {
  return {roster,
          [&](const qos::End& end) {
            return traits_of(subnet,
                             *osm_get_port_by_lid_ho(&subnet, raw(end.address.lid))->p_physp);
          },
          subnet.opt.allow_both_pkeys != FALSE};
}

sa::GuidTable capture_guids(const osm_subn_t& subnet, const qos::Roster& roster) {
  std::vector<sa::GuidTable::Alias> aliases;
  for (const osm_alias_guid_t* alias : objects_in<osm_alias_guid_t>(subnet.alias_port_guid_tbl))
    aliases.push_back(
        {Guid{cl_ntoh64(alias->alias_guid)}, Guid{cl_ntoh64(alias->p_base_port->guid)}});
  return sa::GuidTable(roster, aliases);
}

bool update_names(const osm_subn_t& subnet, qos::Roster& roster) {
  bool has_changed = false;
  for (qos::End& end : roster.ends) {
    const osm_node_t* node = osm_get_node_by_guid(&subnet, cl_hton64(raw(end.node)));
    if (node == nullptr || node->print_desc == nullptr || end.name == node->print_desc) continue;
    end.name = node->print_desc;
    has_changed = true;
  }
  return has_changed;
}

sa::Settings capture_sa_settings(const osm_subn_t& subnet, const Options& options) {
  sa::Settings settings{options.sl_conflict,
                        options.match_pkey,
                        std::min(PacketLife{subnet.opt.subnet_timeout}, kLongestLife),
                        cl_ntoh64(subnet.opt.subnet_prefix),
                        {},
                        subnet.opt.use_original_extended_sa_rates_only != FALSE,
                        subnet.opt.lmc};
  const cl_qlist_t* routes = &subnet.prefix_routes_list;
  for (const cl_list_item_t* item = cl_qlist_head(routes); item != cl_qlist_end(routes);
       item = cl_qlist_next(item)) {
    const auto& route = *reinterpret_cast<const osm_prefix_route_t*>(item);
    settings.prefix_routes.push_back({cl_ntoh64(route.prefix), router_of(subnet, route)});
  }
  return settings;
}

}  // namespace lanewise::opensm
