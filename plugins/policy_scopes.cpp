#include "plugins/policy_scopes.hpp"

#include "plugins/opensm/capture.hpp"
#include "plugins/opensm/install.hpp"
#include "plugins/opensm/lane_options.hpp"
#include "plugins/opensm/lock.hpp"
#include "plugins/opensm/log.hpp"
#include "plugins/opensm/sa_ports.hpp"
#include "qos/lanes.hpp"

namespace lanewise {
namespace {

PolicyScopes* instance = nullptr;

PortName name_of(const osm_physp_t& port) { return {opensm::guid_of(port.p_node), port.port_num}; }

bool is_trunk(const osm_physp_t& port) {
  return port.p_node->sw != nullptr && port.port_num != 0 && port.p_remote_physp != nullptr &&
         port.p_remote_physp->p_node->sw != nullptr;
}

}  // namespace

LaneConfig PolicyScopes::lane_config(const Fabric& fabric) {
  LaneConfig config = opensm::capture_lane_config(osm_.subn);
  if (const auto policy = file_.policy()) {
    config = qos::with_policy(
        std::move(config), *policy, fabric,
        policy->has_scopes() ? opensm::capture_roster(osm_.subn, fabric) : qos::Roster{});
  }
  scopes_ = config.scopes;
  return config;
}

void PolicyScopes::prepare(std::span<osm_routing_engine* const> engines) {
  instance = this;
  scopes_.reset();
  if (std::exchange(warned_under_, file_.policy()) != file_.policy()) warned_of_.clear();
  // Only where needed, as OpenSM gives up its optimized SL2VL programming for a callback.
  const bool is_needed = file_.policy() && file_.policy()->has_scopes();
  for (osm_routing_engine* engine : engines) {
    const auto own = own_callbacks_.try_emplace(engine, engine->update_sl2vl, engine->update_vlarb)
                         .first->second;
    engine->update_sl2vl = is_needed ? update_sl2vl : own.first;
    engine->update_vlarb = is_needed ? update_vlarb : own.second;
  }
}

// Bound at the first callback, as partitions are not ready before.
const Scopes& PolicyScopes::scopes() {
  if (!scopes_) {
    scopes_.emplace();
    if (const auto capture = opensm::capture_subnet(osm_)) lane_config(capture->fabric);
  }
  return *scopes_;
}

void PolicyScopes::map_sls(const osm_physp_t& out, PortNumber in_port, ib_slvl_table_t& table) {
  const PortName to = name_of(out);
  const PortName from = out.p_node->sw == nullptr ? to : PortName{to.first, in_port};
  for (const SlMapScope& scope : scopes().sl_maps) {
    if (!scope.leads_to(to) || !scope.takes_from(from)) continue;
    if (!is_trunk(out) || osm_.routing_engine_used->path_sl == nullptr) {
      opensm::install_sl_to_vl(scope.table, table);
    } else if (warned_of_.insert(scope.where).second) {
      opensm::log_warnings(osm_, {scope.kept_off_trunks()});
    }
    return;
  }
}

void PolicyScopes::update_sl2vl(void* context, osm_physp_t* port, std::uint8_t in_port,
                                std::uint8_t out_port, ib_slvl_table_t* table) {
  PolicyScopes& self = *instance;
  opensm::guarded(self.osm_, "applying an sl2vl-scope", false, [&] {
    if (const MapSls own = self.own_callbacks_.at(self.osm_.routing_engine_used).first)
      own(context, port, in_port, out_port, table);
    self.map_sls(*port, in_port, *table);
    return true;
  });
}

void PolicyScopes::update_vlarb(void* context, osm_physp_t* port, std::uint8_t number,
                                ib_vl_arb_table_t* block, unsigned length, unsigned block_number) {
  PolicyScopes& self = *instance;
  opensm::guarded(self.osm_, "applying a vlarb-scope", false, [&] {
    const auto& scoped = self.scopes().with_own_arbitration;
    if (const auto found = scoped.find(name_of(*port)); found != scoped.end())
      opensm::install_arbitration(found->second->arbitration, block_number,
                                  {&block->vl_entry[0], length});
    if (const Arbitrate own = self.own_callbacks_.at(self.osm_.routing_engine_used).second)
      own(context, port, number, block, length, block_number);
    return true;
  });
}

// OpenSM sends a port's limit later in the sweep, when it sets up the links.
void PolicyScopes::finish() {
  if (!scopes_ || scopes_->high_limits.empty()) return;
  const opensm::Lock lock(osm_, opensm::Lock::Mode::exclusive);
  for (const auto& [name, limit] : scopes_->high_limits) {
    osm_node_t* node = osm_get_node_by_guid(&osm_.subn, cl_hton64(raw(name.first)));
    osm_physp_t* port = node == nullptr ? nullptr : osm_node_get_physp_ptr(node, name.second);
    if (port != nullptr) port->vl_high_limit = limit;
  }
}

}  // namespace lanewise
