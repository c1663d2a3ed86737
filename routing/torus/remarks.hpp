// What the operator is told about a torus.
#pragma once

#include "routing/fabric/diagnostic.hpp"
#include "routing/lanes/lane_config.hpp"
#include "routing/torus/datelines.hpp"

namespace lanewise::torus {

// Lists at most `most` of the switches and links that the layout lacks, or has no
// use for. Empty for a healthy torus.
std::string describe_damage(const Fabric& fabric, const TorusLayout& layout, const Lattice& lattice,
                            unsigned most);

// What is given up for want of SL bits or VLs.
std::vector<std::string> describe_shortages(const TorusLayout& layout, const Datelines& datelines,
                                            unsigned vls);

// Of SLs that the policy and the partitions name, and that do not get what they expect.
Diagnostics check_levels(SlSet named, const Datelines& datelines, unsigned vls);

}  // namespace lanewise::torus
