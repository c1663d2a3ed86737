// lanewise plan: routes and verifies a fabric as the plugin would with OpenSM's default settings.
#pragma once

#include "routing/fabric/fabric.hpp"
#include "tools/outcome.hpp"

namespace lanewise {

struct PlanRequest {
  unsigned vls = 8;
  unsigned max_layers = kMaxDataVls;
  bool json = false;
};

ExitCode plan(const Fabric& loaded, const PlanRequest& request);

}  // namespace lanewise
