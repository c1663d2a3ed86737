// The switch graphs of well-known topologies.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <utility>
#include <vector>

namespace lanewise {

struct Shape {
  using Edge = std::pair<unsigned, unsigned>;
  unsigned switches = 0;
  unsigned leaves = switches;  // the first so many carry hosts
  std::vector<Edge> edges{};
};

// The standard fixes this engine's output but not that of its distributions, so draw with `%`.
using Random = std::mt19937_64;

Shape torus_shape(std::span<const unsigned> radices);
Shape mesh_shape(std::span<const unsigned> radices);
Shape hyperx_shape(std::span<const unsigned> radices);

// Three levels of switches with an even number of `ports`.
Shape fat_tree_shape(unsigned ports);

// Fully connected groups, with one cable between every two groups.
Shape dragonfly_shape(unsigned group_size, unsigned global_links);

// The McKay-Miller-Siran graph of a prime that is 1 modulo 4.
Shape slim_fly_shape(unsigned prime);

// Connected and regular. Needs 2 <= degree < switches, and an even product of the two.
Shape random_shape(unsigned switches, unsigned degree, Random& random);

}  // namespace lanewise
