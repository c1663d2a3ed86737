// What the operator has asked of SLs and VLs.
#pragma once

#include "routing/lanes/scopes.hpp"
#include "routing/tables/lane_tables.hpp"

namespace lanewise {

struct PortConfig {
  SlToVl sl_to_vl{};
  Arbitration arbitration;
};

// OpenSM's defaults: SL n on VL n, and the same weight for all, with VL0 at high priority.
PortConfig default_port_config();

struct LaneConfig {
  PortConfig hosts = default_port_config();
  PortConfig routers = default_port_config();
  PortConfig switch_ports = default_port_config();
  PortConfig switch_port_zero = default_port_config();

  // Each is a class, as SL 0 always is.
  SlSet named_sls;

  // lash_start_vl: lower VLs and SLs are left to the classes that name them.
  unsigned first_vl = 0;

  Scopes scopes{};
};

}  // namespace lanewise
