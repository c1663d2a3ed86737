// Mends all trees, and widens the repair as far as it must.
#pragma once

#include "routing/repair/repair.hpp"
#include "routing/repair/trees.hpp"

namespace lanewise::repair {

// `uplinks` are those of the multicast tree. Nothing if it gives up; the trees then have holes.
std::optional<Widening> mend_tables(const Channels& channels, Turns& turns, Trees& trees,
                                    std::vector<PortNumber>& uplinks);

}  // namespace lanewise::repair
