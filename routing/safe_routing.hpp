// The one way to tables that may be installed: an engine or a repair, then the verifier.
#pragma once

#include "routing/lash/engine.hpp"
#include "routing/verify/verifier.hpp"

namespace lanewise {

enum class Method : std::uint8_t { fresh, unchanged, repaired, last_resort };

struct SafeRouting {
  Routes routes;
  Proof proof;
  // Empty unless the engine failed, and these are the single-lane routes of the last resort.
  Diagnostics setbacks{};
  Diagnostics warnings{};
  std::vector<std::string> notes{};
  Pins pins{};
  Method method = Method::fresh;
  Widening widening = Widening::none;
};

// `previous` is the routing in force, if there is one.
Result<SafeRouting> route_safely(const Fabric& fabric, const RoutingSettings& settings,
                                 const Engine& engine = lash_engine(),
                                 const Routed* previous = nullptr);

}  // namespace lanewise
