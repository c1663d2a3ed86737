// All that is said of a routing. What takes time waits until the switches have their tables, and
// OpenSM's lock is free. Only the sweep thread may call it.
#pragma once

#include <optional>
#include <set>

#include "plugins/opensm/headers.hpp"
#include "plugins/routing_report.hpp"
#include "plugins/state_keeper.hpp"

namespace lanewise {

class RoutingReporter {
 public:
  using Observer = std::function<void(const RoutingReport&)>;

  struct Installed {
    std::shared_ptr<const Routed> routed;
    std::shared_ptr<const Routed> replaced;  // null unless its SLs were given up
    Method method;
    Widening widening;
    double seconds;
  };

  RoutingReporter(osm_opensm_t& osm, StateKeeper& state, Observer observer)
      : osm_(osm), state_(state), observer_(std::move(observer)) {}

  // Logs the warnings and notes that the routing before did not have.
  void remark(const SafeRouting& routing);

  void note(Installed installed);

  // Each does its part once for the routing that was noted last.
  void report(const Proof& proof);
  void announce_moves();
  // Says so if a fresh routing would gain much.
  void advise(const Engine& engine, const RoutingSettings& settings);

 private:
  osm_opensm_t& osm_;
  StateKeeper& state_;
  Observer observer_;
  std::set<std::string> remarks_;
  std::optional<Installed> unreported_;
  std::shared_ptr<const Routed> routed_;
  std::shared_ptr<const Routed> replaced_;  // until its moves are announced
  double peak_use_ = 0;
  double peak_use_compared_ = 0;  // the lowest since a fresh routing was last made or tried
};

}  // namespace lanewise
