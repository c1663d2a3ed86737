// How well cells that were given to switches agree with their cables.
#pragma once

#include "routing/fabric/fabric.hpp"
#include "routing/torus/grid.hpp"

namespace lanewise::torus {

// By switch: the switches that it is cabled to, each once. Two of them have a *link*.
using Neighbours = std::vector<std::vector<SwitchIndex>>;

Neighbours neighbours_in(const Fabric& fabric);

// By cell: the switch that stands there, or kNone. Of several that share a cell it is the one with
// the most links to the cells around it; the others are spurs.
std::vector<SwitchIndex> owners_of_cells(const Neighbours& neighbours, const Grid& grid,
                                         std::span<const Cell> cell_of);

struct Fit {
  std::size_t links = 0;
  std::size_t strays = 0;   // links that are no part of the grid
  std::size_t missing = 0;  // links of the grid that the fabric lacks, but for the ends of lines
  std::vector<SwitchIndex> spurs;

  // By axis: a coordinate that no link leaves upwards, which makes it a line; kNone for a ring.
  std::vector<unsigned> open_after;

  // Cables fail more often than they are plugged in wrongly.
  static constexpr std::size_t kCostOfStray = 3;
  [[nodiscard]] std::size_t cost() const { return kCostOfStray * strays + missing + spurs.size(); }
};

Fit measure_fit(const Neighbours& neighbours, const Grid& grid, std::span<const Cell> cell_of);

}  // namespace lanewise::torus
