// What happens to a simulated subnet. `fabric` has its nodes and cables.
#pragma once

#include "routing/fabric/fabric.hpp"
#include "test/ibsim/subnet.hpp"

namespace lanewise::test {

// What ibsim calls a node of a file that write_net_file has made.
std::string simulator_name(const Fabric& fabric, std::uint32_t node);

void pull_cable(Subnet& subnet, const Fabric& fabric, PortIndex port);
void plug_cable(Subnet& subnet, const Fabric& fabric, PortIndex port);

// The first host of each switch joins the multicast group of that SL. Returns the group's LID.
Lid join_group(const Subnet& subnet, const Fabric& fabric, const std::vector<SwitchIndex>& switches,
               unsigned sl);

}  // namespace lanewise::test
