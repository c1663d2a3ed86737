#include "routing/verify/listed_traffic.hpp"
#include <algorithm>
#include <map>

namespace lanewise {

Senders::Senders(const Fabric& fabric, const ListedTraffic& traffic,
                 std::span<const std::size_t> part_of)
    : fabric_(fabric), traffic_(traffic), part_of_(part_of), check_(fabric, traffic.lanes) {
  std::map<std::vector<std::uint32_t>, std::uint32_t> kind_with;
  const auto add = [&](PortIndex end) {
    const Address& address = fabric.port(end).address;
    std::vector<std::uint32_t> traits{is_host(end) ? 1U : 0U};
    for (unsigned offset = 0; offset < address.lid_count(); ++offset) {
      for (const PathSls& paths : traffic.classes)
        traits.push_back(paths.group_of[raw(address.lid_at(offset))]);
    }
    const auto [known, is_new] = kind_with.try_emplace(std::move(traits), kinds_.size());
    if (is_new) kinds_.push_back({end});
    const Sender own{known->second, traffic.lanes.inlet_of[fabric.delivering_port(end)]};
    std::size_t sender = first_.back();
    while (sender < senders_.size() &&
           (senders_[sender].kind != own.kind || senders_[sender].inlet != own.inlet))
      ++sender;
    if (sender == senders_.size()) senders_.push_back(own);
    ends_.back().push_back({end, sender});
  };
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    first_.push_back(senders_.size());
    ends_.emplace_back();
    add(fabric.port_index(sw, 0));
    for (const PortIndex host : fabric.hosts_on(sw)) add(host);
  }
  first_.push_back(senders_.size());
}

bool Senders::are_alike(Lid one, Lid other) const {
  return fabric_.switch_of(one) == fabric_.switch_of(other) &&
         is_host(fabric_.port_with(one)) == is_host(fabric_.port_with(other)) &&
         std::ranges::all_of(traffic_.classes, [&](const PathSls& paths) {
           return paths.group_of[raw(one)] == paths.group_of[raw(other)];
         });
}

std::uint16_t Senders::sls_between(PortIndex source, Lid destination) const {
  const Port& from = fabric_.port(source);
  const bool between_hosts = is_host(source) && is_host(fabric_.port_with(destination));
  if (!between_hosts && traffic_.up_to < TrafficKind::port_zero) return 0;
  // kNoSl's bit falls off the result.
  std::uint32_t sls = between_hosts ? 1U << raw(traffic_.fixed_sl) : 0;
  for (unsigned offset = 0; offset < from.address.lid_count(); ++offset) {
    const Lid lid = from.address.lid_at(offset);
    for (const PathSls& paths : traffic_.classes) {
      if (traffic_.up_to >= TrafficKind::hosts) sls |= 1U << raw(paths.between(lid, destination));
      // NOLINTNEXTLINE(readability-suspicious-call-argument): a reply has its request's SL.
      if (traffic_.up_to >= TrafficKind::replies) sls |= 1U << raw(paths.between(destination, lid));
    }
  }
  return static_cast<std::uint16_t>(sls);
}

void Senders::look_up_sls(Lid destination) {
  looked_up_ = destination;
  for (Kind& kind : kinds_) kind.sls = sls_between(kind.sample, destination);
  const SwitchIndex target = fabric_.switch_of(destination);
  for (SwitchIndex sw = 0; sw < fabric_.switch_count(); ++sw) {
    if (sw == target || part_of_[sw] != part_of_[target]) continue;
    for (std::size_t i = first_[sw]; i < first_[sw + 1]; ++i) {
      senders_[i].sls = kinds_[senders_[i].kind].sls;
      senders_[i].all_sls |= senders_[i].sls;
    }
  }
}

void Senders::aim_at(Lid destination) {
  if (looked_up_ == kNoLid || !are_alike(looked_up_, destination)) look_up_sls(destination);
  const PortIndex receiver = fabric_.port_with(destination);
  delivering_ = fabric_.delivering_port(receiver);
  for (End& neighbour : ends_[fabric_.switch_of(destination)]) {
    if (neighbour.port == receiver) continue;
    const Sender& sender = senders_[neighbour.sender];
    neighbour.local_sls |= kinds_[sender.kind].sls;
    deliver(sender.inlet, kinds_[sender.kind].sls);
  }
}

void Senders::deliver(Inlet inlet, SlSet sls) {
  if (carried_) carried_ = check_(delivering_, inlet, sls);
}

Diagnostics Senders::findings() {
  for (const std::vector<End>& ends : ends_) {
    for (const End& end : ends) {
      if (carried_)
        carried_ = check_(end.port, traffic_.lanes.inlet_of[end.port],
                          end.local_sls | senders_[end.sender].all_sls);
    }
  }
  return carried_ ? Diagnostics{} : carried_.error();
}

}  // namespace lanewise
