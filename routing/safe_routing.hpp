// The one way to tables that may be installed: an engine or a repair, then the verifier.
#pragma once

#include "routing/lash/engine.hpp"
#include "routing/verify/verifier.hpp"

namespace lanewise {

// All but the first keep every SL that is pinned.
enum class Method : std::uint8_t {
  fresh,
  unchanged,    // the same forwarding tables
  repaired,     // the old tables, mended
  replanned,    // new tables for a fabric that has gained cables or many hosts
  last_resort,  // single-lane routes
};

enum class Renewal : std::uint8_t {
  stopgap,   // for one sweep: only what must change does
  keep_sls,  // also makes use of what the fabric has gained
  fresh,
};

struct SafeRouting {
  Routes routes;
  Proof proof;
  // Why better ways to a routing have failed.
  Diagnostics setbacks{};
  Diagnostics warnings{};
  std::vector<std::string> notes{};
  Pins pins{};
  Method method = Method::fresh;
  Widening widening = Widening::none;
};

// `previous` is the routing in force, if there is one. Its SLs stay, unless `renewal`, another
// engine or a lower cap on layers asks for new ones.
Result<SafeRouting> route_safely(const Fabric& fabric, const RoutingSettings& settings,
                                 const Engine& engine = lash_engine(),
                                 const Routed* previous = nullptr,
                                 Renewal renewal = Renewal::keep_sls);

// The most pairs of host LIDs that a cable carries for each Mb/s. `load` is that of a Proof.
double peak_use(const Fabric& fabric, std::span<const std::uint64_t> load);

}  // namespace lanewise
