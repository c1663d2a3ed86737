#include "routing/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <map>

namespace lanewise {
namespace {

// Breadth first from many targets at once, a bit for each. They all have as many host LIDs, so
// the bits need only be counted.
class HopCounter {
 public:
  static constexpr std::size_t kBatch = 256;

  explicit HopCounter(const Fabric& fabric) : neighbours_(fabric.switch_count()) {
    for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
      lids_.push_back(fabric.host_lids_on(sw));
      const Node& node = fabric.switches()[sw];
      neighbours_[sw].reserve(node.port_count);
      for (const Port& port : fabric.ports().subspan(node.first_port, node.port_count + 1U)) {
        if (port.peer_switch != kNone) neighbours_[sw].push_back(port.peer_switch);
      }
    }
  }

  [[nodiscard]] std::uint64_t fewest_hops() const {
    std::map<std::uint64_t, std::vector<SwitchIndex>> by_lids;
    for (SwitchIndex sw = 0; sw < lids_.size(); ++sw) {
      if (lids_[sw] > 0) by_lids[lids_[sw]].push_back(sw);
    }
    std::uint64_t hops = 0;
    for (const auto& [lids, targets] : by_lids) {
      for (std::size_t first = 0; first < targets.size(); first += kBatch) {
        hops += lids * hops_to(std::span(targets).subspan(
                           first, std::min(kBatch, targets.size() - first)));
      }
    }
    return hops;
  }

 private:
  using Targets = std::bitset<kBatch>;

  [[nodiscard]] std::uint64_t hops_to(std::span<const SwitchIndex> targets) const {
    std::vector<Targets> reached(lids_.size());
    for (std::size_t bit = 0; bit < targets.size(); ++bit) reached[targets[bit]].set(bit);
    std::vector<Targets> before;
    std::uint64_t sum = 0;
    for (std::uint64_t hops = 1; reached != before; ++hops) {
      before = reached;
      for (SwitchIndex sw = 0; sw < lids_.size(); ++sw) {
        Targets near = before[sw];
        for (const SwitchIndex neighbour : neighbours_[sw]) near |= before[neighbour];
        if (near != before[sw]) sum += hops * lids_[sw] * (near ^ before[sw]).count();
        reached[sw] = near;
      }
    }
    return sum;
  }

  std::vector<std::vector<SwitchIndex>> neighbours_;
  std::vector<std::uint64_t> lids_;  // by switch: its hosts'
};

std::string describe_classes(const Routes& routes) {
  std::vector<std::string> classes;
  for (const TrafficClass& traffic : routes.classes) {
    std::vector<unsigned> sls;
    sls.reserve(traffic.sl_of_layer.size());
    for (const Sl sl : traffic.sl_of_layer) sls.push_back(raw(sl));
    classes.push_back(fmt::format("class {} on SL {}", raw(traffic.hint), fmt::join(sls, ",")));
  }
  return fmt::to_string(fmt::join(classes, "; "));
}

}  // namespace

Summary summarise_load(const Fabric& fabric, std::span<const std::uint64_t> load) {
  Summary summary;
  for (const Port& port : fabric.ports()) {
    if (port.node >= fabric.switch_count() && port.address.lid != kNoLid) ++summary.end_ports;
  }
  std::uint64_t hops = 0;
  double highest_use = 0;
  for (PortIndex port = 0; port < load.size(); ++port) {
    hops += load[port];
    summary.max_load = std::max(summary.max_load, load[port]);
    const double use =
        static_cast<double>(load[port]) / fabric.port(port).rate.megabits_per_second();
    if (use <= highest_use) continue;
    highest_use = use;
    summary.busiest = port;
  }
  if (hops > 0)
    summary.stretch =
        static_cast<double>(hops) / static_cast<double>(HopCounter(fabric).fewest_hops());
  return summary;
}

Summary summarise(const Fabric& fabric, const Routes& routes, const Proof& proof) {
  Summary summary = summarise_load(fabric, proof.load());
  summary.layers = routes.classes.front().sl_of_layer.size();
  return summary;
}

std::string describe(const Fabric& fabric, const Routes& routes, const Proof& proof) {
  const Summary summary = summarise(fabric, routes, proof);
  const std::string busiest =
      summary.busiest == kNone
          ? "none"
          : fmt::format("{} with {} host pairs", fabric.describe(summary.busiest),
                        proof.load()[summary.busiest]);
  std::string sl0 = "safe";
  if (!proof.sl0_is_safe()) {
    sl0 = routes.classes.front().sl_of_layer.front() == Sl{0}
              ? "NOT SAFE, it can deadlock (lanewise.layers=1 makes it safe)"
              : "NOT SAFE, its packets are dropped (SL 0 is mapped to VL15)";
  }
  return fmt::format(
      "switches {}, end ports {}, layers per class {} ({}), stretch {:.3f}, busiest cable {}; "
      "software that uses SL 0 without asking is {}",
      fabric.switch_count(), summary.end_ports, summary.layers, describe_classes(routes),
      summary.stretch, busiest, sl0);
}

}  // namespace lanewise
