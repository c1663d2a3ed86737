#include "routing/repair/repair.hpp"

#include <optional>

#include "routing/lash/engine.hpp"
#include "routing/repair/mender.hpp"
#include "routing/repair/shortcuts.hpp"
#include "routing/repair/spanning_tree.hpp"

namespace lanewise {
namespace {

using namespace repair;  // NOLINT(google-build-using-namespace)

// Nothing if it gives up; `routes` then has holes.
std::optional<Widening> mend(const Fabric& fabric, const Channels& channels, Routes& routes,
                             std::optional<std::span<const PortIndex>> idle_ports) {
  Turns turns(fabric, channels, routes);
  Trees trees(fabric, channels, turns, routes);
  Damage damage = trees.survey();
  Mender mender(channels, turns, trees, fabric.switch_count());
  SpanningTree multicast(channels, turns, routes.multicast_uplink);
  std::vector<Turn> dropped;
  if (!turns.settle(multicast.all_turns(), dropped) || !multicast.join(mender.weigher(), dropped))
    return std::nullopt;
  routes.multicast_uplink = multicast.uplinks();
  if (!mender.mend(std::move(damage), std::move(dropped), routes.multicast_uplink))
    return std::nullopt;
  if (idle_ports) {
    std::vector<Channel> idle;
    for (const PortIndex port : *idle_ports)
      idle.push_back(channels.at(fabric.port(port).node, fabric.port(port).number));
    take_shortcuts(fabric, channels, turns, trees, idle);
  }
  return mender.widening();
}

}  // namespace

Widening complete_routes(const Fabric& fabric, Routes& routes,
                         std::span<const PortIndex> new_trunks) {
  if (routes.forwarding.cells().empty())
    routes.forwarding = {fabric.lid_limit(), fabric.switch_count(), kNoPort};
  routes.multicast_uplink.resize(fabric.switch_count(), kNoPort);
  const Channels channels(fabric);
  if (const auto widening = mend(fabric, channels, routes,
                                 new_trunks.empty() ? std::nullopt : std::optional(new_trunks)))
    return *widening;
  route_in_single_lane(fabric, routes);
  // Nothing is broken now, so this only uses the room that the other lanes leave.
  mend(fabric, channels, routes, new_trunks);
  return Widening::single_lane;
}

void route_in_single_lane(const Fabric& fabric, Routes& routes) {
  Routes up_down = route_single_lane(fabric, {}).value();
  routes.forwarding = std::move(up_down.forwarding);
  routes.multicast_uplink = std::move(up_down.multicast_uplink);
}

}  // namespace lanewise
