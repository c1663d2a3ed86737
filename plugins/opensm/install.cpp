#include "plugins/opensm/install.hpp"

#include <algorithm>
#include <array>

namespace lanewise::opensm {
namespace {

bool has_room(const osm_mcast_tbl_t& table, Lid mlid) {
  return raw(mlid) <= table.max_mlid_ho && raw(mlid) - IB_LID_MCAST_START_HO < table.num_entries;
}

}  // namespace

void install_forwarding(osm_subn_t& subnet, const Fabric& fabric, const Routes& routes) noexcept {
  // Routes are by LID and OpenSM's tables by switch: a few switches at a time keep both in cache.
  constexpr SwitchIndex kBatch = 16;
  for (SwitchIndex first = 0; first < fabric.switch_count(); first += kBatch) {
    const SwitchIndex count = std::min(kBatch, fabric.switch_count() - first);
    std::array<PortNumber*, kBatch> tables{};
    std::size_t lids = fabric.lid_limit();
    for (SwitchIndex i = 0; i < count; ++i) {
      const osm_switch_t* sw = find_switch(subnet, fabric.switches()[first + i].guid);
      tables[i] = sw->new_lft;
      lids = std::min<std::size_t>(lids, sw->lft_size);
      // An engine that failed before this one leaves its entries behind.
      std::fill_n(sw->new_lft, sw->lft_size, OSM_NO_PATH);
    }
    for (std::size_t lid = 0; lid < lids; ++lid) {
      const auto ports = routes.forwarding[lid].subspan(first);
      for (SwitchIndex i = 0; i < count; ++i) tables[i][lid] = ports[i];
    }
  }
}

void install_sl_to_vl(const SlToVl& table, ib_slvl_table_t& wire) noexcept {
  for (std::uint8_t sl = 0; sl < kSlCount; ++sl) ib_slvl_table_set(&wire, sl, raw(table[sl]));
}

void install_arbitration(const Arbitration& tables, unsigned block_number,
                         std::span<ib_vl_arb_element_t> block) noexcept {
  const std::vector<ArbitrationEntry>& table = block_number < 2 ? tables.low : tables.high;
  std::size_t index = std::size_t{block_number % 2} * IB_NUM_VL_ARB_ELEMENTS_IN_BLOCK;
  for (ib_vl_arb_element_t& element : block) {
    const ArbitrationEntry entry = index < table.size() ? table[index] : ArbitrationEntry{};
    element = {raw(entry.vl), entry.weight};
    ++index;
  }
}

void rewrite_multicast_everywhere(osm_subn_t& subnet, Lid mlid) {
  const auto block =
      static_cast<std::int16_t>((raw(mlid) - IB_LID_MCAST_START_HO) / IB_MCAST_BLOCK_SIZE);
  for (osm_switch_t* sw : objects_in<osm_switch_t>(subnet.sw_guid_tbl)) {
    osm_mcast_tbl_t& table = sw->mcast_tbl;
    if (has_room(table, mlid)) table.max_block_in_use = std::max(table.max_block_in_use, block);
  }
}

SwitchIndex install_multicast(osm_subn_t& subnet, const Fabric& fabric, const MulticastTree& tree,
                              Lid mlid) noexcept {
  SwitchIndex without_room = kNone;
  for (const PortIndex index : tree) {
    const Port& port = fabric.port(index);
    osm_switch_t* sw = find_switch(subnet, fabric.switches()[port.node].guid);
    if (sw == nullptr || port.number >= sw->num_ports) continue;
    if (has_room(sw->mcast_tbl, mlid)) {
      osm_mcast_tbl_set(&sw->mcast_tbl, raw(mlid), port.number);
    } else {
      without_room = port.node;
    }
  }
  return without_room;
}

}  // namespace lanewise::opensm
