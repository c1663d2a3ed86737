#pragma once

#include "routing/tables/multicast.hpp"
#include "routing/verify/credit_loops.hpp"

namespace lanewise {

// What a group adds when all its members send on `sls`. Fails if a member misses the packets of
// another that it is connected to, by `part_of`.
Result<Waits> multicast_waits(const Fabric& fabric, const LaneTables& lanes,
                              std::span<const std::size_t> part_of,
                              std::span<const PortIndex> members, const MulticastTree& tree,
                              SlSet sls);

}  // namespace lanewise
