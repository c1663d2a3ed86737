// Copies what a snapshot holds out of OpenSM, whichever engine has routed.
#pragma once

#include <memory>

#include "plugins/opensm/headers.hpp"
#include "routing/formats/snapshot.hpp"
#include "routing/tables/lane_collector.hpp"

namespace lanewise::opensm {

// It lacks the policy and the path SLs, and its lane tables are not yet built.
struct SnapshotDraft {
  Snapshot snapshot;
  std::optional<LaneCollector> lanes{};  // empty if OpenSM programs none; refers to the fabric
  SlSet named_sls{};                     // by partitions and their groups
};

// The caller holds OpenSM's lock.
Result<std::shared_ptr<SnapshotDraft>> capture_snapshot(osm_opensm_t& osm);

}  // namespace lanewise::opensm
