// A layout laid over the fabric as it is now: who stands where, and which cables join the cells.
#pragma once

#include "routing/fabric/fabric.hpp"
#include "routing/torus/grid.hpp"

namespace lanewise::torus {

class Lattice {
 public:
  // `layout` must have a place for every switch.
  Lattice(const Fabric& fabric, const TorusLayout& layout);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] std::span<const Cell> cells() const { return cell_of_; }  // by switch
  [[nodiscard]] unsigned coordinate(SwitchIndex sw, unsigned axis) const {
    return coordinates_[std::size_t{axis} * cell_of_.size() + sw];
  }
  // kNone for an empty cell.
  [[nodiscard]] SwitchIndex owner(Cell cell) const { return owners_[cell]; }
  [[nodiscard]] bool is_spur(SwitchIndex sw) const { return owners_[cell_of_[sw]] != sw; }

  // Of a switch's port; kNone unless its cable is part of the grid.
  [[nodiscard]] unsigned axis_of(PortIndex port) const { return axis_of_port_[port]; }

  // The ports by which a switch reaches the next cell.
  [[nodiscard]] std::span<const PortNumber> cables(SwitchIndex sw, unsigned axis, Way way) const {
    const std::size_t link = link_of(sw, axis, way);
    return std::span(cables_).subspan(first_cable_[link],
                                      first_cable_[link + 1] - first_cable_[link]);
  }

  // How many hops a packet can go straight on; the radix if the ring is whole.
  [[nodiscard]] unsigned reach(SwitchIndex sw, unsigned axis, Way way) const {
    return reach_[link_of(sw, axis, way)];
  }
  [[nodiscard]] bool is_whole(SwitchIndex sw, unsigned axis) const {
    return reach(sw, axis, kUp) == grid_.radix(axis);
  }
  [[nodiscard]] unsigned hops(SwitchIndex sw, unsigned axis, Way way, unsigned goal) const {
    const unsigned here = coordinate(sw, axis);
    const auto [from, to] = way == kUp ? std::pair(here, goal) : std::pair(goal, here);
    return to >= from ? to - from : to + grid_.radix(axis) - from;
  }

  // The way along the ring to the coordinate `goal`: `wanted`, or the other if that is cut. Empty
  // if both are.
  [[nodiscard]] std::optional<Way> way_to(SwitchIndex sw, unsigned axis, unsigned goal,
                                          Way wanted) const {
    for (const Way way : {wanted, wanted == kUp ? kDown : kUp}) {
      if (hops(sw, axis, way, goal) <= reach(sw, axis, way)) return way;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::size_t link_of(SwitchIndex sw, unsigned axis, Way way) const {
    return (std::size_t{sw} * grid_.axis_count() + axis) * 2 + way;
  }
  void add_cables(const Fabric& fabric, SwitchIndex sw);
  void measure_reach(unsigned axis, Way way);

  Grid grid_;
  std::vector<Cell> cell_of_;
  std::vector<unsigned> coordinates_;
  std::vector<SwitchIndex> owners_;
  std::vector<unsigned> axis_of_port_;
  std::vector<std::uint32_t> first_cable_{0};
  std::vector<PortNumber> cables_;
  std::vector<unsigned> reach_;
};

}  // namespace lanewise::torus
