#include "routing/lash/engine.hpp"

#include "routing/lanes/lane_plan.hpp"
#include "routing/lash/balance.hpp"
#include "routing/lash/harm.hpp"
#include "routing/lash/many_layers.hpp"
#include "routing/lash/single_layer.hpp"

namespace lanewise {
namespace {

using lash::BaseRoutes;
using lash::SwitchGraph;
using lash::UpDown;

bool hosts_have_shortest_paths(const SwitchGraph& graph, const BaseRoutes& base) {
  for (const SwitchIndex target : graph.switches()) {
    if (graph.hosts(target) == 0) continue;
    const auto distances = graph.distances(target);
    const auto tree = base.trees[target];
    for (const SwitchIndex source : graph.switches()) {
      if (graph.hosts(source) == 0) continue;
      for (SwitchIndex sw = source; tree[sw] != lash::kNoSlot;) {
        const SwitchIndex next = graph.to(graph.link_at(sw, tree[sw]));
        if (distances[next] >= distances[sw]) return false;
        sw = next;
      }
    }
  }
  return true;
}

// One VL is safe for any SL, and one layer for SL 0. So more is used only where hosts gain by it.
BaseRoutes route_on_fewest_lanes(const SwitchGraph& graph, const UpDown& up_down,
                                 LayerCount available, unsigned threads) {
  for (const bool staged : {false, true}) {
    const bool is_last_choice = available == LayerCount{1, staged ? 1U : 0U};
    if (!is_last_choice && !is_harmless(graph, up_down, staged)) continue;
    BaseRoutes base = route_in_one_layer(graph, up_down, staged, threads);
    if (is_last_choice || hosts_have_shortest_paths(graph, base)) return base;
  }
  return route_in_layers(graph, up_down, available);
}

Routes route(const Fabric& fabric, const LanePlan& plan, LayerCount available, unsigned threads) {
  const SwitchGraph graph(fabric);
  const UpDown up_down = least_harmful_rule(graph);
  BaseRoutes base = route_on_fewest_lanes(graph, up_down, available, threads);
  Routes routes{spread_destinations(fabric, graph, base, threads),
                std::move(base.layer_of),
                plan.classes(base.used),
                plan.tables(base.used),
                {}};
  for (const SwitchIndex sw : graph.switches()) {
    const lash::Slot slot = up_down.spanning_tree()[sw];
    routes.multicast_uplink.push_back(slot == lash::kNoSlot ? kNoPort : graph.a_port_of(sw, slot));
  }
  return routes;
}

Proposal keep(const Fabric& fabric, const RoutingSettings& settings, const Pins& pins) {
  Proposal kept;
  const LanePlan plan = LanePlan::keeping(fabric, settings.lanes, pins.classes, kept.warnings);
  kept.routes.classes = plan.classes(plan.kept());
  kept.routes.lanes = plan.tables(plan.kept());
  return kept;
}

Result<Proposal> proposal_of(Result<Routes> routes) {
  return std::move(routes).transform([](Routes&& made) { return Proposal{std::move(made)}; });
}

}  // namespace

Engine lash_engine() {
  return {"lanewise-lash",
          [](const Fabric& fabric, const RoutingSettings& settings, std::string_view /*memory*/) {
            return proposal_of(route_lash(fabric, settings));
          },
          keep};
}

Result<Routes> route_lash(const Fabric& fabric, const RoutingSettings& settings) {
  return LanePlan::make(fabric, settings.lanes).transform([&](const LanePlan& plan) {
    return route(fabric, plan, plan.available(settings.max_layers), settings.threads);
  });
}

Result<Routes> route_single_lane(const Fabric& fabric, const RoutingSettings& settings) {
  return LanePlan::make(fabric, settings.lanes).transform([&](const LanePlan& plan) {
    return route(fabric, plan, {1, 0}, 1);
  });
}

}  // namespace lanewise
