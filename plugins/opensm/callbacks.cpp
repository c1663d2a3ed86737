// OpenSM's routing-engine interface, translated to EngineAdapter.
#include "plugins/opensm/callbacks.hpp"

#include "plugins/opensm/log.hpp"

namespace lanewise::opensm {
namespace {

EngineAdapter& adapter_of(void* context) { return *static_cast<EngineAdapter*>(context); }

// The hop matrices would take longer than all routing, and only stock's multicast needs them.
int skip_hop_matrices(void* /*context*/) { return 0; }

int build_forwarding(void* context) {
  EngineAdapter& adapter = adapter_of(context);
  return guarded(adapter.osm(), "routing", -1, [&] {
    adapter.claim_settings();
    return adapter.route() ? 0 : -1;
  });
}

ib_api_status_t build_multicast_tree(void* context, osm_mgrp_box_t* box) {
  EngineAdapter& adapter = adapter_of(context);
  return guarded(adapter.osm(), "multicast routing", IB_ERROR,
                 [&] { return adapter.build_multicast_tree(*box) ? IB_SUCCESS : IB_ERROR; });
}

void update_sl2vl(void* context, osm_physp_t* port, std::uint8_t in_port, std::uint8_t /*out_port*/,
                  ib_slvl_table_t* table) {
  adapter_of(context).fill_sl_to_vl(*port, in_port, *table);
}

void update_vlarb(void* context, osm_physp_t* port, std::uint8_t /*port_number*/,
                  ib_vl_arb_table_t* block, unsigned length, unsigned block_number) {
  adapter_of(context).fill_arbitration(*port, block_number, {&block->vl_entry[0], length});
}

std::uint8_t path_sl(void* context, std::uint8_t hint, ib_net16_t source, ib_net16_t destination) {
  return raw(
      adapter_of(context).path_sl(Sl{hint}, Lid{cl_ntoh16(source)}, Lid{cl_ntoh16(destination)}));
}

int set_up(osm_routing_engine* engine, osm_opensm_t* osm) {
  engine->build_lid_matrices = skip_hop_matrices;
  engine->ucast_build_fwd_tables = build_forwarding;
  engine->mcast_build_stree = build_multicast_tree;
  engine->update_sl2vl = update_sl2vl;
  engine->update_vlarb = update_vlarb;
  engine->path_sl = path_sl;
  // Before the first sweep, because partitions lose their SLs while `qos` is off.
  return guarded(*osm, "setting up", 0, [&] {
    adapter_of(engine->context).claim_settings();
    return 0;
  });
}

}  // namespace

bool register_engine(EngineAdapter& adapter) {
  const external_routing_engine_module_t module{adapter.name().c_str(), set_up, nullptr};
  return osm_register_external_routing_engine(&adapter.osm(), &module, &adapter) == CL_SUCCESS;
}

}  // namespace lanewise::opensm
