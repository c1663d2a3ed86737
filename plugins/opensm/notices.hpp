#pragma once

#include "plugins/opensm/headers.hpp"

namespace lanewise::opensm {

// Tells the subscribers of trap 69 to ask for their paths again. It takes OpenSM's lock.
void send_repath(osm_opensm_t& osm);

}  // namespace lanewise::opensm
