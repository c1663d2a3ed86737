#include "routing/torus/lattice.hpp"

#include "routing/torus/fit.hpp"

namespace lanewise::torus {

Lattice::Lattice(const Fabric& fabric, const TorusLayout& layout)
    : grid_(layout.axes), axis_of_port_(fabric.ports().size(), kNone) {
  for (const Node& node : fabric.switches()) cell_of_.push_back(layout.cell_of(node.guid).value());
  for (unsigned axis = 0; axis < grid_.axis_count(); ++axis) {
    for (const Cell cell : cell_of_) coordinates_.push_back(grid_.coordinate(cell, axis));
  }
  owners_ = owners_of_cells(neighbours_in(fabric), grid_, cell_of_);
  for (SwitchIndex sw = 0; sw < fabric.switch_count(); ++sw) add_cables(fabric, sw);
  reach_.resize(first_cable_.size() - 1);
  for (unsigned axis = 0; axis < grid_.axis_count(); ++axis) {
    for (const Way way : {kUp, kDown}) measure_reach(axis, way);
  }
}

void Lattice::add_cables(const Fabric& fabric, SwitchIndex sw) {
  const Node& node = fabric.switches()[sw];
  for (unsigned axis = 0; axis < grid_.axis_count(); ++axis) {
    for (const Way way : {kUp, kDown}) {
      const SwitchIndex next = owners_[grid_.step(cell_of_[sw], axis, way)];
      // Two switches make no ring, however many cables they have.
      const bool leads_on = grid_.radix(axis) > 2 ||
                            (grid_.radix(axis) == 2 && (coordinate(sw, axis) == 0) == (way == kUp));
      if (leads_on && next != kNone && !is_spur(sw)) {
        for (PortIndex port = node.first_port; port <= node.first_port + node.port_count; ++port) {
          if (fabric.port(port).peer_switch != next) continue;
          axis_of_port_[port] = axis;
          cables_.push_back(fabric.port(port).number);
        }
      }
      first_cable_.push_back(static_cast<std::uint32_t>(cables_.size()));
    }
  }
}

// Against `way`, and twice round each ring, so that every switch has seen the next cut.
void Lattice::measure_reach(unsigned axis, Way way) {
  const unsigned radix = grid_.radix(axis);
  const Cell stride = grid_.stride(axis);
  for (Cell block = 0; block < grid_.size(); block += stride * radix) {
    for (Cell first = block; first < block + stride; ++first) {
      unsigned hops = 0;
      for (unsigned step = 0; step < 2 * radix; ++step) {
        const unsigned turn = step < radix ? step : step - radix;
        const SwitchIndex sw = owners_[first + stride * (way == kUp ? radix - 1 - turn : turn)];
        hops = sw == kNone || cables(sw, axis, way).empty() ? 0 : std::min(hops + 1, radix);
        if (sw != kNone) reach_[link_of(sw, axis, way)] = hops;
      }
    }
  }
}

}  // namespace lanewise::torus
