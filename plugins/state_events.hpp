// Ties the state file to OpenSM.
#pragma once

#include "plugins/opensm/headers.hpp"
#include "plugins/state_keeper.hpp"

namespace lanewise {

// For OpenSM's cache directory, with warnings going to its log.
std::unique_ptr<StateKeeper> open_state(osm_opensm_t& osm);

// Takes all of OpenSM's events, before anything that reads the state does.
void follow_mastership(StateKeeper& state, osm_opensm_t& osm, osm_epi_event_id_t event) noexcept;

// Logs `summary`, writes `list` to the file of moved SLs and sends a RePath notice. Call it without
// OpenSM's lock, once the SA answers with the new SLs.
void announce_moved_sls(StateKeeper& state, osm_opensm_t& osm, const std::string& summary,
                        BackgroundWriter::Content list);

}  // namespace lanewise
