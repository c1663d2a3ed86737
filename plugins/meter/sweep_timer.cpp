#include "plugins/meter/sweep_timer.hpp"

#include <optional>
#include <utility>

#include "plugins/meter/reading.hpp"

namespace lanewise::meter {
namespace {

// OpenSM calls all of these on its sweep thread, and passes them no context of the meter's.
osm_routing_engine engine;
osm_event_plugin_t plugin;
osm_event_plugin_t timed_plugin;
Reading multicast;
Reading sl2vl;
Reading events;
Clock::time_point routing_start;

int build_hops(void* context) {
  constexpr int kLeaveToStock = 1;
  routing_start = Clock::now();
  return engine.build_lid_matrices != nullptr ? engine.build_lid_matrices(context) : kLeaveToStock;
}

int build_forwarding(void* context) {
  const int status = engine.ucast_build_fwd_tables(context);
  Reading{Clock::now() - routing_start, status == 0 ? 1U : 0U}.log_as("route");
  return status;
}

ib_api_status_t build_tree(void* context, osm_mgrp_box_t* box) {
  const Lap lap(multicast);
  return engine.mcast_build_stree(context, box);
}

void update_sl2vl(void* context, osm_physp_t* port, std::uint8_t in, std::uint8_t out,
                  ib_slvl_table_t* table) {
  const Lap lap(sl2vl);
  engine.update_sl2vl(context, port, in, out, table);
}

void pass_event(void* data, osm_epi_event_id_t event, void* detail) {
  std::optional<Lap> lap;
  if (event == OSM_EVENT_ID_HEAVY_SWEEP_DONE || event == OSM_EVENT_ID_UCAST_ROUTING_DONE ||
      event == OSM_EVENT_ID_SUBNET_UP)
    lap.emplace(events);
  plugin.report(data, event, detail);
}

void attach(osm_opensm_t& osm) {
  if (osm_routing_engine* first = osm.routing_engine_list) {
    engine = *first;
    first->build_lid_matrices = build_hops;
    if (engine.ucast_build_fwd_tables != nullptr) first->ucast_build_fwd_tables = build_forwarding;
    if (engine.mcast_build_stree != nullptr) first->mcast_build_stree = build_tree;
    if (engine.update_sl2vl != nullptr) first->update_sl2vl = update_sl2vl;
  }
  if (cl_qlist_count(&osm.plugin_list) < 2) return;
  auto* first = reinterpret_cast<osm_epi_plugin_t*>(cl_qlist_head(&osm.plugin_list));
  timed_plugin = plugin = *first->impl;
  timed_plugin.report = pass_event;
  first->impl = &timed_plugin;
}

}  // namespace

void time_sweep(osm_opensm_t& osm, osm_epi_event_id_t event) {
  static bool is_attached = false;
  if (event == OSM_EVENT_ID_HEAVY_SWEEP_START) {
    if (!std::exchange(is_attached, true)) attach(osm);
    multicast = sl2vl = events = {};
  } else if (event == OSM_EVENT_ID_SUBNET_UP) {
    multicast.log_as("multicast");
    sl2vl.log_as("sl2vl");
    events.log_as("events");
  }
}

}  // namespace lanewise::meter
