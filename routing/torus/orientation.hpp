// Of the many placements that fit a fabric equally well, the one that is always chosen.
#pragma once

#include "routing/torus/placement.hpp"

namespace lanewise::torus {

// Sets which axes wrap, and joins pairs of radix 2 into the rings of four that they are. A ring
// starts at the lowest GUID and a line at one end; both run towards the lower GUIDs.
Placement oriented(const Neighbours& neighbours, Placement placement);

}  // namespace lanewise::torus
