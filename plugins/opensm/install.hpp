// Writes routes into the tables that OpenSM sends to the switches. The caller holds its lock.
#pragma once

#include "plugins/opensm/headers.hpp"
#include "routing/tables/multicast.hpp"

namespace lanewise::opensm {

// `fabric` must have been captured under the same hold of the lock.
void install_forwarding(osm_subn_t& subnet, const Fabric& fabric, const Routes& routes) noexcept;

void install_sl_to_vl(const SlToVl& table, ib_slvl_table_t& wire) noexcept;

// Blocks 0 and 1 are the low-priority table, 2 and 3 the high.
void install_arbitration(const Arbitration& tables, unsigned block_number,
                         std::span<ib_vl_arb_element_t> block) noexcept;

// OpenSM sends a switch only the blocks of its multicast table that it has set a port in. So one
// that was cut off, or that another manager has programmed, would keep branches that were never
// verified.
void rewrite_multicast_everywhere(osm_subn_t& subnet, Lid mlid);

// Skips switches that have left since `fabric` was captured, or whose table has no room for
// `mlid`. Returns one of the latter, or kNone.
SwitchIndex install_multicast(osm_subn_t& subnet, const Fabric& fabric, const MulticastTree& tree,
                              Lid mlid) noexcept;

}  // namespace lanewise::opensm
