#include "sa/path_tables.hpp"

#include <map>

namespace lanewise::sa {

SlSet carried_sls(const SlToVl& table, unsigned vls) {
  SlSet carried;
  for (unsigned sl = 0; sl < kSlCount; ++sl) carried[sl] = raw(table[sl]) < vls;
  return carried;
}

PathTables::PathTables(const Fabric& fabric, const TableSource& source)
    : forwarding_(fabric.switch_count(), fabric.lid_limit(), kNoPort),
      exits_(fabric.ports().size()),
      memo_(fabric.switch_count(), fabric.lid_limit()) {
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
    const PortIndex first_inlet = is_on_switch ? node.first_port : index;
    const PortIndex last_inlet = is_on_switch ? node.first_port + node.port_count : index;
    for (PortIndex in = first_inlet; in <= last_inlet; ++in)
      masks.push_back(source.carried(in, index).to_ulong());
    const auto [known, is_new] = known_masks.try_emplace(masks, masks_.size());
    if (is_new) masks_.insert(masks_.end(), masks.begin(), masks.end());
    exit.masks = known->second;
  }
}

PortIndex PathTables::first_exit(PortIndex from, Lid lid) const {
  const Exit& exit = exits_[from];
  if (exit.own_switch != kNoSwitch) return way_out(exit.own_switch, from, lid);
  return exit.next == kNone ? kNone : from;
}

template <class Visit>
Walk PathTables::follow(PortIndex out, PortIndex to, Lid lid, Visit visit) const {
  Walk walk{Walk::End::arrived, exits_[to].mtu, exits_[to].rate, 0, 0xFFFF};
  // A walk that meets its last landmark again is in a circle (Brent, 1980).
  for (PortIndex landmark = kNone; out != to;) {
    const Exit& exit = exits_[out];
    walk.mtu = std::min(walk.mtu, exit.mtu);
    walk.rate = std::min(walk.rate, exit.rate);
    if (exit.next_switch == kNoSwitch) return exit.next == to ? walk : Walk{};
    if (out == landmark) return {Walk::End::loop};
    if ((walk.switches & (walk.switches + 1)) == 0) landmark = out;
    ++walk.switches;
    out = way_out(exit.next_switch, exit.next, lid);
    if (out == kNone) return {};
    walk.valid_sl_mask &= mask_of(out, exit.next_inlet);
    visit(Step{exit.next + exit.next_inlet, out, mask_of(out, exit.next_inlet)});
  }
  return walk;
}

Walk PathTables::follow(PortIndex out, PortIndex to, Lid lid) const {
  return follow(out, to, lid, [](const Step&) {});
}

Walk PathTables::walk(PortIndex from, PortIndex to, Lid lid) const {
  const Exit& start = exits_[from];
  const auto with_start = [&](Walk rest, unsigned switches, std::uint16_t mask) {
    return Walk{rest.end, std::min(rest.mtu, start.mtu), std::min(rest.rate, start.rate),
                static_cast<std::uint16_t>(rest.switches + switches),
                static_cast<std::uint16_t>(rest.valid_sl_mask & mask)};
  };
  if (start.next_switch == kNoSwitch || from == to) {
    const PortIndex out = first_exit(from, lid);
    return out == kNone ? Walk{} : with_start(follow(out, to, lid), 0, mask_of(out, 0));
  }
  const PortIndex out = way_out(start.next_switch, start.next, lid);
  if (out == kNone) return {};
  return with_start(memo_.recall(start.next_switch, lid, [&] { return follow(out, to, lid); }), 1,
                    mask_of(from, 0) & mask_of(out, start.next_inlet));
}

std::vector<Step> PathTables::steps(PortIndex from, PortIndex to, Lid lid) const {
  const PortIndex out = first_exit(from, lid);
  if (out == kNone) return {};
  std::vector<Step> all{{from, out, mask_of(out, 0)}};
  follow(out, to, lid, [&](const Step& step) { all.push_back(step); });
  return all;
}

}  // namespace lanewise::sa
