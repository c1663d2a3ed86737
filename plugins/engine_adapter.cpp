#include "plugins/engine_adapter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "plugins/opensm/groups.hpp"
#include "plugins/opensm/install.hpp"
#include "plugins/opensm/log.hpp"
#include "routing/summary.hpp"
#include "sa/path_sl.hpp"

namespace lanewise {

bool EngineAdapter::route() {
  const auto start = std::chrono::steady_clock::now();
  auto capture = opensm::capture_subnet(osm_);
  if (!capture) {
    opensm::log_errors(osm_, capture.error());
    return false;
  }
  const RoutingSettings settings{hooks_.lane_config(capture->fabric), max_layers_,
                                 std::thread::hardware_concurrency()};
  auto routing =
      route_safely(capture->fabric, settings, engine_, state_.routing_for(capture->fabric).get());
  if (!routing) {
    opensm::log_errors(osm_, routing.error());
    return false;
  }
  opensm::log_errors(osm_, routing->warnings);
  opensm::log_errors(osm_, routing->setbacks);
  for (const std::string& note : routing->notes)
    opensm::log_info(osm_, fmt::format("{}: {}", name(), note));
  const Summary summary = summarise(capture->fabric, *routing);
  const std::string line = describe(capture->fabric, *routing);
  proof_ = std::move(routing->proof);
  current_ = std::make_shared<const Routed>(
      Routed{std::move(capture->fabric), std::move(routing->routes), std::move(routing->pins)});
  opensm::install_forwarding(osm_.subn, current_->fabric, current_->routes);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  opensm::log_info(osm_, fmt::format("{}: routed and verified in {:.1f} ms: {}", name(),
                                     took.count() * 1000, line));
  state_.set_routing(current_);
  report_ = RoutingReport{current_,
                          summary,
                          {proof_->load().begin(), proof_->load().end()},
                          proof_->sl0_is_safe(),
                          routing->method,
                          took.count(),
                          0};
  sweep_again_for(std::move(capture->gaining_vls));
  return true;
}

void EngineAdapter::on_event(osm_epi_event_id_t event) noexcept {
  if (event != OSM_EVENT_ID_UCAST_ROUTING_DONE || !report_) return;
  opensm::guarded(osm_, "reporting", true, [&] {
    if (hooks_.observer) hooks_.observer(*report_);
    return true;
  });
  report_.reset();
}

void EngineAdapter::sweep_again_for(std::vector<opensm::PortName> gaining_vls) {
  // Ports that refuse their VLs would otherwise keep OpenSM sweeping for ever.
  const bool is_news = gaining_vls != gaining_vls_;
  gaining_vls_ = std::move(gaining_vls);
  if (gaining_vls_.empty() || !is_news) return;
  osm_.subn.force_heavy_sweep = TRUE;
  opensm::log_info(osm_, fmt::format("{}: {} ports gain VLs in this sweep; routed for the VLs that "
                                     "they had, and sweeping again",
                                     name(), gaining_vls_.size()));
}

bool EngineAdapter::build_multicast_tree(osm_mgrp_box_t& box) {
  osm_purge_mtree(&osm_.sm, &box);
  if (!current_) return false;
  const Fabric& fabric = current_->fabric;
  const opensm::Group group = opensm::capture_group(box, fabric);
  if (group.members.size() < 2) return true;
  const MulticastTree tree = multicast_tree(fabric, current_->routes, group.members);
  const std::string where = fmt::format("multicast LID {:#x}", box.mlid);
  if (const auto admitted = proof_->admit(fabric, current_->routes, group.members, tree, group.sls);
      !admitted) {
    const Diagnostic& finding = admitted.error().front();
    opensm::log_errors(osm_, {{finding.code, "no tree, because of this: " + finding.message,
                               "put the group on SL 0, or name its SL in a partition", where}});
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
