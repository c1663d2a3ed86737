// The values of opensm.conf's qos_sl2vl, qos_vlarb_high and qos_vlarb_low, and their variants.
#pragma once

#include <string>
#include <vector>

#include "routing/tables/lane_tables.hpp"

namespace lanewise {

// OpenSM has already warned of what is malformed, and then programs ports with what it could make
// out. These make out the same: one character ends a number, and a missing number is 0.
SlToVl parse_sl_to_vl(const std::string& text);
std::vector<ArbitrationEntry> parse_arbitration(const std::string& text);

}  // namespace lanewise
