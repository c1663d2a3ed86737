#pragma once

#include <exception>
#include <string>

#include "plugins/opensm/headers.hpp"
#include "routing/fabric/diagnostic.hpp"

namespace lanewise::opensm {

void log_info(osm_opensm_t& osm, const std::string& line);
void log_errors(osm_opensm_t& osm, const Diagnostics& problems);
void log_warnings(osm_opensm_t& osm, const Diagnostics& warnings);
// An error that goes to syslog and the console too.
void log_alarm(osm_opensm_t& osm, const Diagnostic& problem);
void log_exception(osm_opensm_t& osm, const char* activity, const char* what) noexcept;

// Every call from OpenSM that can throw goes through here, as no exception may unwind into C.
template <class Value, class Work>
Value guarded(osm_opensm_t& osm, const char* activity, Value on_failure, Work work) noexcept {
  try {
    return work();
  } catch (const std::exception& error) {
    log_exception(osm, activity, error.what());
  } catch (...) {
    log_exception(osm, activity, "unknown exception");
  }
  return on_failure;
}

}  // namespace lanewise::opensm
