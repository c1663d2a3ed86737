// Gives switches their cells in a grid of known shape, outwards from some that have one.
#pragma once

#include "routing/torus/fit.hpp"

namespace lanewise::torus {

struct Placement {
  std::vector<Axis> axes;
  std::vector<Cell> cell_of;  // by switch
  Fit fit;
};

struct Start {
  std::vector<Cell> cell_of;     // by switch; kNone for those to be placed
  std::vector<Cell> reserved{};  // for switches that are away, so others take them last
};

// Bounds a search on a fabric that is nothing like the shape. Counted in looks at a switch.
class Effort {
 public:
  explicit Effort(std::size_t switches) : left_(kFixed + kPerSwitch * switches) {}
  void spend(std::size_t looks) { left_ -= std::min(left_, looks); }
  [[nodiscard]] bool is_spent() const { return left_ == 0; }

 private:
  static constexpr std::size_t kFixed = 500'000;
  static constexpr std::size_t kPerSwitch = 500;
  std::size_t left_;
};

// The best of up to `attempts`, which differ in how they guess where the cables leave a choice.
// What finds no cell becomes a spur. If `start` places nothing, each attempt starts elsewhere.
Placement place_switches(const Neighbours& neighbours, std::span<const Axis> axes,
                         const Start& start, unsigned attempts, Effort& effort);

// Keeps the places of `earlier` for switches that are not in the fabric.
TorusLayout layout_of(const Fabric& fabric, const Placement& placement,
                      std::span<const TorusLayout::Place> earlier = {});

}  // namespace lanewise::torus
