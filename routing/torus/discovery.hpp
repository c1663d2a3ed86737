// Finds the torus in a fabric, with no help from a file.
#pragma once

#include "routing/torus/placement.hpp"

namespace lanewise::torus {

// Empty if the fabric is no torus or mesh, not even a damaged one. Datelines and the order of the
// axes depend on the GUIDs, and not on which cables are missing.
std::optional<Placement> find_torus(const Fabric& fabric, const Neighbours& neighbours);

}  // namespace lanewise::torus
