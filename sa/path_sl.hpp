#pragma once

#include "routing/fabric/fabric.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

// The SL to answer for a path: that of its layer, in the class that `hint` names or else the
// default one. A path that is not in the routing gets the class's first SL.
Sl path_sl(const Fabric& fabric, const Routes& routes, Sl hint, Lid source,
           Lid destination) noexcept;

}  // namespace lanewise
