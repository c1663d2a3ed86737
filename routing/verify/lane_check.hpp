#pragma once

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/tables/lane_tables.hpp"

namespace lanewise {

// Whether ports really send SLs: on VLs that are operational and have weight.
class LaneCheck {
 public:
  // Keeps references to both arguments.
  LaneCheck(const Fabric& fabric, const LaneTables& lanes)
      : fabric_(fabric), lanes_(lanes), passed_(lanes.profiles.size()) {}

  // Of what comes to port `out` from `inlet`.
  Result<void> operator()(PortIndex out, Inlet inlet, SlSet sls);

 private:
  // Ports of one profile are mostly built alike, so each SL is judged once for all of them.
  struct Passed {
    PortLanes port;
    std::vector<SlSet> by_inlet;
  };

  const Fabric& fabric_;
  const LaneTables& lanes_;
  std::vector<Passed> passed_;  // by profile
};

}  // namespace lanewise
