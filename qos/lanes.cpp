#include "qos/lanes.hpp"

#include <tuple>

#include "qos/members.hpp"
#include "routing/lanes/port_config.hpp"

namespace lanewise::qos {
namespace {

using Ports = std::vector<PortIndex>;

class ScopeBinder {
 public:
  ScopeBinder(const Policy& policy, const Fabric& fabric, const Roster& roster)
      : policy_(policy), fabric_(fabric), roster_(roster) {
    Findings unheard(policy.file, 0);
    members_ = members_of(policy, roster, unheard);
  }

  [[nodiscard]] Scopes bind(const LaneConfig& config) const {
    Scopes scopes;
    add_arbitration(config, scopes);
    for (const Sl2VlScope& scope : policy_.sl2vl_scopes) {
      const Ports own = ports_of(scope.groups);
      const Ports from = across(scope.across_from);
      const Ports to = across(scope.across_to);
      add_sl_map(scope, own, own, scopes);
      add_sl_map(scope, from, beside(from), scopes);
      add_sl_map(scope, beside(to), to, scopes);
    }
    return scopes;
  }

 private:
  [[nodiscard]] bool is_on_switch(PortIndex port) const {
    return fabric_.port(port).node < fabric_.switch_count();
  }

  // With all other ports of the switches that they are on.
  [[nodiscard]] Ports beside(Ports ports) const {
    for (PortIndex& port : ports) port -= is_on_switch(port) ? fabric_.port(port).number : 0;
    std::ranges::sort(ports);
    ports.erase(std::unique(ports.begin(), ports.end()), ports.end());
    Ports all;
    for (const PortIndex port : ports) {
      const unsigned more =
          is_on_switch(port) ? fabric_.nodes()[fabric_.port(port).node].port_count : 0;
      for (unsigned offset = 0; offset <= more; ++offset) all.push_back(port + offset);
    }
    return all;
  }

  [[nodiscard]] Ports ports_of(const std::vector<GroupIndex>& groups) const {
    Ports ports;
    for (const GroupIndex group : groups) {
      for (const EndIndex end : members_[group]) ports.push_back(roster_.ends[end].port);
    }
    return beside(std::move(ports));
  }

  [[nodiscard]] Ports across(const std::vector<GroupIndex>& groups) const {
    Ports peers;
    for (const PortIndex port : ports_of(groups)) {
      if (fabric_.port(port).peer != kNone) peers.push_back(fabric_.port(port).peer);
    }
    return peers;
  }

  // A host has one table, whatever the numbers.
  [[nodiscard]] std::vector<lanewise::PortName> names_of(const Ports& ports,
                                                         const Ranges& numbers) const {
    std::vector<lanewise::PortName> names;
    for (const PortIndex port : ports) {
      if (numbers.empty() || !is_on_switch(port) || numbers.contains(fabric_.port(port).number))
        names.push_back(name_of(fabric_, fabric_.port(port)));
    }
    std::ranges::sort(names);
    return names;
  }

  void add_sl_map(const Sl2VlScope& scope, const Ports& from, const Ports& to,
                  Scopes& scopes) const {
    if (!from.empty())
      scopes.sl_maps.push_back({policy_.where(scope.at), scope.table, names_of(from, scope.from),
                                names_of(to, scope.to)});
  }

  void add_arbitration(const LaneConfig& config, Scopes& scopes) const {
    // By port: the first scope that has a high table for it, and the first that has a low one.
    std::map<PortIndex, std::pair<const VlarbScope*, const VlarbScope*>> firsts;
    for (const VlarbScope& scope : policy_.vlarb_scopes) {
      Ports ports = ports_of(scope.groups);
      std::ranges::copy(across(scope.across), std::back_inserter(ports));
      for (const PortIndex port : ports) {
        if (scope.high && firsts[port].first == nullptr) firsts[port].first = &scope;
        if (scope.low && firsts[port].second == nullptr) firsts[port].second = &scope;
        if (scope.high_limit)
          scopes.high_limits.try_emplace(name_of(fabric_, fabric_.port(port)), *scope.high_limit);
      }
    }
    std::map<std::tuple<const PortConfig*, const VlarbScope*, const VlarbScope*>,
             std::shared_ptr<const PortConfig>>
        known;
    for (const auto& [index, pair] : firsts) {
      const auto [high, low] = pair;
      const PortConfig& common = config_of(fabric_, config, fabric_.port(index));
      std::shared_ptr<const PortConfig>& own = known[{&common, high, low}];
      if (!own)
        own = std::make_shared<PortConfig>(
            PortConfig{common.sl_to_vl,
                       {high != nullptr ? *high->high : common.arbitration.high,
                        low != nullptr ? *low->low : common.arbitration.low}});
      scopes.with_own_arbitration[name_of(fabric_, fabric_.port(index))] = own;
    }
  }

  const Policy& policy_;
  const Fabric& fabric_;
  const Roster& roster_;
  Members members_;
};

}  // namespace

LaneConfig with_policy(LaneConfig config, const Policy& policy, const Fabric& fabric,
                       const Roster& roster) {
  config.named_sls |= policy.named_sls();
  if (policy.has_scopes()) config.scopes = ScopeBinder(policy, fabric, roster).bind(config);
  return config;
}

}  // namespace lanewise::qos
