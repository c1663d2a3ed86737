// Ties the state file to OpenSM.
#pragma once

#include "plugins/opensm/headers.hpp"
#include "plugins/state_keeper.hpp"

namespace lanewise {

// For OpenSM's cache directory, with warnings going to its log.
std::unique_ptr<StateKeeper> open_state(osm_opensm_t& osm);

// Takes all of OpenSM's events, before anything that reads the state does.
void follow_mastership(StateKeeper& state, osm_opensm_t& osm, osm_epi_event_id_t event) noexcept;

}  // namespace lanewise
