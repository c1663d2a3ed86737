#include "routing/torus/fit.hpp"

namespace lanewise::torus {

Neighbours neighbours_in(const Fabric& fabric) {
  Neighbours neighbours(fabric.switch_count());
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) {
    const Node& node = fabric.switches()[sw];
    std::vector<SwitchIndex>& near = neighbours[sw];
    near.reserve(node.port_count);
    for (PortIndex port = node.first_port; port <= node.first_port + node.port_count; ++port) {
      if (fabric.is_trunk(port)) near.push_back(fabric.port(port).peer_switch);
    }
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
  }
  return neighbours;
}

std::vector<SwitchIndex> owners_of_cells(const Neighbours& neighbours, const Grid& grid,
                                         std::span<const Cell> cell_of) {
  const auto links_around = [&](SwitchIndex sw) {
    return std::ranges::count_if(neighbours[sw], [&](SwitchIndex other) {
      return grid.adjacent(cell_of[sw], cell_of[other]);
    });
  };
  std::vector<SwitchIndex> owners(grid.size(), kNone);
  for (SwitchIndex sw = 0; sw < cell_of.size(); ++sw) {
    SwitchIndex& owner = owners[cell_of[sw]];
    if (owner == kNone || links_around(sw) > links_around(owner)) owner = sw;
  }
  return owners;
}

Fit measure_fit(const Neighbours& neighbours, const Grid& grid, std::span<const Cell> cell_of) {
  const std::vector<SwitchIndex> owners = owners_of_cells(neighbours, grid, cell_of);
  std::vector<std::vector<std::size_t>> links_up;  // [axis][coordinate]
  links_up.reserve(grid.axis_count());
  for (unsigned axis = 0; axis < grid.axis_count(); ++axis) links_up.emplace_back(grid.radix(axis));
  Fit fit;
  for (SwitchIndex sw = 0; sw < cell_of.size(); ++sw) {
    const Cell cell = cell_of[sw];
    if (owners[cell] != sw) fit.spurs.push_back(sw);
    for (const SwitchIndex other : neighbours[sw]) {
      if (other < sw) continue;
      ++fit.links;
      const Cell far = cell_of[other];
      const unsigned axis = grid.axis_between(cell, far);
      if (axis == kNone || owners[cell] != sw || owners[far] != other) {
        ++fit.strays;
        continue;
      }
      const auto [low, high] =
          std::minmax({grid.coordinate(cell, axis), grid.coordinate(far, axis)});
      ++links_up[axis][low + 1 == high ? low : high];
    }
  }
  for (unsigned axis = 0; axis < grid.axis_count(); ++axis) {
    const std::size_t lines = grid.size() / grid.radix(axis);
    unsigned open_after = kNone;
    for (unsigned position = 0; position < grid.radix(axis); ++position) {
      fit.missing += lines - links_up[axis][position];
      if (links_up[axis][position] == 0) open_after = position;
    }
    if (open_after != kNone) fit.missing -= lines;
    fit.open_after.push_back(open_after);
  }
  return fit;
}

}  // namespace lanewise::torus
