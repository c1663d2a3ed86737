#include "plugins/opensm/lane_options.hpp"

#include "plugins/opensm/groups.hpp"
#include "qos/port_options.hpp"

namespace lanewise::opensm {
namespace {

PortConfig overridden(PortConfig config, const osm_qos_options_t& options) {
  if (options.sl2vl != nullptr) config.sl_to_vl = parse_sl_to_vl(options.sl2vl);
  if (options.vlarb_high != nullptr)
    config.arbitration.high = parse_arbitration(options.vlarb_high);
  if (options.vlarb_low != nullptr) config.arbitration.low = parse_arbitration(options.vlarb_low);
  return config;
}

}  // namespace

LaneConfig capture_lane_config(const osm_subn_t& subnet) {
  const osm_subn_opt_t& options = subnet.opt;
  const PortConfig common = overridden(default_port_config(), options.qos_options);
  LaneConfig config{overridden(common, options.qos_ca_options),
                    overridden(common, options.qos_rtr_options),
                    overridden(common, options.qos_swe_options),
                    overridden(common, options.qos_sw0_options),
                    {},
                    options.lash_start_vl};
  for (const osm_prtn_t* partition : objects_in<osm_prtn_t>(subnet.prtn_pkey_tbl)) {
    config.named_sls.set(partition->sl % kSlCount);
  }
  // The well-known groups are those that the partitions define.
  const cl_fmap_t* groups = &subnet.mgrp_mgid_tbl;
  for (const cl_fmap_item_t* item = cl_fmap_head(groups); item != cl_fmap_end(groups);
       item = cl_fmap_next(item)) {
    const auto* group = reinterpret_cast<const osm_mgrp_t*>(item);
    if (group->well_known != FALSE) config.named_sls.set(raw(sl_of(*group)));
  }
  return config;
}

}  // namespace lanewise::opensm
