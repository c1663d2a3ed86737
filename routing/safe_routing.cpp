#include "routing/safe_routing.hpp"

#include <exception>

namespace lanewise {
namespace {

Result<SafeRouting> attempt(const Fabric& fabric, const LashSettings& settings,
                            const Engine& engine) {
  try {
    return engine(fabric, settings).and_then([&](Routes routes) {
      return Proof::of(fabric, routes, settings.threads).map([&](Proof proof) {
        return SafeRouting{std::move(routes), std::move(proof), {}};
      });
    });
  } catch (const std::exception& error) {
    return fail({"RTE001", std::string("routing stopped: ") + error.what(),
                 "check free memory; if there is enough, report this with the fabric's topology"});
  }
}

}  // namespace

Result<SafeRouting> route_safely(const Fabric& fabric, const LashSettings& settings,
                                 const Engine& engine) {
  auto wanted = attempt(fabric, settings, engine);
  if (wanted) return wanted;
  auto last_resort = attempt(fabric, settings, route_single_lane);
  if (last_resort) {
    last_resort->setbacks = std::move(wanted.error());
    last_resort->setbacks.push_back(
        {"RTE002",
         "using single-lane routes instead, which are safe but may be longer and less balanced",
         "report the error above with the fabric's topology"});
  }
  return last_resort;
}

}  // namespace lanewise
