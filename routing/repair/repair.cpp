#include "routing/repair/repair.hpp"

#include <numeric>
#include <optional>

#include "routing/lash/engine.hpp"
#include "routing/repair/mender.hpp"
#include "routing/repair/shortcuts.hpp"

namespace lanewise {
namespace {

using namespace repair;  // NOLINT(google-build-using-namespace)

// Nothing if it gives up; `routes` then has holes.
std::optional<Widening> mend(const Fabric& fabric, const Channels& channels, Routes& routes,
                             std::span<const Channel> idle) {
  Turns turns(fabric, channels, routes);
  Trees trees(fabric, channels, turns, routes);
  const auto widening = mend_tables(channels, turns, trees, routes.multicast_uplink);
  if (widening && !idle.empty()) take_shortcuts(fabric, channels, turns, trees, idle);
  return widening;
}

}  // namespace

Widening complete_routes(const Fabric& fabric, Routes& routes,
                         std::span<const PortIndex> new_trunks) {
  if (routes.forwarding.cells().empty())
    routes.forwarding = {fabric.lid_limit(), fabric.switch_count(), kNoPort};
  routes.multicast_uplink.resize(fabric.switch_count(), kNoPort);
  const Channels channels(fabric);
  std::vector<Channel> idle;
  for (const PortIndex port : new_trunks)
    idle.push_back(channels.at(fabric.port(port).node, fabric.port(port).number));
  if (const auto widening = mend(fabric, channels, routes, idle)) return *widening;
  route_in_single_lane(fabric, routes);
  // Nothing is broken now, so this only uses the room that the other lanes leave.
  idle.resize(channels.size());
  std::iota(idle.begin(), idle.end(), 0);
  mend(fabric, channels, routes, idle);
  return Widening::single_lane;
}

void route_in_single_lane(const Fabric& fabric, Routes& routes) {
  Routes up_down = route_single_lane(fabric, {}).value();
  routes.forwarding = std::move(up_down.forwarding);
  routes.multicast_uplink = std::move(up_down.multicast_uplink);
}

}  // namespace lanewise
