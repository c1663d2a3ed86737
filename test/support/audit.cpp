#include "test/support/audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sa/path_sl.hpp"

namespace lanewise::test {
namespace {

using Lane = std::pair<PortIndex, Vl>;

class Auditor {
 public:
  Auditor(const Fabric& fabric, const Tables& tables) : fabric_(fabric), tables_(tables) {}

  Audit run() {
    std::vector<Lid> lids;
    for (std::size_t lid = 0; lid < fabric_.lid_limit(); ++lid) {
      if (fabric_.switch_of(static_cast<Lid>(lid)) != kNone) lids.push_back(static_cast<Lid>(lid));
    }
    for (const Sl hint : tables_.hints) {
      for (const Lid source : lids) {
        for (const Lid destination : lids) {
          if (fabric_.port_with(source) != fabric_.port_with(destination))
            send(hint, source, destination);
        }
      }
    }
    for (const auto& [sl, tree] : tables_.groups) {
      for (const PortIndex member : tree) {
        if (fabric_.port(member).peer_switch == kNone) flood(tree, member, sl);
      }
    }
    if (has_loop()) result_.faults.insert("loop");
    return result_;
  }

 private:
  [[nodiscard]] bool is_host(Lid lid) const {
    return fabric_.port(fabric_.port_with(lid)).number != 0;
  }

  Lane take(PortIndex in, PortIndex out, Sl sl, const Lane& held) {
    const Lane lane{out, tables_.vl(in, out, sl)};
    if (!tables_.sends_on(out, lane.second)) result_.faults.insert("lost");
    if (held.first != kNone) waits_[held].insert(lane);
    return lane;
  }

  void send(Sl hint, Lid from, Lid to) {
    const Sl sl = tables_.path_sl(hint, from, to);
    result_.sls.insert(sl);
    if (sl != tables_.path_sl(hint, to, from)) result_.faults.insert("asymmetric");
    const PortIndex sender = fabric_.port_with(from);
    Lane held{kNone, {}};
    if (is_host(from)) take(sender, sender, sl, held);
    PortIndex in = fabric_.delivering_port(sender);
    for (SwitchIndex hops = 0; hops < fabric_.switch_count(); ++hops) {
      const SwitchIndex sw = fabric_.port(in).node;
      const PortNumber number = tables_.forward(sw, to);
      if (number > fabric_.switches()[sw].port_count) break;
      const PortIndex out = fabric_.port_index(sw, number);
      if (number != 0) held = take(in, out, sl, held);
      if (out == fabric_.delivering_port(fabric_.port_with(to))) return;
      if (!fabric_.is_trunk(out)) break;
      result_.trunk_vls[hint].insert(held.second);
      if (hint == tables_.hints.front() && is_host(from) && is_host(to)) ++result_.load[out];
      in = fabric_.port(out).peer;
    }
    result_.faults.insert("lost");
  }

  void flood(const MulticastTree& tree, PortIndex sender, Sl sl) {
    std::set<PortIndex> reached{sender};
    std::vector<std::pair<PortIndex, Lane>> arrivals{{sender, {kNone, {}}}};
    while (!arrivals.empty()) {
      const auto [in, held] = arrivals.back();
      arrivals.pop_back();
      const Node& node = fabric_.switches()[fabric_.port(in).node];
      for (PortIndex out = node.first_port; out <= node.first_port + node.port_count; ++out) {
        if (out == in || !std::ranges::binary_search(tree, out)) continue;
        if (!reached.insert(out).second)
          result_.faults.insert("loop");
        else if (out != node.first_port) {
          const Lane lane = take(in, out, sl, held);
          if (fabric_.is_trunk(out)) arrivals.emplace_back(fabric_.port(out).peer, lane);
        }
      }
    }
    for (const PortIndex member : tree) {
      if (fabric_.port(member).peer_switch == kNone && !reached.contains(member))
        result_.faults.insert("lost");
    }
  }

  // Whatever waits for nothing drains. What is left waits in a circle.
  bool has_loop() {
    const auto drains = [&](const auto& entry) {
      return std::ranges::none_of(entry.second,
                                  [&](const Lane& lane) { return waits_.contains(lane); });
    };
    while (std::erase_if(waits_, drains) > 0) {
    }
    return !waits_.empty();
  }

  const Fabric& fabric_;
  const Tables& tables_;
  std::map<Lane, std::set<Lane>> waits_;
  Audit result_;
};

}  // namespace

std::vector<PortIndex> end_ports(const Fabric& fabric) {
  std::vector<PortIndex> ports;
  for (PortIndex port = 0; port < fabric.ports().size(); ++port) {
    if (fabric.port(port).address.lid != kNoLid) ports.push_back(port);
  }
  return ports;
}

Tables tables_of(const Fabric& fabric, const Routes& routes) {
  Tables tables;
  tables.forward = [&](SwitchIndex sw, Lid lid) { return routes.forwarding[raw(lid)][sw]; };
  tables.vl = [&](PortIndex in, PortIndex out, Sl sl) {
    return routes.lanes.sl_to_vl(in, out)[raw(sl)];
  };
  tables.sends_on = [&](PortIndex port, Vl vl) {
    const PortLanes lanes = fabric.port(port).lanes;
    const auto weighs = [&](const std::vector<ArbitrationEntry>& table, std::size_t room) {
      return table.size() <= room && std::ranges::any_of(table, [&](auto entry) {
               return entry.vl == vl && entry.weight > 0;
             });
    };
    const Arbitration& weights = routes.lanes.profile(port).arbitration;
    return raw(vl) < lanes.vls && (lanes.vls == 1 || weighs(weights.high, lanes.high_entries) ||
                                   weighs(weights.low, lanes.low_entries));
  };
  tables.path_sl = [&](Sl hint, Lid from, Lid to) {
    return path_sl(fabric, routes, hint, from, to);
  };
  for (const TrafficClass& traffic : routes.classes) {
    tables.hints.push_back(traffic.hint);
    if (traffic.hint == traffic.sl_of_layer.front())
      tables.groups[traffic.hint] = multicast_tree(fabric, routes, end_ports(fabric));
  }
  return tables;
}

std::string Audit::verdict() const {
  return faults.empty() ? "safe" : fmt::to_string(fmt::join(faults, ","));
}

Audit audit(const Fabric& fabric, const Tables& tables) { return Auditor(fabric, tables).run(); }

}  // namespace lanewise::test
