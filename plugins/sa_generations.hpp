// What the SA answers from. Each generation is built aside, and then takes the last one's place.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "plugins/opensm/headers.hpp"
#include "qos/renames.hpp"
#include "sa/policy_moves.hpp"
#include "sa/sl_table.hpp"

namespace lanewise {

// Any thread may call it, but none that holds OpenSM's lock.
class SaGenerations {
 public:
  // The path_sl of an engine that is ours; empty for any other.
  using OwnSls = std::function<sa::PathSl(const osm_routing_engine&)>;

  SaGenerations(osm_opensm_t& osm, Options options, OwnSls own_sls)
      : osm_(osm), options_(std::move(options)), own_sls_(std::move(own_sls)) {}

  // Null before the first sweep, and where the subnet is past a limit.
  [[nodiscard]] std::shared_ptr<const sa::Resolver> current() const;

  // For when the switches have acknowledged a sweep's tables.
  void renew(const std::shared_ptr<const qos::Policy>& policy);

  // For when a routing has failed: the tables and SLs are the old ones, but cables may be gone.
  void renew_cables();

  void renew_names();
  void renew_aliases();

  // What the policy in force has moved since this was last asked: a summary, and the list.
  std::optional<std::pair<std::string, std::string>> take_moves();

 private:
  void warn_of_engine(const std::string& name, const sa::SlTable& sls, const Fabric& fabric,
                      const qos::Policy* policy);
  Result<sa::PathSl> path_sl_in_force(const Fabric& fabric, const qos::Policy* policy);
  void rebuild(const std::shared_ptr<const qos::Policy>& policy, bool has_new_routes);
  void bind(sa::Resolver& next, const std::shared_ptr<const qos::Policy>& policy);
  void publish(std::shared_ptr<const sa::Resolver> next);

  osm_opensm_t& osm_;
  Options options_;
  OwnSls own_sls_;

  mutable std::mutex current_mutex_;
  std::shared_ptr<const sa::Resolver> current_;

  std::mutex renewal_mutex_;  // for all below; taken before OpenSM's lock
  qos::Roster roster_;
  qos::NameHistory names_;
  std::set<std::string> logged_warnings_;
  std::optional<std::shared_ptr<const qos::Policy>> announced_policy_;
  bool has_warned_of_direction_ = false;
  std::optional<std::pair<Sl, Sl>> merged_sls_;
};

}  // namespace lanewise
