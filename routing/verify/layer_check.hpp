#pragma once

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/tables/routes.hpp"

namespace lanewise {

// Whether every two switches that are connected, by `part_of`, have one layer for both ways, and
// each class an SL for it. Replies keep the request's SL, so a trace then covers them too.
Result<void> check_layers(const Fabric& fabric, const Routes& routes,
                          std::span<const std::size_t> part_of);

}  // namespace lanewise
