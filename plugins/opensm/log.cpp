#include "plugins/opensm/log.hpp"

namespace lanewise::opensm {

void log_info(osm_opensm_t& osm, const std::string& line) {
  osm_log(&osm.log, OSM_LOG_INFO, "%s\n", line.c_str());
}

void log_errors(osm_opensm_t& osm, const Diagnostics& problems) {
  for (const Diagnostic& problem : problems)
    osm_log(&osm.log, OSM_LOG_ERROR, "lanewise: ERR %s\n", to_string(problem).c_str());
}

void log_warnings(osm_opensm_t& osm, const Diagnostics& warnings) {
  for (const Diagnostic& warning : warnings) log_info(osm, "lanewise: WARN " + to_string(warning));
}

void log_alarm(osm_opensm_t& osm, const Diagnostic& problem) {
  osm_log(&osm.log, OSM_LOG_SYS | OSM_LOG_ERROR, "lanewise: ERR %s\n", to_string(problem).c_str());
}

// Allocates nothing, since the exception may be for lack of memory.
void log_exception(osm_opensm_t& osm, const char* activity, const char* what) noexcept {
  osm_log(&osm.log, OSM_LOG_ERROR,
          "lanewise: ERR PLG001: %s failed: %s; check free memory, and report this if there is "
          "enough\n",
          activity, what);
}

}  // namespace lanewise::opensm
