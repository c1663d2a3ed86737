// Reads tables from the switches and hosts themselves. Every function throws Unreadable.
#pragma once

#include "tools/live/discovery.hpp"

namespace lanewise {

Matrix<PortNumber> read_forwarding(const Discovery& subnet, MadPort& port);
std::vector<MulticastGroup> read_multicast(const Discovery& subnet, MadPort& port);
LaneTables read_lanes(const Discovery& subnet, MadPort& port);

// Ports know neither a partition's name nor its SL.
std::vector<SaSetup::Partition> read_partitions(const Discovery& subnet, MadPort& port);

}  // namespace lanewise
