// A path's SL: a bit for each dateline that it would cross on the healthy torus, and its QoS level.
#pragma once

#include "routing/tables/routes.hpp"
#include "routing/torus/lattice.hpp"

namespace lanewise::torus {

inline constexpr std::uint8_t kLevelBit = 8;

// Paths that are as short either way round keep off the dateline.
inline bool crosses_dateline(unsigned from, unsigned to, unsigned radix) {
  return 2 * (from > to ? from - to : to - from) > radix;
}

// A shorter ring has too few paths of two hops to close a loop.
inline bool needs_dateline(unsigned radix) { return radix > 4; }

// For TorusLayout::sl_bits: stock's three, and the level's too if four axes need one.
unsigned sl_bits_for(std::span<const Axis> axes);

class Datelines {
 public:
  explicit Datelines(const TorusLayout& layout);

  // The axis's bit in an SL; 0 if it has none.
  [[nodiscard]] Layer bit(unsigned axis) const { return bits_[axis]; }
  [[nodiscard]] bool takes_level_bit() const { return layers_ > kLevelBit; }

  // A class for each level, whose layers are the combinations of dateline bits.
  [[nodiscard]] std::vector<TrafficClass> classes() const;
  [[nodiscard]] std::uint8_t hint_mask() const { return takes_level_bit() ? 0 : kLevelBit; }

  [[nodiscard]] Matrix<Layer> layers(const Lattice& lattice) const;

 private:
  std::vector<Layer> bits_;
  unsigned layers_;
};

}  // namespace lanewise::torus
