#include "routing/torus/grid.hpp"

namespace lanewise::torus {

Grid::Grid(std::span<const Axis> axes) {
  for (const Axis& axis : axes) {
    axis_of_neighbour_.insert(axis_of_neighbour_.end(), std::min(axis.radix - 1, 2U), axis_count());
    radices_.push_back(axis.radix);
    strides_.push_back(strides_.back() * axis.radix);
  }
  neighbours_.reserve(size() * degree());
  for (Cell cell = 0; cell < size(); ++cell) {
    for (unsigned axis = 0; axis < axis_count(); ++axis) {
      if (radix(axis) > 1) neighbours_.push_back(step(cell, axis, kUp));
      if (radix(axis) > 2) neighbours_.push_back(step(cell, axis, kDown));
    }
  }
}

Cell Grid::step(Cell cell, unsigned axis, Way way) const {
  const unsigned here = coordinate(cell, axis);
  const Cell span = (radix(axis) - 1) * stride(axis);
  if (way == kUp) return here + 1 == radix(axis) ? cell - span : cell + stride(axis);
  return here == 0 ? cell + span : cell - stride(axis);
}

}  // namespace lanewise::torus
