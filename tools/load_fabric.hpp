#pragma once

#include <string>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"

namespace lanewise {

// A topology file, or a generator spec if there is no such file and the name has a colon.
Result<Fabric> load_fabric(const std::string& name);

}  // namespace lanewise
