#include "routing/generate/faults.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

namespace lanewise {
namespace {

// The edges that a random spanning forest does without, in random order.
std::vector<std::size_t> edges_off_a_spanning_tree(const Shape& shape, Random& random) {
  std::vector<std::size_t> order(shape.edges.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    order[i] = i;
    std::swap(order[i], order[random() % (i + 1)]);
  }
  boost::disjoint_sets_with_storage<> parts(shape.switches);
  std::vector<std::size_t> spare;
  for (const std::size_t edge : order) {
    const auto [a, b] = shape.edges[edge];
    if (parts.find_set(a) == parts.find_set(b)) {
      spare.push_back(edge);
    } else {
      parts.union_set(a, b);
    }
  }
  std::ranges::reverse(spare);
  return spare;
}

Shape without_switch(const Shape& shape, unsigned dead) {
  Shape rest{shape.switches - 1, shape.leaves - (dead < shape.leaves ? 1 : 0)};
  const auto renumbered = [&](unsigned sw) { return sw > dead ? sw - 1 : sw; };
  for (const auto& [a, b] : shape.edges) {
    if (a != dead && b != dead) rest.edges.emplace_back(renumbered(a), renumbered(b));
  }
  return rest;
}

}  // namespace

bool remove_switches(Shape& shape, unsigned count, Random& random) {
  if (count >= shape.switches) return false;
  // A connected graph always has a switch to spare: any leaf of a spanning tree.
  while (count > 0) {
    Shape rest = without_switch(shape, static_cast<unsigned>(random() % shape.switches));
    const std::size_t tree_edges =
        rest.edges.size() - edges_off_a_spanning_tree(rest, random).size();
    if (tree_edges + 1 < rest.switches) continue;
    shape = std::move(rest);
    --count;
  }
  return true;
}

bool remove_cables(Shape& shape, unsigned count, Random& random) {
  std::vector<std::size_t> spare = edges_off_a_spanning_tree(shape, random);
  if (spare.size() < count) return false;
  constexpr Shape::Edge kCut{0, 0};
  for (const std::size_t edge : std::span(spare).first(count)) shape.edges[edge] = kCut;
  std::erase(shape.edges, kCut);
  return true;
}

}  // namespace lanewise
