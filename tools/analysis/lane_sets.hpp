// Sets of SLs or VLs, for people to read.
#pragma once

#include <string>
#include <vector>

#include "routing/fabric/ids.hpp"

namespace lanewise {

std::vector<unsigned> members_of(SlSet set);

// "0-3, 8", or "none".
std::string listed(SlSet set);

}  // namespace lanewise
