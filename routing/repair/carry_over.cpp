#include "routing/repair/carry_over.hpp"

#include <algorithm>

#include "routing/state/pins.hpp"

namespace lanewise {
namespace {

class Carrier {
 public:
  Carrier(const Routed& previous, const Fabric& fabric)
      : before_(previous.fabric),
        routes_(previous.routes),
        fabric_(fabric),
        old_switch_(positions_in(guids_of(before_), fabric)),
        has_same_switches_(before_.switch_count() == fabric.switch_count() &&
                           !std::ranges::contains(old_switch_, kNone)),
        carried_{{fabric.lid_limit(), fabric.switch_count(), kNoPort},
                 std::vector<PortNumber>(fabric.switch_count(), kNoPort),
                 {}} {}

  Carried carry() && {
    copy(routes_.multicast_uplink, carried_.multicast_uplink);
    for (std::size_t lid = 0; lid < fabric_.lid_limit(); ++lid) {
      if (const Lid old = old_lid(static_cast<Lid>(lid)); old != kNoLid)
        copy(routes_.forwarding[raw(old)], carried_.forwarding[lid]);
    }
    for (SwitchIndex sw = 0; sw < fabric_.switch_count(); ++sw) {
      const Node& node = fabric_.switches()[sw];
      for (PortIndex port = node.first_port; port <= node.first_port + node.port_count; ++port) {
        if (fabric_.is_trunk(port)) compare(port);
      }
    }
    return std::move(carried_);
  }

 private:
  void copy(std::span<const PortNumber> from, std::span<PortNumber> to) const {
    if (has_same_switches_) {
      std::ranges::copy(from, to.begin());
      return;
    }
    for (SwitchIndex sw = 0; sw < to.size(); ++sw) {
      if (old_switch_[sw] != kNone) to[sw] = from[old_switch_[sw]];
    }
  }

  // The LID whose tree this one takes: itself, or the one that its port had.
  [[nodiscard]] Lid old_lid(Lid lid) const {
    const SwitchIndex target = fabric_.switch_of(lid);
    if (target == kNone || old_switch_[target] == kNone) return kNoLid;
    if (before_.switch_of(lid) == old_switch_[target]) return lid;
    const Port& port = fabric_.port(fabric_.port_with(lid));
    const PortIndex old_port = before_.find_port(fabric_.nodes()[port.node].guid, port.number);
    if (old_port == kNone) return kNoLid;
    const Address& old = before_.port(old_port).address;
    const unsigned offset = raw(lid) - raw(port.address.lid);
    const bool stayed =
        offset < old.lid_count() && before_.switch_of(old.lid) == old_switch_[target];
    return stayed ? old.lid_at(offset) : kNoLid;
  }

  void compare(PortIndex index) {
    const Port& port = fabric_.port(index);
    const SwitchIndex sw = old_switch_[port.node];
    if (sw == kNone || port.number > before_.switches()[sw].port_count) {
      start_again(index);
      return;
    }
    const Port& old = before_.port(before_.port_index(sw, port.number));
    if (old.peer_switch == kNone || old.peer_switch != old_switch_[port.peer_switch]) {
      start_again(index);
      return;
    }
    if (port.lanes.vls > old.lanes.vls) carried_.new_trunks.push_back(index);
  }

  // A cable that has been plugged in elsewhere must not inherit the entries of its port.
  void start_again(PortIndex index) {
    carried_.new_trunks.push_back(index);
    const Port& port = fabric_.port(index);
    const auto clear = [&](PortNumber& entry) { entry = entry == port.number ? kNoPort : entry; };
    clear(carried_.multicast_uplink[port.node]);
    if (old_switch_[port.node] == kNone) return;
    for (std::size_t lid = 0; lid < fabric_.lid_limit(); ++lid)
      clear(carried_.forwarding[lid][port.node]);
  }

  const Fabric& before_;
  const Routes& routes_;
  const Fabric& fabric_;
  std::vector<SwitchIndex> old_switch_;
  bool has_same_switches_;
  Carried carried_;
};

}  // namespace

Carried carry_over(const Routed& previous, const Fabric& fabric) {
  return Carrier(previous, fabric).carry();
}

}  // namespace lanewise
