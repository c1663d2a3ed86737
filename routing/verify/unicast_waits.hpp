// Puts traced traffic on its VLs.
#pragma once

#include "routing/verify/credit_loops.hpp"
#include "routing/verify/trace.hpp"

namespace lanewise {

struct UnicastWaits {
  Waits asked;    // every class, on the SLs that the routing gives out
  Waits unasked;  // what hosts add to that by using SL 0 for all
};

// Fails if an SL that is given out is dropped or starved on its way.
Result<UnicastWaits> unicast_waits(const Fabric& fabric, const Routes& routes, const Trace& trace);

// Of listed traffic. Adds to `findings` the first SL that a trunk drops or starves.
Waits unicast_waits(const Fabric& fabric, const LaneTables& lanes, const Trace& trace,
                    Diagnostics& findings);

}  // namespace lanewise
