#pragma once

#include "plugins/opensm/headers.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise::opensm {

// All multicast groups that share one multicast LID, and so one tree.
struct Group {
  std::vector<PortIndex> members;  // those that `fabric` has
  SlSet sls;
};

Group capture_group(const osm_mgrp_box_t& box, const Fabric& fabric);

Sl sl_of(const osm_mgrp_t& group);

}  // namespace lanewise::opensm
