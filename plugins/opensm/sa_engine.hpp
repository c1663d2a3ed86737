#pragma once

#include "plugins/opensm/headers.hpp"
#include "routing/fabric/diagnostic.hpp"
#include "sa/sl_table.hpp"

namespace lanewise::opensm {

// The answers of an engine that has a path_sl and is not ours. The caller holds OpenSM's lock, and
// has captured `fabric` under the same hold.
Result<sa::SlTable> copy_path_sls(const osm_routing_engine& engine, const Fabric& fabric);

}  // namespace lanewise::opensm
