#include "tools/plan.hpp"

#include <deque>
#include <nlohmann/json.hpp>
#include <thread>

#include "routing/fabric/builder.hpp"
#include "routing/summary.hpp"

namespace lanewise {
namespace {

// Directed routes reach 63 hops, so no subnet is wider than twice that.
Result<void> check_width(const Fabric& fabric) {
  constexpr unsigned kWidest = 2 * 63;
  std::vector<unsigned> hops(fabric.switch_count(), kNone);
  for (SwitchIndex start = 0; start < fabric.switch_count(); ++start) {
    if (hops[start] != kNone) continue;
    hops[start] = 0;
    for (std::deque<SwitchIndex> queue{start}; !queue.empty(); queue.pop_front()) {
      const Node& node = fabric.switches()[queue.front()];
      if (hops[queue.front()] > kWidest) {
        return fail({"CLI003",
                     fmt::format("{} is more than {} hops from {}", in_quotes(node.name), kWidest,
                                 in_quotes(fabric.switches()[start].name)),
                     "a subnet manager reaches 63 hops, so add cables or split the fabric"});
      }
      for (const Port& port : fabric.ports().subspan(node.first_port, node.port_count + 1U)) {
        if (port.peer_switch == kNone || hops[port.peer_switch] != kNone) continue;
        hops[port.peer_switch] = hops[queue.front()] + 1;
        queue.push_back(port.peer_switch);
      }
    }
  }
  return {};
}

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
  if (const auto narrow = check_width(loaded); !narrow)
    return report(narrow.error(), ExitCode::bad_input);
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
