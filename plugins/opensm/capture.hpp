// Reads OpenSM's subnet. The caller holds its lock.
#pragma once

#include <optional>

#include "plugins/opensm/headers.hpp"
#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise::opensm {

using PortName = std::pair<Guid, PortNumber>;

struct Capture {
  Fabric fabric;
  // OpenSM masks SL2VL tables with the VLs that a port has now, and only then sets new ones. So
  // `fabric` has the lower of both counts, and these are the ports that will have more.
  std::vector<PortName> gaining_vls;
  std::optional<Fabric> settled{};  // if there are any: with the VLs that they will have
};

Result<Capture> capture_subnet(osm_opensm_t& osm);

// kNone for a port that came after `fabric` was captured.
PortIndex find_port(const Fabric& fabric, const osm_physp_t& port) noexcept;

}  // namespace lanewise::opensm
