#pragma once

#include "plugins/opensm/headers.hpp"
#include "routing/lanes/lane_config.hpp"

namespace lanewise::opensm {

// From opensm.conf and the partitions, as OpenSM has last read them.
LaneConfig capture_lane_config(const osm_subn_t& subnet);

}  // namespace lanewise::opensm
