#include "sa/path_sl.hpp"

#include <algorithm>

namespace lanewise {

Sl path_sl(const Fabric& fabric, const Routes& routes, Sl hint, Lid source,
           Lid destination) noexcept {
  const auto wanted = static_cast<Sl>(raw(hint) & routes.hint_mask);
  const auto named = std::ranges::find(routes.classes, wanted, &TrafficClass::hint);
  const TrafficClass& traffic = named == routes.classes.end() ? routes.classes.front() : *named;
  const SwitchIndex from = fabric.switch_of(source);
  const SwitchIndex to = fabric.switch_of(destination);
  return traffic.sl_of_layer[from == kNone || to == kNone ? 0 : routes.layer_of[to][from]];
}

}  // namespace lanewise
