#pragma once

#include "routing/lash/tree.hpp"
#include "routing/lash/up_down.hpp"

namespace lanewise::lash {

// Up*/down* routes for everyone. `staged` exempts each path's first turn from the rule.
BaseRoutes route_in_one_layer(const SwitchGraph& graph, const UpDown& up_down, bool staged,
                              unsigned threads);

}  // namespace lanewise::lash
