#include "sa/path_sl.hpp"

#include "routing/state/pins.hpp"

namespace lanewise {

Sl path_sl(const Fabric& fabric, const Routes& routes, Sl hint, Lid source,
           Lid destination) noexcept {
  const TrafficClass& traffic = class_of(routes.classes, routes.hint_mask, hint);
  const SwitchIndex from = fabric.switch_of(source);
  const SwitchIndex to = fabric.switch_of(destination);
  return traffic.sl_of_layer[from == kNone || to == kNone ? 0 : routes.layer_of[to][from]];
}

}  // namespace lanewise
