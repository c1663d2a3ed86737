// lanewise-lash as OpenSM sees it: the routing in force, and the answers that come from it.
#pragma once

#include <optional>

#include "plugins/opensm/capture.hpp"
#include "plugins/options.hpp"
#include "routing/safe_routing.hpp"

namespace lanewise {

// OpenSM's lock is all the locking there is: it is exclusive in every call that writes.
class LashAdapter {
 public:
  static constexpr const char* kName = "lanewise-lash";

  LashAdapter(osm_opensm_t& osm, Options options) : osm_(osm), options_(std::move(options)) {}

  [[nodiscard]] osm_opensm_t& osm() const { return osm_; }

  // False if nothing was installed; the log says why.
  bool route();
  bool build_multicast_tree(osm_mgrp_box_t& box);

  // These three leave alone what the routing in force does not know.
  [[nodiscard]] Sl path_sl(Sl hint, Lid source, Lid destination) const noexcept;
  void fill_sl_to_vl(const osm_physp_t& out, PortNumber in_port,
                     ib_slvl_table_t& table) const noexcept;
  void fill_arbitration(const osm_physp_t& port, unsigned block_number,
                        std::span<ib_vl_arb_element_t> block) const noexcept;

 private:
  struct Generation {
    Fabric fabric;
    SafeRouting routing;
  };

  void sweep_again_for(std::vector<opensm::PortName> gaining_vls);

  osm_opensm_t& osm_;
  Options options_;
  std::optional<Generation> current_;
  std::vector<opensm::PortName> gaining_vls_;
};

}  // namespace lanewise
