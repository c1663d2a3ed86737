// One of our engines as OpenSM sees it: the routing in force, and the answers that come from it.
#pragma once

#include <memory>
#include <optional>

#include "plugins/opensm/capture.hpp"
#include "plugins/routing_reporter.hpp"
#include "plugins/state_keeper.hpp"

namespace lanewise {

// Both are called on OpenSM's sweep thread.
struct EngineHooks {
  // Before each routing, with OpenSM's lock held.
  std::function<LaneConfig(const Fabric&)> lane_config;
  // After each routing, without the lock.
  std::function<void(const RoutingReport&)> observer{};
};

// OpenSM's lock is all the locking there is: it is exclusive in every call that writes.
class EngineAdapter {
 public:
  EngineAdapter(osm_opensm_t& osm, StateKeeper& state, Engine engine, unsigned max_layers,
                EngineHooks hooks)
      : osm_(osm),
        state_(state),
        engine_(std::move(engine)),
        max_layers_(max_layers),
        lane_config_(std::move(hooks.lane_config)),
        reporter_(osm, state, std::move(hooks.observer)) {}

  [[nodiscard]] osm_opensm_t& osm() const { return osm_; }
  [[nodiscard]] const std::string& name() const { return engine_.name; }

  // The last routing that this engine installed, or null. Fetch it on the sweep thread or under
  // OpenSM's lock; what it points to never changes, and needs no lock.
  [[nodiscard]] std::shared_ptr<const Routed> in_force() const { return current_; }

  // Sets what the engine needs of OpenSM; from the first call on, again in every sweep.
  void claim_settings();

  // False if nothing was installed; the log says why.
  bool route();
  bool build_multicast_tree(osm_mgrp_box_t& box);

  // Takes all of OpenSM's events.
  void on_event(osm_epi_event_id_t event) noexcept;

  // These three leave alone what the routing in force does not know.
  [[nodiscard]] Sl path_sl(Sl hint, Lid source, Lid destination) const noexcept;
  void fill_sl_to_vl(const osm_physp_t& out, PortNumber in_port,
                     ib_slvl_table_t& table) const noexcept;
  void fill_arbitration(const osm_physp_t& port, unsigned block_number,
                        std::span<ib_vl_arb_element_t> block) const noexcept;

 private:
  struct Verified {
    std::shared_ptr<const Routed> routed;
    Proof proof;
    Method method;
    Widening widening;
  };

  std::optional<Verified> route(Fabric fabric, const Routed* previous, Renewal renewal);
  bool is_news(std::vector<opensm::PortName> gaining_vls);

  osm_opensm_t& osm_;
  StateKeeper& state_;
  Engine engine_;
  unsigned max_layers_;
  unsigned threads_ = std::thread::hardware_concurrency();
  std::function<LaneConfig(const Fabric&)> lane_config_;
  std::shared_ptr<const Routed> current_;
  std::optional<Proof> proof_;  // of `current_` and the multicast trees so far
  RoutingSettings settings_;
  RoutingReporter reporter_;
  bool is_selected_ = false;
  std::vector<opensm::PortName> gaining_vls_;
};

}  // namespace lanewise
