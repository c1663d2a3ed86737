// A resolver without a subnet manager.
#pragma once

#include "sa/resolver.hpp"

namespace lanewise::sa {

// What a path record calls a cable's rate.
Rate rate_of(LinkRate link);

// For tables that are by LID, as an engine's are. It keeps references to its arguments.
TableSource table_source(const Fabric& fabric, const Matrix<PortNumber>& forwarding,
                         const LaneTables& lanes, Mtu mtu);

// The pkeys that the roster's partitions give each port, or the default partition if it has none.
std::function<EndTraits(const qos::End&)> traits_by_partitions(const qos::Roster& roster,
                                                               std::uint64_t subnet_prefix);

}  // namespace lanewise::sa
