#include "plugins/opensm/groups.hpp"

#include <algorithm>
#include <cstddef>

#include "plugins/opensm/capture.hpp"

namespace lanewise::opensm {

Sl sl_of(const osm_mgrp_t& group) {
  std::uint8_t sl = 0;
  ib_member_get_sl_flow_hop(group.mcmember_rec.sl_flow_hop, &sl, nullptr, nullptr);
  return Sl{sl};
}

Group capture_group(const osm_mgrp_box_t& box, const Fabric& fabric) {
  Group result;
  for (const cl_list_item_t* item = cl_qlist_head(&box.mgrp_list);
       item != cl_qlist_end(&box.mgrp_list); item = cl_qlist_next(item)) {
    const auto* group = reinterpret_cast<const osm_mgrp_t*>(reinterpret_cast<const char*>(item) -
                                                            offsetof(osm_mgrp_t, list_item));
    result.sls.set(raw(sl_of(*group)));
    for (const osm_mcm_port_t* member : objects_in<osm_mcm_port_t>(group->mcm_port_tbl)) {
      const PortIndex port = find_port(fabric, *member->port->p_physp);
      if (port != kNone) result.members.push_back(port);
    }
  }
  std::ranges::sort(result.members);
  result.members.erase(std::unique(result.members.begin(), result.members.end()),
                       result.members.end());
  return result;
}

}  // namespace lanewise::opensm
