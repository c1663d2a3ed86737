#include "sa/path_tables.hpp"

#include <bit>
#include <map>

namespace lanewise::sa {

SlSet carried_sls(const SlToVl& table, unsigned vls) {
  SlSet carried;
  for (unsigned sl = 0; sl < kSlCount; ++sl) carried[sl] = raw(table[sl]) < vls;
  return carried;
}

PathTables::PathTables(const Fabric& fabric, const TableSource& source)
    : forwarding_(fabric.switch_count(), fabric.lid_limit(), kNoPort),
      exits_(fabric.ports().size()) {
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    source.forwarding(sw, forwarding_[sw]);
    const PortNumber last = fabric.switches()[sw].port_count;
    for (PortNumber& port : forwarding_[sw]) port = port > last ? kNoPort : port;
  }

  std::map<std::vector<std::uint16_t>, std::uint32_t> known_masks;
  std::vector<std::uint16_t> masks;
  for (PortIndex index = 0; index < exits_.size(); ++index) {
    const Port& port = fabric.port(index);
    const Node& node = fabric.nodes()[port.node];
    const bool is_on_switch = node.kind == NodeKind::switch_node;
    Exit& exit = exits_[index];
    exit.number = port.number;
    exit.own_switch = is_on_switch ? port.node : kNoSwitch;
    exit.next = is_on_switch && port.number == 0 ? index : port.peer;
    if (exit.next == kNone) continue;

    const PortLimits near = source.limits(index);
    const PortLimits far = source.limits(exit.next);
    exit.mtu = std::min(near.mtu, far.mtu);
    exit.rate = std::min(near.rate, far.rate);
    if (port.peer_switch != kNone) {
      exit.next_switch = port.peer_switch;
      exit.next_inlet = fabric.port(port.peer).number;
      exit.next = fabric.port_index(port.peer_switch, 0);
    }

    masks.clear();
    for (unsigned in = 0; in <= (is_on_switch ? node.port_count : 0U); ++in)
      masks.push_back(
          source.carried(is_on_switch ? node.first_port + in : index, index).to_ulong());
    const auto [known, is_new] = known_masks.try_emplace(masks, masks_.size());
    if (is_new) masks_.insert(masks_.end(), masks.begin(), masks.end());
    exit.masks = known->second;
  }
}

template <class Visit>
Walk PathTables::follow(PortIndex from, PortIndex to, Lid lid, Visit visit) const {
  Walk walk{Walk::End::dead_end, exits_[from].mtu, exits_[from].rate, 0, 0xFFFF};
  PortIndex out = from;
  PortNumber in = 0;
  if (const std::uint16_t sw = exits_[from].own_switch; sw != kNoSwitch) {
    if (forwarding_[sw][raw(lid)] == kNoPort) return walk;
    out += forwarding_[sw][raw(lid)];
  }
  // A walk that meets its last landmark again is in a circle (Brent, 1980).
  PortIndex landmark = kNone;
  for (;;) {
    const Exit& exit = exits_[out];
    if (exit.next == kNone) return walk;
    walk.valid_sl_mask &= masks_[exit.masks + in];
    visit(Step{exit.own_switch == kNoSwitch ? out : out - exit.number + in, out,
               masks_[exit.masks + in]});
    if (out == to) break;
    walk.mtu = std::min(walk.mtu, exit.mtu);
    walk.rate = std::min(walk.rate, exit.rate);
    if (exit.next_switch == kNoSwitch) {
      if (exit.next != to) return walk;
      break;
    }
    const PortNumber port = forwarding_[exit.next_switch][raw(lid)];
    if (port == kNoPort) return walk;
    if (out == landmark) return {Walk::End::loop};
    if (std::has_single_bit(++walk.switches)) landmark = out;
    in = exit.next_inlet;
    out = exit.next + port;
  }
  walk.end = Walk::End::arrived;
  walk.mtu = std::min(walk.mtu, exits_[to].mtu);
  walk.rate = std::min(walk.rate, exits_[to].rate);
  return walk;
}

Walk PathTables::walk(PortIndex from, PortIndex to, Lid lid) const {
  return follow(from, to, lid, [](const Step&) {});
}

std::vector<Step> PathTables::steps(PortIndex from, PortIndex to, Lid lid) const {
  std::vector<Step> all;
  follow(from, to, lid, [&](const Step& step) { all.push_back(step); });
  return all;
}

}  // namespace lanewise::sa
