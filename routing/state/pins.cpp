#include "routing/state/pins.hpp"

#include <algorithm>

#include "routing/fabric/builder.hpp"

namespace lanewise {
namespace {

bool lists_just(const Pins& pins, const Fabric& fabric) {
  return std::ranges::equal(pins.switches, fabric.switches(), {}, {}, &Node::guid);
}

}  // namespace

std::vector<std::uint32_t> positions_in(std::span<const Guid> guids, const Fabric& fabric) {
  std::vector<std::uint32_t> positions;
  for (const Node& node : fabric.switches()) {
    const auto found = std::ranges::lower_bound(guids, node.guid);
    const bool is_listed = found != guids.end() && *found == node.guid;
    positions.push_back(is_listed ? static_cast<std::uint32_t>(found - guids.begin()) : kNone);
  }
  return positions;
}

bool is_sound(const Pins& pins) {
  const auto in_range = [](auto id) { return raw(id) < kSlCount; };
  const auto is_sound_class = [&](const TrafficClass& traffic) {
    return in_range(traffic.hint) && std::ranges::all_of(traffic.sl_of_layer, in_range) &&
           std::ranges::all_of(traffic.trunk_vls, in_range) &&
           traffic.sl_of_layer.size() == pins.classes.front().sl_of_layer.size();
  };
  if (pins.classes.empty() || !std::ranges::all_of(pins.classes, is_sound_class)) return false;
  const std::size_t layers = pins.classes.front().sl_of_layer.size();
  return layers > 0 && layers <= kSlCount && std::ranges::is_sorted(pins.switches) &&
         std::ranges::all_of(pins.layer_of.cells(), [&](Layer layer) { return layer < layers; });
}

void impose_layers(const Pins& pins, const Fabric& fabric, Matrix<Layer>& layer_of) {
  if (lists_just(pins, fabric)) {
    layer_of = pins.layer_of;
    return;
  }
  const auto position = positions_in(pins.switches, fabric);
  for (SwitchIndex to = 0; to < position.size(); ++to) {
    for (SwitchIndex from = 0; position[to] != kNone && from < position.size(); ++from) {
      if (position[from] != kNone) layer_of[to][from] = pins.layer_of[position[to]][position[from]];
    }
  }
}

Pins pins_of(const Fabric& fabric, const Routes& routes, const Pins& earlier) {
  Pins pins{{}, {}, {}, routes.layer_of, routes.classes};
  for (const Node& node : fabric.switches()) pins.switches.push_back(node.guid);
  std::vector<Guid> all;
  std::ranges::set_union(pins.switches, earlier.switches, std::back_inserter(all));
  if (all.size() == pins.switches.size() || all.size() > kMaxSwitches) return pins;

  pins.switches = std::move(all);
  pins.layer_of = {pins.switches.size(), pins.switches.size()};
  const std::size_t layers = routes.classes.front().sl_of_layer.size();
  const auto copy = [&](const Matrix<Layer>& layer_of, const std::vector<std::uint32_t>& position) {
    for (std::size_t to = 0; to < position.size(); ++to) {
      for (std::size_t from = 0; from < position.size(); ++from)
        pins.layer_of[position[to]][position[from]] =
            layer_of[to][from] < layers ? layer_of[to][from] : 0;
    }
  };
  std::vector<std::uint32_t> position;
  for (const Guid guid : earlier.switches)
    position.push_back(static_cast<std::uint32_t>(std::ranges::lower_bound(pins.switches, guid) -
                                                  pins.switches.begin()));
  copy(earlier.layer_of, position);
  copy(routes.layer_of, positions_in(pins.switches, fabric));
  return pins;
}

}  // namespace lanewise
