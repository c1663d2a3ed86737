#pragma once

#include "routing/repair/trees.hpp"

namespace lanewise::repair {

// In whole trees, moves switches onto shorter paths, and onto the `idle` channels where that is no
// longer and evens the load. A switch moves only if the paths of all behind it still fit.
void take_shortcuts(const Fabric& fabric, const Channels& channels, Turns& turns, Trees& trees,
                    std::span<const Channel> idle);

}  // namespace lanewise::repair
