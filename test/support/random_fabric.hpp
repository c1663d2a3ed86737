#pragma once

#include <random>

#include "routing/fabric/fabric.hpp"
#include "routing/lanes/lane_config.hpp"

namespace lanewise::test {

// Connected, with parallel cables, cables from a switch to itself, mixed rates, switches without
// hosts, dual-port hosts, routers and LMC. `vls` of 0 gives each cable a count of its own.
Fabric random_fabric(std::mt19937& random, unsigned most_switches, std::uint8_t vls);

// Classes, SLs on VL15 or on shared VLs, VLs without weight, and lash_start_vl.
LaneConfig random_lane_config(std::mt19937& random);

}  // namespace lanewise::test
