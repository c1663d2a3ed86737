// What OpenSM finds when it loads liblanewise.so.
#include <syslog.h>

#include <memory>

#include "plugins/opensm/log.hpp"
#include "plugins/plugin.hpp"

namespace {

using lanewise::Plugin;
namespace opensm = lanewise::opensm;

// Builds of one OpenSM version differ in layout by their configure options.
bool has_our_layout(const osm_opensm_t& osm) {
  return osm.subn.p_osm == &osm && osm.sm.p_log == &osm.log && osm.sa.p_lock == &osm.lock;
}

void* create(osm_opensm_t* osm) {
  if (!has_our_layout(*osm)) {
    // Not even OpenSM's log is where it is expected.
    syslog(LOG_ERR,
           "lanewise: ERR PLG003: built for another build of OpenSM; rebuild it with this one's "
           "headers");
    return nullptr;
  }
  return opensm::guarded<void*>(*osm, "loading", nullptr, [&]() -> void* {
    const char* text = osm->subn.opt.event_plugin_options;
    const lanewise::Options options = lanewise::parse_options(text != nullptr ? text : "");
    opensm::log_errors(*osm, options.problems);
    auto plugin = std::make_unique<Plugin>(*osm, options);
    plugin->install();
    return plugin.release();
  });
}

// OpenSM has stopped all threads and dropped its engines by now.
void destroy(void* plugin) { delete static_cast<Plugin*>(plugin); }

void report(void* plugin, osm_epi_event_id_t event, void* /*data*/) {
  static_cast<Plugin*>(plugin)->on_event(event);
}

}  // namespace

extern "C" {
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): OpenSM looks it up by name
[[gnu::visibility("default")]] osm_event_plugin_t osm_event_plugin{OSM_VERSION, create, destroy,
                                                                   report};
}
