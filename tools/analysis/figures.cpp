#include "tools/analysis/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace lanewise {
namespace {

// kNone unless the switch passes the LID on to another switch.
PortIndex trunk_towards(const Fabric& fabric, const Matrix<PortNumber>& forwarding, SwitchIndex sw,
                        Lid lid) {
  const PortNumber number = forwarding[raw(lid)][sw];
  if (number > fabric.switches()[sw].port_count) return kNone;
  const PortIndex port = fabric.port_index(sw, number);
  return fabric.is_trunk(port) ? port : kNone;
}

// False if the packet does not get to the LID's switch.
bool follow(const Fabric& fabric, const Matrix<PortNumber>& forwarding, SwitchIndex sw, Lid lid,
            std::vector<PortIndex>& trunks) {
  constexpr std::size_t kMostHops = 255;
  trunks.clear();
  for (const SwitchIndex target = fabric.switch_of(lid); sw != target;) {
    const PortIndex port = trunk_towards(fabric, forwarding, sw, lid);
    if (port == kNone || trunks.size() == kMostHops) return false;
    trunks.push_back(port);
    sw = fabric.port(port).peer_switch;
  }
  return true;
}

// Cables between switches on the way to one LID.
class HopCounter {
 public:
  static constexpr unsigned kLost = kNone - 1;

  HopCounter(const Fabric& fabric, const Matrix<PortNumber>& forwarding)
      : fabric_(fabric), forwarding_(forwarding) {}

  void aim_at(Lid lid) {
    lid_ = lid;
    hops_.assign(fabric_.switch_count(), kUnknown);
    hops_[fabric_.switch_of(lid)] = 0;
  }

  // Walks to a switch whose hops are known. Those on the way count as lost, which ends a circle.
  unsigned from(SwitchIndex sw) {
    for (way_.clear(); sw != kNone && hops_[sw] == kUnknown;) {
      hops_[sw] = kLost;
      way_.push_back(sw);
      const PortIndex port = trunk_towards(fabric_, forwarding_, sw, lid_);
      sw = port == kNone ? kNone : fabric_.port(port).peer_switch;
    }
    if (sw == kNone || hops_[sw] == kLost) return kLost;
    const auto total = static_cast<unsigned>(hops_[sw] + way_.size());
    for (unsigned left = total; const SwitchIndex passed : way_) hops_[passed] = left--;
    return total;
  }

 private:
  static constexpr unsigned kUnknown = kNone;

  const Fabric& fabric_;
  const Matrix<PortNumber>& forwarding_;
  Lid lid_{};
  std::vector<unsigned> hops_;
  std::vector<SwitchIndex> way_;
};

std::vector<Address> host_addresses(const Fabric& fabric) {
  std::vector<Address> hosts;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    for (const PortIndex host : fabric.hosts_on(sw)) hosts.push_back(fabric.port(host).address);
  }
  return hosts;
}

double bisection_of(const Fabric& fabric, const Matrix<PortNumber>& forwarding) {
  constexpr std::size_t kFlowsSampled = 50'000;
  std::vector<Address> hosts = host_addresses(fabric);
  const std::size_t flows = hosts.size() / 2 * 2;
  if (flows == 0) return 1;
  std::mt19937_64 random(1);  // NOLINT(cert-msc51-cpp): the figure must be repeatable
  std::vector<std::vector<PortIndex>> ways(flows);
  std::vector<bool> arrives(flows);
  std::vector<unsigned> sharing(fabric.ports().size());
  double shares = 0;
  std::size_t sampled = 0;
  for (; sampled < kFlowsSampled; sampled += flows) {
    for (std::size_t left = hosts.size(); left > 1; --left)
      std::swap(hosts[left - 1], hosts[random() % left]);
    std::ranges::fill(sharing, 0);
    for (std::size_t i = 0; i < flows; ++i) {
      const Address& to = hosts[i ^ 1U];
      arrives[i] = follow(fabric, forwarding, fabric.switch_of(hosts[i].lid),
                          to.lid_at(random() % to.lid_count()), ways[i]);
      for (const PortIndex port : ways[i]) sharing[port] += arrives[i] ? 1 : 0;
    }
    for (std::size_t i = 0; i < flows; ++i) {
      unsigned most = 1;
      for (const PortIndex port : ways[i]) most = std::max(most, sharing[port]);
      shares += arrives[i] ? 1.0 / most : 0;
    }
  }
  return shares / static_cast<double>(sampled);
}

}  // namespace

Figures figures_of(const Fabric& fabric, const Matrix<PortNumber>& forwarding,
                   std::span<const std::uint64_t> load) {
  constexpr std::size_t kMostListed = 5;
  Figures figures{summarise_load(fabric, load), 0, {}, bisection_of(fabric, forwarding)};
  for (PortIndex port = 0; port < load.size(); ++port) {
    if (fabric.is_trunk(port) && port < fabric.port(port).peer) ++figures.cables;
    if (load[port] > 0) figures.busiest.push_back({port, load[port]});
  }
  std::ranges::stable_sort(figures.busiest, std::greater{}, [&](const CableLoad& cable) {
    return static_cast<double>(cable.host_pairs) /
           fabric.port(cable.port).rate.megabits_per_second();
  });
  figures.busiest.resize(std::min(kMostListed, figures.busiest.size()));
  return figures;
}

std::vector<std::uint64_t> hop_histogram(const Fabric& fabric,
                                         const Matrix<PortNumber>& forwarding) {
  std::vector<std::pair<SwitchIndex, unsigned>> senders;
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    if (!fabric.hosts_on(sw).empty()) senders.emplace_back(sw, fabric.host_lids_on(sw));
  }
  std::vector<std::uint64_t> pairs;
  HopCounter hops(fabric, forwarding);
  for (const Address& host : host_addresses(fabric)) {
    for (unsigned offset = 0; offset < host.lid_count(); ++offset) {
      hops.aim_at(host.lid_at(offset));
      for (const auto& [sw, lids] : senders) {
        const unsigned count = hops.from(sw);
        if (count == HopCounter::kLost) continue;
        if (count >= pairs.size()) pairs.resize(count + 1);
        pairs[count] += lids - (count == 0 ? host.lid_count() : 0);
      }
    }
  }
  return pairs;
}

std::string describe_cable(const Fabric& fabric, PortIndex port) {
  return fmt::format("{} -> {}", fabric.describe(port), fabric.describe(fabric.port(port).peer));
}

std::string describe_balance(const Fabric& fabric, const Figures& figures) {
  std::string text = fmt::format("bisection {:.3f} of line rate, with hosts paired at random\n",
                                 figures.bisection);
  if (!figures.busiest.empty()) text += "busiest cables, in host pairs:\n";
  for (const auto& [port, host_pairs] : figures.busiest) {
    const LinkRate rate = fabric.port(port).rate;
    text += fmt::format("{:>10}  {}x{:<5} {}\n", host_pairs, rate.width, name_of(rate.speed),
                        describe_cable(fabric, port));
  }
  return text;
}

}  // namespace lanewise
