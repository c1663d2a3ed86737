#include "routing/torus/datelines.hpp"

#include <functional>

#include "routing/torus/conf.hpp"

namespace lanewise::torus {

namespace {

bool needs_bit(const Axis& axis) { return axis.wraps && needs_dateline(axis.radix); }

}  // namespace

unsigned sl_bits_for(std::span<const Axis> axes) {
  return TorusConf::kAxes + (std::ranges::count_if(axes, needs_bit) > TorusConf::kAxes ? 1 : 0);
}

// Up to three axes have stock's bits, needed or not. Where bits are scarce, only need counts.
Datelines::Datelines(const TorusLayout& layout) : layers_(1U << layout.sl_bits) {
  const bool as_stock =
      layout.axes.size() <= TorusConf::kAxes && layout.sl_bits >= TorusConf::kAxes;

  unsigned next = 1;
  for (const Axis& axis : layout.axes) {
    const bool gets = as_stock || (needs_bit(axis) && next < layers_);
    bits_.push_back(gets ? next : 0);
    if (gets) next *= 2;
  }
}

std::vector<TrafficClass> Datelines::classes() const {
  std::vector<TrafficClass> result{{Sl{0}, {}}};
  if (!takes_level_bit()) result.push_back({Sl{kLevelBit}, {}});
  for (TrafficClass& level : result) {
    for (unsigned layer = 0; layer < layers_; ++layer)
      level.sl_of_layer.push_back(static_cast<Sl>(raw(level.hint) | layer));
  }
  return result;
}

Matrix<Layer> Datelines::layers(const Lattice& lattice) const {
  const Grid& grid = lattice.grid();
  const auto switches = static_cast<SwitchIndex>(lattice.cells().size());
  Matrix<Layer> layer_of(switches, switches);
  for (unsigned axis = 0; axis < grid.axis_count(); ++axis) {
    if (bit(axis) == 0 || grid.radix(axis) <= 2) continue;
    // [the destination's coordinate][source], filled when first needed
    std::vector<std::vector<Layer>> bits_towards(grid.radix(axis));
    for (SwitchIndex target = 0; target < switches; ++target) {
      const unsigned goal = lattice.coordinate(target, axis);
      std::vector<Layer>& bits = bits_towards[goal];
      for (auto sw = static_cast<SwitchIndex>(bits.size()); sw < switches; ++sw) {
        bits.push_back(
            crosses_dateline(lattice.coordinate(sw, axis), goal, grid.radix(axis)) ? bit(axis) : 0);
      }
      const auto row = layer_of[target];
      std::transform(row.begin(), row.end(), bits.begin(), row.begin(), std::bit_or<>());
    }
  }
  return layer_of;
}

}  // namespace lanewise::torus
