// Topologies with a line for each direction of a cable. Neither gives the LMC.
#pragma once

#include <string_view>

#include "routing/fabric/fabric.hpp"

namespace lanewise {

// Both throw Unreadable, and leave ports without a LID as they are.

// `ibnetdiscover -p`. It has no node GUIDs, so each port of a host becomes a node of its own.
Fabric read_port_list(std::string_view text, std::string_view source);

// OpenSM's opensm-subnet.lst.
Fabric read_subnet_list(std::string_view text, std::string_view source);
std::string write_subnet_list(const Fabric& fabric);

// What a format without escapes can hold of a name: control characters and `reserved` are blanked.
std::string plain_name(std::string_view name, std::string_view reserved);

}  // namespace lanewise
