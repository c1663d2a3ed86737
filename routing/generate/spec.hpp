// A fabric in one line: SHAPE:SIZE[,NAME=NUMBER]..., such as torus:8x8x8,hosts=2,cut=3.
#pragma once

#include <string_view>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise {

// docs/fabrics.md lists the shapes and options.
Result<Fabric> generate_fabric(std::string_view spec);

}  // namespace lanewise
