// Turns SL2VL and arbitration tables, read one by one, into profiles and inlets.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "routing/fabric/diagnostic.hpp"
#include "routing/fabric/fabric.hpp"
#include "routing/tables/lane_tables.hpp"

namespace lanewise {

// The pairs (in, out) of a node's ports that packets can take. An end port is its own `in`.
std::vector<std::pair<PortIndex, PortIndex>> turns_in(const Fabric& fabric, std::uint32_t node);

class LaneCollector {
 public:
  // Keeps a reference to the fabric.
  explicit LaneCollector(const Fabric& fabric);

  void set_map(PortIndex in, PortIndex out, const SlToVl& map);
  [[nodiscard]] bool has_map(PortIndex in, PortIndex out) const;
  void set_arbitration(PortIndex port, Arbitration arbitration);

  // A missing map puts every SL on VL0, and missing arbitration gives weight to every VL.
  [[nodiscard]] Result<LaneTables> build() const;

 private:
  using MapId = std::uint32_t;

  [[nodiscard]] std::size_t slot_of(PortIndex in) const;
  [[nodiscard]] MapId map_id(PortIndex in, PortIndex out) const;
  // Fills in the node's inlets, and gives one input port of each.
  std::vector<PortIndex> find_inlets(std::uint32_t node, std::vector<Inlet>& inlet_of) const;

  const Fabric& fabric_;
  std::vector<SlToVl> maps_{SlToVl{}};
  std::map<SlToVl, MapId> ids_{{SlToVl{}, 0}};
  MapId last_id_ = 0;
  std::vector<std::vector<MapId>> map_ids_;  // [out][slot of in], or kNone
  std::vector<std::optional<Arbitration>> arbitration_;
};

}  // namespace lanewise
