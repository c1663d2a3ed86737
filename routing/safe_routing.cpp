#include "routing/safe_routing.hpp"

#include <exception>

#include "routing/state/pins.hpp"

namespace lanewise {
namespace {

Result<SafeRouting> attempt(const Fabric& fabric, unsigned threads,
                            const std::function<Result<Proposal>()>& propose) {
  try {
    return propose().and_then([&](Proposal proposal) {
      return Proof::of(fabric, proposal.routes, threads).map([&](Proof proof) {
        SafeRouting routing{std::move(proposal.routes), std::move(proof)};
        routing.warnings = std::move(proposal.warnings);
        routing.notes = std::move(proposal.notes);
        routing.pins = pins_of(fabric, routing.routes, {});
        routing.pins.memory = std::move(proposal.memory);
        routing.widening = proposal.widening;
        return routing;
      });
    });
  } catch (const std::exception& error) {
    return fail({"RTE001", std::string("routing stopped: ") + error.what(),
                 "check free memory; if there is enough, report this with the fabric's topology"});
  }
}

}  // namespace

Result<SafeRouting> route_safely(const Fabric& fabric, const RoutingSettings& settings,
                                 const Engine& engine, const Routed* previous) {
  const std::string memory = previous != nullptr ? previous->pins.memory : "";
  auto routing =
      attempt(fabric, settings.threads, [&] { return engine.route(fabric, settings, memory); });
  if (!routing) {
    Diagnostics setbacks = std::move(routing.error());
    setbacks.push_back(
        {"RTE002",
         "using single-lane routes instead, which are safe but may be longer and less balanced",
         "report the error above with the fabric's topology"});
    routing = attempt(fabric, settings.threads, [&] {
      return route_single_lane(fabric, settings).map([&](Routes routes) {
        return Proposal{std::move(routes), memory};
      });
    });
    if (!routing) return routing;
    routing->setbacks = std::move(setbacks);
    routing->method = Method::last_resort;
  }
  routing->pins.engine = engine.name;
  return routing;
}

}  // namespace lanewise
