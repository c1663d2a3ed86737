#pragma once

#include <set>

#include "routing/fabric/fabric.hpp"

namespace lanewise::test {

// What a subnet manager on switch `seen_from` finds once the cables of the ports `cut` are pulled.
// Both are indices of `whole`. With kNone, nodes that are cut off stay.
Fabric damaged(const Fabric& whole, const std::set<PortIndex>& cut, SwitchIndex seen_from = 0);

std::set<PortIndex> ports_of(const Fabric& fabric, std::uint32_t node);
std::vector<PortIndex> trunks_of(const Fabric& fabric);

}  // namespace lanewise::test
