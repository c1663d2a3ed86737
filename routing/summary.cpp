#include "routing/summary.hpp"

#include <fmt/format.h>

#include "routing/lash/switch_graph.hpp"

namespace lanewise {
namespace {

std::uint64_t fewest_hops(const Fabric& fabric) {
  const lash::SwitchGraph graph(fabric);
  std::vector<std::uint64_t> lids;
  for (const SwitchIndex sw : graph.switches()) lids.push_back(fabric.host_lids_on(sw));
  std::uint64_t hops = 0;
  for (const SwitchIndex target : graph.switches()) {
    const auto distances = graph.distances(target);
    for (const SwitchIndex sw : graph.switches()) {
      hops += distances[sw] == lash::kUnreachable ? 0 : lids[target] * lids[sw] * distances[sw];
    }
  }
  return hops;
}

std::string describe_classes(const Routes& routes) {
  std::vector<std::string> classes;
  for (const TrafficClass& traffic : routes.classes) {
    std::vector<unsigned> sls;
    for (const Sl sl : traffic.sl_of_layer) sls.push_back(raw(sl));
    classes.push_back(fmt::format("class {} on SL {}", raw(traffic.hint), fmt::join(sls, ",")));
  }
  return fmt::to_string(fmt::join(classes, "; "));
}

}  // namespace

Summary summarise(const Fabric& fabric, const SafeRouting& routing) {
  Summary summary;
  summary.layers = routing.routes.classes.front().sl_of_layer.size();
  for (const Port& port : fabric.ports()) {
    if (port.node >= fabric.switch_count() && port.address.lid != kNoLid) ++summary.end_ports;
  }
  const auto load = routing.proof.load();
  std::uint64_t hops = 0;
  double highest_use = 0;
  for (PortIndex port = 0; port < load.size(); ++port) {
    hops += load[port];
    summary.max_load = std::max(summary.max_load, load[port]);
    const double use =
        static_cast<double>(load[port]) / fabric.port(port).rate.megabits_per_second();
    if (use <= highest_use) continue;
    highest_use = use;
    summary.busiest = port;
  }
  if (hops > 0)
    summary.stretch = static_cast<double>(hops) / static_cast<double>(fewest_hops(fabric));
  return summary;
}

std::string describe(const Fabric& fabric, const SafeRouting& routing) {
  const Summary summary = summarise(fabric, routing);
  const std::string busiest =
      summary.busiest == kNone
          ? "none"
          : fmt::format("{} with {} host pairs", fabric.describe(summary.busiest),
                        routing.proof.load()[summary.busiest]);
  std::string sl0 = "safe";
  if (!routing.proof.sl0_is_safe()) {
    sl0 = routing.routes.classes.front().sl_of_layer.front() == Sl{0}
              ? "NOT SAFE, it can deadlock (lanewise.layers=1 makes it safe)"
              : "NOT SAFE, its packets are dropped (SL 0 is mapped to VL15)";
  }
  return fmt::format(
      "switches {}, end ports {}, layers per class {} ({}), stretch {:.3f}, busiest cable {}; "
      "software that uses SL 0 without asking is {}",
      fabric.switch_count(), summary.end_ports, summary.layers, describe_classes(routing.routes),
      summary.stretch, busiest, sl0);
}

}  // namespace lanewise
