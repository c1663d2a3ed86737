// What a user calls a port: a description or its first word, a GUID or a LID; then /P2, [2] or :2.
#pragma once

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise {

// A switch without a number is its port 0, and a host without one its only cabled port.
Result<PortIndex> port_named(const Fabric& fabric, std::string_view name);

// The LID that `name` is, or else the first of that end port.
Result<Lid> lid_named(const Fabric& fabric, std::string_view name);

}  // namespace lanewise
