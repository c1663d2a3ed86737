// Takes the tables of one fabric over to what it has become.
#pragma once

#include "routing/tables/routed.hpp"

namespace lanewise {

struct Carried {
  // Both have kNoPort for what is new, and may point to cables that are gone.
  Matrix<PortNumber> forwarding;
  std::vector<PortNumber> multicast_uplink;

  std::vector<PortIndex> new_trunks;  // ports; also those that have gained VLs
};

Carried carry_over(const Routed& previous, const Fabric& fabric);

}  // namespace lanewise
