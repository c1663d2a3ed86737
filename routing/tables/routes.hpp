// Everything that an engine decides for a fabric.
#pragma once

#include <vector>

#include "routing/fabric/ids.hpp"
#include "routing/tables/lane_tables.hpp"
#include "routing/tables/matrix.hpp"

namespace lanewise {

using Layer = std::uint8_t;

// The traffic whose hint is one SL.
struct TrafficClass {
  Sl hint{};
  std::vector<Sl> sl_of_layer;
  std::vector<Vl> trunk_vls{};  // of the layered engine: where it enters, then its further VLs
  bool operator==(const TrafficClass&) const = default;
};

struct Routes {
  // [LID][switch]: the output port, or kNoPort. A row is one destination's tree.
  Matrix<PortNumber> forwarding;

  // [destination switch][source switch]. All classes share the paths and their layers.
  Matrix<Layer> layer_of;

  // The first is the default class.
  std::vector<TrafficClass> classes;

  LaneTables lanes;

  // By switch: the port towards the root of the tree that all multicast groups are cut from.
  std::vector<PortNumber> multicast_uplink;

  // The bits of a hint that name its class.
  std::uint8_t hint_mask = kSlCount - 1;

  bool operator==(const Routes&) const = default;
};

}  // namespace lanewise
