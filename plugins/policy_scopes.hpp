// The policy's classes and qos-setup scopes, under our engines and under others.
#pragma once

#include <set>

#include "plugins/policy_file.hpp"
#include "routing/lanes/lane_config.hpp"

namespace lanewise {

// For OpenSM's sweep thread alone. There is one at most, as an engine's callbacks get the context
// of that engine, and none of ours.
class PolicyScopes {
 public:
  PolicyScopes(osm_opensm_t& osm, const PolicyFile& file) : osm_(osm), file_(file) {}
  PolicyScopes(const PolicyScopes&) = delete;
  PolicyScopes& operator=(const PolicyScopes&) = delete;

  // For our engines, which hold OpenSM's lock.
  LaneConfig lane_config(const Fabric& fabric);

  // Before a sweep's tables are made: steps into the callbacks of `engines`, which are not ours.
  void prepare(std::span<osm_routing_engine* const> engines);

  // After they have been sent, without the lock.
  void finish();

 private:
  using MapSls = decltype(osm_routing_engine::update_sl2vl);
  using Arbitrate = decltype(osm_routing_engine::update_vlarb);

  static void update_sl2vl(void* context, osm_physp_t* port, std::uint8_t in_port,
                           std::uint8_t out_port, ib_slvl_table_t* table);
  static void update_vlarb(void* context, osm_physp_t* port, std::uint8_t number,
                           ib_vl_arb_table_t* block, unsigned length, unsigned block_number);

  const Scopes& scopes();
  void map_sls(const osm_physp_t& out, PortNumber in_port, ib_slvl_table_t& table);

  osm_opensm_t& osm_;
  const PolicyFile& file_;
  std::optional<Scopes> scopes_;  // of this sweep
  std::map<const osm_routing_engine*, std::pair<MapSls, Arbitrate>> own_callbacks_;
  std::set<std::string> warned_of_;
  std::shared_ptr<const qos::Policy> warned_under_;
};

}  // namespace lanewise
