// The file behind OpenSM's torus_config.
#pragma once

#include "plugins/opensm/headers.hpp"
#include "routing/torus/engine.hpp"

namespace lanewise {

// Reads it anew for each routing, as stock does. It need not exist.
TorusConfSource torus_file(const osm_opensm_t& osm);

}  // namespace lanewise
