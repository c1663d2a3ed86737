#include "routing/repair/successors.hpp"

#include <algorithm>
#include <numeric>

#include "routing/state/pins.hpp"

namespace lanewise {
namespace {

// By switch: the nearest one that is pinned, or itself if it reaches none.
std::vector<SwitchIndex> nearest_pinned(const Fabric& fabric,
                                        std::span<const std::uint32_t> positions) {
  std::vector<SwitchIndex> nearest(fabric.switch_count(), kNone);
  std::vector<SwitchIndex> reached;
  for (SwitchIndex sw = 0; sw < nearest.size(); ++sw) {
    if (positions[sw] != kNone) reached.push_back(nearest[sw] = sw);
  }
  for (std::size_t place = 0; place < reached.size(); ++place) {
    const Node& node = fabric.switches()[reached[place]];
    for (const Port& port : fabric.ports().subspan(node.first_port, node.port_count + 1U)) {
      if (port.peer_switch == kNone || nearest[port.peer_switch] != kNone) continue;
      nearest[port.peer_switch] = nearest[reached[place]];
      reached.push_back(port.peer_switch);
    }
  }
  for (SwitchIndex sw = 0; sw < nearest.size(); ++sw) {
    if (nearest[sw] == kNone) nearest[sw] = sw;
  }
  return nearest;
}

// Whether `wider` keeps every SL of `classes` in its place, and has more layers or VLs.
bool extends(std::span<const TrafficClass> wider, std::span<const TrafficClass> classes) {
  return std::ranges::all_of(classes, [&](const TrafficClass& traffic) {
    const auto other = std::ranges::find(wider, traffic.hint, &TrafficClass::hint);
    return other != wider.end() &&
           std::ranges::mismatch(traffic.sl_of_layer, other->sl_of_layer).in1 ==
               traffic.sl_of_layer.end() &&
           other->sl_of_layer.size() + other->trunk_vls.size() >
               traffic.sl_of_layer.size() + traffic.trunk_vls.size();
  });
}

std::optional<Proposal> pinned(const Fabric& fabric, Result<Proposal> fresh, const Pins& pins,
                               const Proposal& kept) {
  if (!fresh) return std::nullopt;
  Routes& routes = fresh->routes;
  if (!extends(routes.classes, kept.routes.classes)) {
    if (routes.classes.front().sl_of_layer.size() > kept.routes.classes.front().sl_of_layer.size())
      return std::nullopt;
    Proposal with_old_lanes = kept;
    with_old_lanes.routes.forwarding = std::move(routes.forwarding);
    with_old_lanes.routes.multicast_uplink = std::move(routes.multicast_uplink);
    with_old_lanes.routes.layer_of = std::move(routes.layer_of);
    *fresh = std::move(with_old_lanes);
  }
  const Matrix<Layer> chosen = routes.layer_of;
  impose_layers(pins, fabric, routes.layer_of);
  const std::size_t overruled = std::inner_product(chosen.cells().begin(), chosen.cells().end(),
                                                   routes.layer_of.cells().begin(), std::size_t{0},
                                                   std::plus{}, std::not_equal_to{});
  if (overruled > chosen.cells().size() / 4) return std::nullopt;
  fresh->widening = std::max(fresh->widening, complete_routes(fabric, routes));
  return std::move(*fresh);
}

}  // namespace

void settle_layers(const Fabric& fabric, const Pins& pins, Proposal& kept) {
  Matrix<Layer>& layer_of = kept.routes.layer_of;
  const bool engine_has_chosen = !layer_of.cells().empty();
  if (!engine_has_chosen) layer_of = {fabric.switch_count(), fabric.switch_count()};
  impose_layers(pins, fabric, layer_of);
  const auto positions = positions_in(pins.switches, fabric);
  if (engine_has_chosen || !std::ranges::contains(positions, kNone)) return;
  // A new switch's paths are mostly its neighbour's, with one hop more.
  const auto nearest = nearest_pinned(fabric, positions);
  for (SwitchIndex to = 0; to < nearest.size(); ++to) {
    for (SwitchIndex from = 0; from < nearest.size(); ++from)
      layer_of[to][from] = layer_of[nearest[to]][nearest[from]];
  }
}

Proposal repaired(const Fabric& fabric, Proposal kept, Carried carried) {
  kept.routes.forwarding = std::move(carried.forwarding);
  kept.routes.multicast_uplink = std::move(carried.multicast_uplink);
  kept.widening = complete_routes(fabric, kept.routes, carried.new_trunks);
  return kept;
}

std::optional<Proposal> replanned(const Fabric& fabric, const RoutingSettings& settings,
                                  const Engine& engine, const Pins& pins, const Proposal& kept) {
  RoutingSettings wanted = settings;
  for (const TrafficClass& traffic : kept.routes.classes)
    wanted.lanes.named_sls.set(raw(traffic.hint));
  if (auto proposal = pinned(fabric, engine.route(fabric, wanted, pins.memory), pins, kept))
    return proposal;
  if (pins.classes.front().sl_of_layer.size() > 1) return std::nullopt;
  wanted.max_layers = 1;
  return pinned(fabric, engine.route(fabric, wanted, pins.memory), pins, kept);
}

}  // namespace lanewise
