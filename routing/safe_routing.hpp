// The one way to tables that may be installed: an engine, then the verifier.
#pragma once

#include <functional>

#include "routing/lash/engine.hpp"
#include "routing/verify/verifier.hpp"

namespace lanewise {

using Engine = std::function<Result<Routes>(const Fabric&, const LashSettings&)>;

struct SafeRouting {
  Routes routes;
  Proof proof;
  // Empty unless the engine failed, and these are the single-lane routes of the last resort.
  Diagnostics setbacks;
};

Result<SafeRouting> route_safely(const Fabric& fabric, const LashSettings& settings,
                                 const Engine& engine = route_lash);

}  // namespace lanewise
