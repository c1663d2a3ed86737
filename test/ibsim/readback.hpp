// What the simulated switches hold and the SA answers, as infiniband-diags report it.
#pragma once

#include "test/ibsim/subnet.hpp"
#include "test/support/audit.hpp"

namespace lanewise::test {

Fabric discover(const Subnet& subnet);

// Asks the subnet when first needed, so both arguments must outlive the result. The SA is asked
// with a hint's partition: 0x7fff for SL 0, and the SL itself as the key for the others.
Tables read_tables(const Subnet& subnet, const Fabric& fabric);

MulticastTree read_multicast_tree(const Subnet& subnet, const Fabric& fabric, Lid mlid);

}  // namespace lanewise::test
