#include "routing/generate/shapes.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>
#include <stdexcept>

namespace lanewise {
namespace {

// A grid whose lines have an edge between positions a < b where `joined(a, b, radix)`.
template <class Joined>
Shape product_shape(std::span<const unsigned> radices, Joined joined) {
  Shape shape{std::accumulate(radices.begin(), radices.end(), 1U, std::multiplies<>())};
  for (unsigned cell = 0; cell < shape.switches; ++cell) {
    unsigned stride = shape.switches;
    for (const unsigned radix : radices) {
      stride /= radix;
      const unsigned here = cell / stride % radix;
      for (unsigned there = here + 1; there < radix; ++there) {
        if (joined(here, there, radix))
          shape.edges.emplace_back(cell, cell + (there - here) * stride);
      }
    }
  }
  return shape;
}

}  // namespace

Shape torus_shape(std::span<const unsigned> radices) {
  return product_shape(radices, [](unsigned a, unsigned b, unsigned radix) {
    return b - a == 1 || b - a == radix - 1;
  });
}

Shape mesh_shape(std::span<const unsigned> radices) {
  return product_shape(radices, [](unsigned a, unsigned b, unsigned) { return b - a == 1; });
}

Shape hyperx_shape(std::span<const unsigned> radices) {
  return product_shape(radices, [](unsigned, unsigned, unsigned) { return true; });
}

Shape fat_tree_shape(unsigned ports) {
  const unsigned half = ports / 2;
  const unsigned leaves = ports * half;
  Shape shape{2 * leaves + half * half, leaves};
  for (unsigned middle = 0; middle < leaves; ++middle) {
    const unsigned plane = middle % half;
    for (unsigned i = 0; i < half; ++i) {
      shape.edges.emplace_back(middle - plane + i, leaves + middle);
      shape.edges.emplace_back(leaves + middle, 2 * leaves + plane * half + i);
    }
  }
  return shape;
}

Shape dragonfly_shape(unsigned group_size, unsigned global_links) {
  const unsigned groups = group_size * global_links + 1;
  Shape shape{groups * group_size};
  for (unsigned a = 0; a < shape.switches; ++a) {
    for (unsigned b = a + 1; b % group_size != 0; ++b) shape.edges.emplace_back(a, b);
  }
  const auto gateway = [&](unsigned from, unsigned to) {
    const unsigned groups_ahead = to > from ? to - from : to + groups - from;
    return from * group_size + (groups_ahead - 1) / global_links;
  };
  for (unsigned a = 0; a < groups; ++a) {
    for (unsigned b = a + 1; b < groups; ++b)
      shape.edges.emplace_back(gateway(a, b), gateway(b, a));
  }
  return shape;
}

Shape slim_fly_shape(unsigned prime) {
  if (prime < 2) throw std::invalid_argument("a Slim Fly needs a prime");
  std::vector<bool> is_square(prime);
  for (unsigned root = 1; root < prime; ++root) is_square[root * root % prime] = true;
  // One half is the points of a plane, the other its lines that are not vertical.
  const unsigned half = prime * prime;
  Shape shape{2 * half};
  for (unsigned point = 0; point < half; ++point) {
    const unsigned x = point / prime;
    const unsigned y = point % prime;
    for (unsigned step = 1; y + step < prime; ++step) {
      const unsigned from = is_square[step] ? point : half + point;
      shape.edges.emplace_back(from, from + step);
    }
    for (unsigned slope = 0; slope < prime; ++slope) {
      const unsigned intercept = (y + half - slope * x) % prime;
      shape.edges.emplace_back(point, half + slope * prime + intercept);
    }
  }
  return shape;
}

Shape random_shape(unsigned switches, unsigned degree, Random& random) {
  // Start from a circulant graph. Its outer ring stays, so the result is connected.
  const auto edge = [](unsigned a, unsigned b) {
    return Shape::Edge(std::min(a, b), std::max(a, b));
  };
  std::set<Shape::Edge> edges;
  std::vector<Shape::Edge> chords;
  for (unsigned a = 0; a < switches; ++a) {
    for (unsigned step = 1; 2 * step <= degree + 1; ++step) {
      const auto added = edge(a, (a + (2 * step > degree ? switches / 2 : step)) % switches);
      if (edges.insert(added).second && step > 1) chords.push_back(added);
    }
  }
  constexpr std::size_t kSwapsPerChord = 10;
  for (std::size_t swap = 0; swap < kSwapsPerChord * chords.size(); ++swap) {
    Shape::Edge& one = chords[random() % chords.size()];
    Shape::Edge& other = chords[random() % chords.size()];
    const auto [a, b] = one;
    const auto [c, d] = random() % 2 == 0 ? other : Shape::Edge(other.second, other.first);
    if (a == c || b == d || &one == &other || edges.contains(edge(a, c)) ||
        edges.contains(edge(b, d)))
      continue;
    edges.erase(one);
    edges.erase(other);
    edges.insert(one = edge(a, c));
    edges.insert(other = edge(b, d));
  }
  // New names, so that the ring does not show in the order of GUIDs.
  std::vector<unsigned> name(switches);
  for (unsigned i = 0; i < switches; ++i) {
    name[i] = i;
    std::swap(name[i], name[random() % (i + 1)]);
  }
  Shape shape{switches};
  for (const auto& [a, b] : edges) shape.edges.push_back(edge(name[a], name[b]));
  return shape;
}

}  // namespace lanewise
