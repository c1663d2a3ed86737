#include "plugins/state_events.hpp"

#include "plugins/opensm/log.hpp"
#include "plugins/opensm/notices.hpp"

namespace lanewise {

std::unique_ptr<StateKeeper> open_state(osm_opensm_t& osm) {
  const char* folder = std::getenv("OSM_CACHE_DIR");  // NOLINT(concurrency-mt-unsafe): never set
  return std::make_unique<StateKeeper>(
      folder != nullptr && *folder != '\0' ? folder : OSM_DEFAULT_CACHE_DIR,
      [&osm](const Diagnostic& problem) { opensm::log_errors(osm, {problem}); });
}

void follow_mastership(StateKeeper& state, osm_opensm_t& osm, osm_epi_event_id_t event) noexcept {
  opensm::guarded(osm, "reading the state file", true, [&] {
    // A subnet manager that finds a master never gets to the end of its sweep.
    const bool is_new_master =
        osm.subn.sm_state != IB_SMINFO_STATE_MASTER || osm.subn.coming_out_of_standby != FALSE;
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE && is_new_master) state.take_over();
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE) state.collect_request();
    if (event == OSM_EVENT_ID_UCAST_ROUTING_DONE) state.secure_new_sls();
    if (event == OSM_EVENT_ID_STATE_CHANGE) state.stand_by();
    return true;
  });
}

void announce_moved_sls(StateKeeper& state, osm_opensm_t& osm, const std::string& summary,
                        BackgroundWriter::Content list) {
  const std::filesystem::path path = state.folder() / "lanewise.moved";
  opensm::log_info(
      osm, summary + "; open connections keep their old SLs; the list is in " + path.string());
  state.writer().write(path, std::move(list));
  opensm::send_repath(osm);
}

}  // namespace lanewise
