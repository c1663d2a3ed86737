#include "plugins/opensm/notices.hpp"

#pragma GCC visibility push(default)
#include <opensm/osm_inform.h>
#pragma GCC visibility pop

namespace lanewise::opensm {

void send_repath(osm_opensm_t& osm) {
  constexpr std::uint8_t kGeneric = 0x80;
  ib_mad_notice_attr_t notice{};
  notice.generic_type = kGeneric | IB_NOTICE_TYPE_SUBN_MGMT;
  ib_notice_set_prod_type_ho(&notice, 4);  // a class manager
  notice.g_or_v.generic.trap_num = cl_hton16(SM_REPATH_TRAP);
  cl_plock_excl_acquire(&osm.lock);
  notice.issuer_lid = osm.subn.sm_base_lid;
  notice.issuer_gid.unicast.prefix = osm.subn.opt.subnet_prefix;
  notice.issuer_gid.unicast.interface_id = osm.subn.sm_port_guid;
  osm_report_notice(&osm.log, &osm.subn, &notice);
  cl_plock_release(&osm.lock);
}

}  // namespace lanewise::opensm
