// Reads what the policy and the SA need to know of end ports. The caller holds OpenSM's lock.
#pragma once

#include "plugins/opensm/headers.hpp"
#include "sa/resolver.hpp"

namespace lanewise::opensm {

// `fabric` must have been captured under the same hold of the lock.
qos::Roster capture_roster(const osm_subn_t& subnet, const Fabric& fabric);
sa::Directory capture_directory(const osm_subn_t& subnet, const qos::Roster& roster);

// These two also take an older roster.
sa::GuidTable capture_guids(const osm_subn_t& subnet, const qos::Roster& roster);
bool update_names(const osm_subn_t& subnet, qos::Roster& roster);  // false if none has changed

sa::Settings capture_sa_settings(const osm_subn_t& subnet, const Options& options);

}  // namespace lanewise::opensm
