#include "routing/state/pins.hpp"

#include <algorithm>

#include "routing/fabric/builder.hpp"

namespace lanewise {
namespace {

bool lists_just(const Pins& pins, const Fabric& fabric) {
  return std::ranges::equal(pins.switches, fabric.switches(), {}, {}, &Node::guid);
}

std::size_t host_count(const Fabric& fabric) {
  std::size_t hosts = 0;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) hosts += fabric.hosts_on(sw).size();
  return hosts;
}

// Copies what `from` has of the switches of `to`.
void copy_common(const Pins& from, Pins& to) {
  std::vector<std::pair<std::size_t, std::size_t>> common;
  for (std::size_t place = 0; place < from.switches.size(); ++place) {
    const auto found = std::ranges::lower_bound(to.switches, from.switches[place]);
    if (found != to.switches.end() && *found == from.switches[place])
      common.emplace_back(place, found - to.switches.begin());
  }
  for (const auto& [old_row, row] : common) {
    to.hosted[row] |= from.hosted[old_row];
    for (const auto& [old_column, column] : common)
      to.layer_of[row][column] = from.layer_of[old_row][old_column];
  }
}

Pins for_switches(Pins pins, std::vector<Guid> switches) {
  pins.layer_of = {switches.size(), switches.size()};
  pins.hosted.assign(switches.size(), 0);
  pins.switches = std::move(switches);
  return pins;
}

}  // namespace

std::vector<Guid> guids_of(const Fabric& fabric) {
  std::vector<Guid> guids;
  for (const Node& node : fabric.switches()) guids.push_back(node.guid);
  return guids;
}

std::vector<std::uint32_t> positions_in(std::span<const Guid> guids, const Fabric& fabric) {
  std::vector<std::uint32_t> positions;
  for (const Node& node : fabric.switches()) {
    const auto found = std::ranges::lower_bound(guids, node.guid);
    const bool is_listed = found != guids.end() && *found == node.guid;
    positions.push_back(is_listed ? static_cast<std::uint32_t>(found - guids.begin()) : kNone);
  }
  return positions;
}

const TrafficClass& class_of(std::span<const TrafficClass> classes, std::uint8_t hint_mask,
                             Sl hint) noexcept {
  const auto named =
      std::ranges::find(classes, static_cast<Sl>(raw(hint) & hint_mask), &TrafficClass::hint);
  return named == classes.end() ? classes.front() : *named;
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
         pins.hosted.size() == pins.switches.size() &&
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

Pins pins_of(const Fabric& fabric, const Routes& routes, const Pins* earlier) {
  Pins present{{}, {}, guids_of(fabric), routes.layer_of, routes.classes, routes.hint_mask};
  present.planned_hosts = host_count(fabric);
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw)
    present.hosted.push_back(fabric.hosts_on(sw).empty() ? 0 : 1);
  if (earlier == nullptr) return present;
  if (earlier->switches == present.switches) {
    std::ranges::transform(present.hosted, earlier->hosted, present.hosted.begin(),
                           std::bit_or<std::uint8_t>{});
    return present;
  }
  std::vector<Guid> switches;
  std::ranges::set_union(present.switches, earlier->switches, std::back_inserter(switches));
  if (switches.size() > 2 * std::size_t{kMaxSwitches}) switches = present.switches;
  Pins all = for_switches(present, std::move(switches));
  copy_common(*earlier, all);
  copy_common(present, all);
  return all;
}

bool is_outgrown(const Pins& pins, const Fabric& fabric) {
  constexpr std::size_t kFewHosts = 8;
  return host_count(fabric) >= 2 * pins.planned_hosts + kFewHosts;
}

Pins hosted_part(const Pins& pins) {
  std::vector<Guid> switches;
  for (std::size_t place = 0; place < pins.switches.size(); ++place) {
    if (pins.hosted[place] != 0) switches.push_back(pins.switches[place]);
  }
  Pins part = for_switches(pins, std::move(switches));
  copy_common(pins, part);
  return part;
}

}  // namespace lanewise
