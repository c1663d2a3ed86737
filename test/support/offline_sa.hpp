// A routed fabric with a resolver for it, and no subnet manager.
#pragma once

#include "qos/lanes.hpp"
#include "qos/parser.hpp"
#include "sa/offline.hpp"
#include "sa/path_sl.hpp"
#include "test/support/fabrics.hpp"

namespace lanewise::test {

struct OfflineSa {
  // An empty `policy` stands for none.
  explicit OfflineSa(Fabric given, const std::string& policy = "",
                     std::vector<qos::Partition> partitions = {})
      : fabric(std::move(given)), roster(qos::roster_of(fabric, std::move(partitions), Guid{})) {
    RoutingSettings settings;
    resolver.policy = bound(policy);
    if (resolver.policy)
      settings.lanes = qos::with_policy(settings.lanes, resolver.policy->policy(), fabric, roster);
    routes = routed(fabric, settings).routes;
    resolver.directory = std::make_shared<sa::Directory>(
        roster, sa::traits_by_partitions(roster, sa::kLinkLocalPrefix), false);
    resolver.guids = std::make_shared<sa::GuidTable>(roster);
    resolver.path_sl = [this](Sl hint, Lid from, Lid to) {
      return path_sl(fabric, routes, hint, from, to);
    };
    use(tables());
  }
  OfflineSa(const OfflineSa&) = delete;
  OfflineSa& operator=(const OfflineSa&) = delete;

  [[nodiscard]] std::shared_ptr<const qos::BoundPolicy> bound(const std::string& policy) const {
    if (policy.empty()) return nullptr;
    return std::make_shared<qos::BoundPolicy>(
        std::make_shared<qos::Policy>(must(qos::parse_policy(policy, "qos.conf"))), roster);
  }
  [[nodiscard]] sa::TableSource tables() const {
    return sa::table_source(fabric, routes.forwarding, routes.lanes, kLargestMtu);
  }
  void use(const sa::TableSource& source) {
    resolver.tables = std::make_shared<sa::PathTables>(fabric, source);
  }

  Fabric fabric;
  qos::Roster roster;
  Routes routes;
  sa::Resolver resolver;
};

}  // namespace lanewise::test
