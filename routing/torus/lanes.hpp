// SL2VL and VL arbitration for a torus.
#pragma once

#include "routing/lanes/lane_config.hpp"
#include "routing/torus/datelines.hpp"

namespace lanewise::torus {

// Between switches, each bit of a VL has one job. Fewer VLs lose the highest job first.
inline constexpr unsigned kDatelineVl = 1;  // the SL's bit for the axis of the cable
inline constexpr unsigned kDetourVl = 2;    // the hop after a turn against dimension order
inline constexpr unsigned kLevelVl = 4;

// The VLs that all cables between switches have, as a power of two up to 8.
unsigned usable_vls(const Fabric& fabric);

LaneTables lane_tables(const Fabric& fabric, const Lattice& lattice, const Datelines& datelines,
                       const LaneConfig& config);

}  // namespace lanewise::torus
