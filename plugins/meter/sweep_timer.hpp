#pragma once

#include "plugins/opensm/headers.hpp"

namespace lanewise::meter {

// Times the first routing engine's callbacks and the first plugin's events, and logs them when a
// sweep ends. The meter must come last in event_plugin_name.
void time_sweep(osm_opensm_t& osm, osm_epi_event_id_t event);

}  // namespace lanewise::meter
