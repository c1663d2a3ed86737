#include "tools/plan.hpp"

#include <nlohmann/json.hpp>
#include <thread>

#include "routing/fabric/builder.hpp"
#include "routing/summary.hpp"

namespace lanewise {
namespace {

std::string to_json(const Fabric& fabric, const SafeRouting& routing) {
  const Summary summary = summarise(fabric, routing);
  const nlohmann::ordered_json figures{
      {"switches", fabric.switch_count()}, {"end_ports", summary.end_ports},
      {"layers", summary.layers},          {"stretch", summary.stretch},
      {"max_load", summary.max_load},      {"sl0_safe", routing.proof.sl0_is_safe()}};
  return figures.dump();
}

}  // namespace

ExitCode plan(const Fabric& loaded, const PlanRequest& request) {
  FabricBuilder builder(loaded);
  builder.set_vls_everywhere(static_cast<std::uint8_t>(request.vls));
  const Fabric fabric = builder.build().value();
  const auto routing =
      route_safely(fabric, {{}, request.max_layers, std::thread::hardware_concurrency()});
  if (!routing) return report(routing.error(), ExitCode::finding);
  fmt::print("{}\n", request.json ? to_json(fabric, *routing) : describe(fabric, *routing));
  return report(routing->setbacks, routing->setbacks.empty() ? ExitCode::fine : ExitCode::finding);
}

}  // namespace lanewise
