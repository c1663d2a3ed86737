#include "plugins/engine_adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "plugins/opensm/groups.hpp"
#include "plugins/opensm/install.hpp"
#include "plugins/opensm/log.hpp"
#include "sa/path_sl.hpp"

namespace lanewise {
namespace {

// Only the first layer has room for every tree.
std::string advise_on_group_sl(const Routes& routes) {
  std::vector<unsigned> sls;
  sls.reserve(routes.classes.size());
  for (const TrafficClass& traffic : routes.classes) sls.push_back(raw(traffic.sl_of_layer[0]));
  return fmt::format("put the group on SL {}", fmt::join(sls, " or "));
}

}  // namespace

// `qos` is reread from opensm.conf in every sweep, and partitions lose their SLs while it is off.
void EngineAdapter::claim_settings() {
  is_selected_ = true;
  osm_.no_fallback_routing_engine = TRUE;
  if (osm_.subn.opt.qos == FALSE) {
    osm_.subn.opt.qos = TRUE;
    opensm::log_info(osm_,
                     "lanewise: switched qos on, since OpenSM programs no SL2VL tables without it");
  }
  if (osm_.subn.opt.use_ucast_cache != FALSE) {
    osm_.subn.opt.use_ucast_cache = FALSE;
    opensm::log_info(osm_,
                     "lanewise: switched use_ucast_cache off, since it would install routes that "
                     "were not verified");
  }
}

bool EngineAdapter::route() {
  const auto start = std::chrono::steady_clock::now();
  auto capture = opensm::capture_subnet(osm_);
  if (!capture) {
    opensm::log_errors(osm_, capture.error());
    return false;
  }
  auto& [present, gaining_vls, settled] = *capture;
  // SLs are planned for the VLs that ports will have. The tables that bridge the time until then
  // are derived from those in the switches, and are not built on.
  const bool is_early = is_news(std::move(gaining_vls)) && settled;
  settings_ = {lane_config_(present), max_layers_, threads_};
  const std::shared_ptr<const Routed> previous = state_.routing_for(present);
  std::optional<Verified> next = route(std::move(is_early ? *settled : present), previous.get(),
                                       state_.take_request() ? Renewal::fresh : Renewal::keep_sls);
  if (!next) return false;
  const std::shared_ptr<const Routed> lasting = next->routed;
  const Method method = next->method;
  const bool keeps_sls = previous && method != Method::fresh && previous->pins.engine == name();
  if (is_early) {
    const Routed& base = keeps_sls ? *previous : *lasting;
    const Routed bridge{base.fabric, base.routes, lasting->pins};
    next = route(std::move(present), &bridge, Renewal::stopgap);
    if (!next) return false;
    osm_.subn.force_heavy_sweep = TRUE;
    opensm::log_info(osm_, fmt::format("{}: {} ports gain VLs in this sweep; routed for the VLs "
                                       "that they had, and sweeping again",
                                       name(), gaining_vls_.size()));
  }
  current_ = next->routed;
  proof_ = std::move(next->proof);
  opensm::install_forwarding(osm_.subn, current_->fabric, current_->routes);
  state_.set_routing(lasting);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  reporter_.note({current_, keeps_sls ? nullptr : previous, method, next->widening, took.count()});
  return true;
}

std::optional<EngineAdapter::Verified> EngineAdapter::route(Fabric fabric, const Routed* previous,
                                                            Renewal renewal) {
  auto routing = route_safely(fabric, settings_, engine_, previous, renewal);
  if (!routing) {
    opensm::log_errors(osm_, routing.error());
    return std::nullopt;
  }
  opensm::log_errors(osm_, routing->setbacks);
  if (renewal != Renewal::stopgap) reporter_.remark(*routing);
  return Verified{std::make_shared<const Routed>(Routed{
                      std::move(fabric), std::move(routing->routes), std::move(routing->pins)}),
                  std::move(routing->proof), routing->method, routing->widening};
}

// Ports that refuse their VLs would otherwise keep OpenSM sweeping for ever.
bool EngineAdapter::is_news(std::vector<opensm::PortName> gaining_vls) {
  const bool differs = gaining_vls != gaining_vls_;
  gaining_vls_ = std::move(gaining_vls);
  return differs;
}

void EngineAdapter::on_event(osm_epi_event_id_t event) noexcept {
  opensm::guarded(osm_, "following a sweep", true, [&] {
    if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE && is_selected_) claim_settings();
    if (event == OSM_EVENT_ID_UCAST_ROUTING_DONE && proof_) reporter_.report(*proof_);
    if (event == OSM_EVENT_ID_SUBNET_UP && proof_) {
      reporter_.announce_moves();
      if (osm_.subn.force_heavy_sweep == FALSE) reporter_.advise(engine_, settings_);
    }
    return true;
  });
}

bool EngineAdapter::build_multicast_tree(osm_mgrp_box_t& box) {
  osm_purge_mtree(&osm_.sm, &box);
  if (!current_) return false;
  // A new manager knows no members yet, and the old trees serve them until they join again.
  if (osm_.subn.first_time_master_sweep == FALSE)
    opensm::rewrite_multicast_everywhere(osm_.subn, Lid{box.mlid});
  const Fabric& fabric = current_->fabric;
  const opensm::Group group = opensm::capture_group(box, fabric);
  if (group.members.size() < 2) return true;
  const MulticastTree tree = multicast_tree(fabric, current_->routes, group.members);
  const std::string where = fmt::format("multicast LID {:#x}", box.mlid);
  if (const auto admitted = proof_->admit(fabric, current_->routes, group.members, tree, group.sls);
      !admitted) {
    const Diagnostic& finding = admitted.error().front();
    opensm::log_errors(osm_, {{finding.code, "no tree, because of this: " + finding.message,
                               advise_on_group_sl(current_->routes), where}});
    return false;
  }
  const SwitchIndex full = opensm::install_multicast(osm_.subn, fabric, tree, Lid{box.mlid});
  if (full == kNone) return true;
  opensm::log_errors(osm_, {{"PLG002",
                             fmt::format("the multicast table of {} has no room for it",
                                         in_quotes(fabric.switches()[full].name)),
                             "use fewer groups, or a switch with a larger table", where}});
  return false;
}

Sl EngineAdapter::path_sl(Sl hint, Lid source, Lid destination) const noexcept {
  return current_ ? lanewise::path_sl(current_->fabric, current_->routes, hint, source, destination)
                  : hint;
}

void EngineAdapter::fill_sl_to_vl(const osm_physp_t& out, PortNumber in_port,
                                  ib_slvl_table_t& table) const noexcept {
  if (!current_) return;
  const Fabric& fabric = current_->fabric;
  const PortIndex to = opensm::find_port(fabric, out);
  const PortIndex from =
      out.p_node->sw == nullptr ? to : fabric.find_port(opensm::guid_of(out.p_node), in_port);
  if (from != kNone && to != kNone)
    opensm::install_sl_to_vl(current_->routes.lanes.sl_to_vl(from, to), table);
}

void EngineAdapter::fill_arbitration(const osm_physp_t& port, unsigned block_number,
                                     std::span<ib_vl_arb_element_t> block) const noexcept {
  if (!current_) return;
  const PortIndex index = opensm::find_port(current_->fabric, port);
  if (index != kNone)
    opensm::install_arbitration(current_->routes.lanes.profile(index).arbitration, block_number,
                                block);
}

}  // namespace lanewise
