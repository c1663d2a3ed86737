// Reads the tables that the switches have acknowledged. The caller holds OpenSM's lock, and has
// captured `fabric` under the same hold.
#pragma once

#include "plugins/opensm/headers.hpp"
#include "sa/path_tables.hpp"

namespace lanewise::opensm {

sa::PathTables capture_path_tables(osm_opensm_t& osm, const Fabric& fabric);

}  // namespace lanewise::opensm
