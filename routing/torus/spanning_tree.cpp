#include "routing/torus/spanning_tree.hpp"

namespace lanewise::torus {
namespace {

PortNumber uplink(const Lattice& lattice, SwitchIndex sw, SwitchIndex root) {
  for (unsigned axis = lattice.grid().axis_count(); axis-- > 0;) {
    const unsigned here = lattice.coordinate(sw, axis);
    const unsigned goal = lattice.coordinate(root, axis);
    if (here == goal) continue;
    const auto way = lattice.way_to(sw, axis, goal, goal > here ? kUp : kDown);
    return way ? lattice.cables(sw, axis, *way).front() : kNoPort;
  }
  return kNoPort;
}

SpanningTree tree_from(const Lattice& lattice, SwitchIndex root) {
  SpanningTree tree;
  for (SwitchIndex sw = 0; sw < lattice.cells().size(); ++sw)
    tree.uplinks.push_back(uplink(lattice, sw, root));
  tree.orphans = static_cast<std::size_t>(std::ranges::count(tree.uplinks, kNoPort) - 1);
  return tree;
}

}  // namespace

SpanningTree spanning_tree(const Lattice& lattice) {
  constexpr std::size_t kMostRootsTried = 64;
  const Grid& grid = lattice.grid();
  std::vector<std::pair<unsigned, SwitchIndex>> roots;  // by distance from the middle
  for (SwitchIndex sw = 0; sw < lattice.cells().size(); ++sw) {
    unsigned distance = 0;
    for (unsigned axis = 0; axis < grid.axis_count(); ++axis) {
      const auto [low, high] = std::minmax({lattice.coordinate(sw, axis), grid.radix(axis) / 2});
      distance += high - low;
    }
    if (!lattice.is_spur(sw)) roots.emplace_back(distance, sw);
  }
  std::ranges::sort(roots);
  roots.resize(std::min(roots.size(), kMostRootsTried));
  SpanningTree best;
  for (const auto& [distance, root] : roots) {
    SpanningTree tree = tree_from(lattice, root);
    if (best.uplinks.empty() || tree.orphans < best.orphans) best = std::move(tree);
    if (best.orphans == 0) break;
  }
  return best;
}

}  // namespace lanewise::torus
