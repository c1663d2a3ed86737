// The cells of a shape. Every axis counts as a ring here: a line is a ring with a cable missing.
#pragma once

#include <algorithm>

#include "routing/torus/layout.hpp"

namespace lanewise::torus {

enum Way : std::uint8_t { kUp, kDown };  // towards higher coordinates, and towards lower ones

class Grid {
 public:
  explicit Grid(std::span<const Axis> axes);

  [[nodiscard]] unsigned axis_count() const { return static_cast<unsigned>(radices_.size()); }
  [[nodiscard]] unsigned radix(unsigned axis) const { return radices_[axis]; }
  [[nodiscard]] Cell stride(unsigned axis) const { return strides_[axis]; }
  [[nodiscard]] Cell size() const { return strides_.back(); }

  [[nodiscard]] unsigned coordinate(Cell cell, unsigned axis) const {
    return cell / strides_[axis] % radices_[axis];
  }
  [[nodiscard]] Cell moved_to(Cell cell, unsigned axis, unsigned position) const {
    return cell + (position - coordinate(cell, axis)) * strides_[axis];
  }
  [[nodiscard]] Cell step(Cell cell, unsigned axis, Way way) const;

  // Each one once.
  [[nodiscard]] std::span<const Cell> neighbours(Cell cell) const {
    return std::span(neighbours_).subspan(cell * degree(), degree());
  }
  [[nodiscard]] std::size_t degree() const { return axis_of_neighbour_.size(); }

  // kNone unless the two are neighbours.
  [[nodiscard]] unsigned axis_between(Cell one, Cell other) const {
    const auto near = neighbours(one);
    const auto found = std::ranges::find(near, other);
    return found == near.end() ? kNone : axis_of_neighbour_[found - near.begin()];
  }
  [[nodiscard]] bool adjacent(Cell one, Cell other) const {
    return axis_between(one, other) != kNone;
  }

  // Whether a dateline lies between the two neighbours.
  [[nodiscard]] bool is_across(Cell one, Cell other) const {
    return std::max(one, other) - std::min(one, other) != stride(axis_between(one, other));
  }

 private:
  std::vector<unsigned> radices_;
  std::vector<Cell> strides_{1};
  std::vector<unsigned> axis_of_neighbour_;
  std::vector<Cell> neighbours_;
};

}  // namespace lanewise::torus
