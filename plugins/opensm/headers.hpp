// OpenSM's headers, made fit for C++. Nothing else includes them.
#pragma once

// The standard headers that OpenSM's include come first, out of reach of the macro below.
#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

// clang-format off
#include <opensm/osm_config.h>  // before all others: it decides the layout of osm_opensm_t
// clang-format on

#pragma GCC visibility push(default)
#pragma GCC diagnostic push
#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define delete destroy  // a member of osm_event_plugin_t
#include <opensm/osm_event_plugin.h>
#undef delete
#pragma GCC diagnostic pop

#include <opensm/osm_multicast.h>
#include <opensm/osm_opensm.h>
#include <opensm/osm_partition.h>
#include <opensm/osm_prefix_route.h>
#include <opensm/osm_switch.h>
#include <opensm/osm_version.h>
#pragma GCC visibility pop

#include "routing/fabric/ids.hpp"

namespace lanewise::opensm {

inline Guid guid_of(const osm_node_t* node) {
  return Guid{cl_ntoh64(osm_node_get_node_guid(node))};
}

inline osm_switch_t* find_switch(osm_subn_t& subnet, Guid guid) {
  return osm_get_switch_by_guid(&subnet, cl_hton64(raw(guid)));
}

// For the tables whose objects begin with their map item.
template <class Object>
std::vector<Object*> objects_in(const cl_qmap_t& table) {
  std::vector<Object*> objects;
  objects.reserve(cl_qmap_count(&table));
  for (cl_map_item_t* item = cl_qmap_head(&table); item != cl_qmap_end(&table);
       item = cl_qmap_next(item)) {
    objects.push_back(reinterpret_cast<Object*>(item));
  }
  return objects;
}

}  // namespace lanewise::opensm
