#include "routing/lash/dimensions.hpp"

#include <algorithm>
#include <array>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>
#include <utility>

namespace lanewise::lash {
namespace {

using Sets = boost::disjoint_sets_with_storage<>;
using Corner = std::pair<std::size_t, std::size_t>;  // two links of one switch, or their sets

// Opposite sides of a square are parallel, and adjacent sides cross. A square counts if it has no
// diagonal and its opposite corners have no third neighbour in common. Returns half its corners.
std::vector<Corner> join_parallel_links(const SwitchGraph& graph, Sets& parallel) {
  struct Ways {
    unsigned count = 0;
    std::array<LinkIndex, 2> first{};
    std::array<LinkIndex, 2> second{};
  };
  std::vector<Corner> corners;
  std::vector<Ways> ways(graph.size());
  std::vector<SwitchIndex> met;
  for (const SwitchIndex sw : graph.switches()) {
    for (const LinkIndex first : graph.links_from(sw)) {
      for (const LinkIndex second : graph.links_from(graph.to(first))) {
        const SwitchIndex far = graph.to(second);
        if (far < sw || graph.distances(sw)[far] != 2) continue;
        Ways& to_far = ways[far];
        if (to_far.count == 0) met.push_back(far);
        to_far.first[to_far.count % 2] = first;
        to_far.second[to_far.count++ % 2] = second;
      }
    }
    for (; !met.empty(); met.pop_back()) {
      const auto [count, first, second] = std::exchange(ways[met.back()], {});
      if (count != 2 || graph.distances(graph.to(first[0]))[graph.to(first[1])] != 2) continue;
      parallel.union_set(first[0], second[1]);
      parallel.union_set(first[1], second[0]);
      corners.emplace_back(first[0], first[1]);
    }
  }
  return corners;
}

template <class Visit>
void for_each_corner(const SwitchGraph& graph, Visit visit) {
  for (const SwitchIndex sw : graph.switches()) {
    const Indices links = graph.links_from(sw);
    for (const LinkIndex one : links) {
      for (LinkIndex other = one + 1; other <= links.back(); ++other) visit(one, other);
    }
  }
}

// Families of parallel links that meet and never cross are one dimension. Those that meet most
// often are joined first, so that the odd square that a fault has broken joins nothing.
void join_families(const SwitchGraph& graph, std::span<const Corner> crossings, Sets& sets) {
  std::vector<std::vector<std::size_t>> crossed(graph.link_count());
  for (const auto& [one, other] : crossings) {
    crossed[sets.find_set(one)].push_back(other);
    crossed[sets.find_set(other)].push_back(one);
  }
  std::map<Corner, unsigned> meetings;
  for_each_corner(graph, [&](LinkIndex one, LinkIndex other) {
    ++meetings[std::minmax({sets.find_set(one), sets.find_set(other)})];
  });
  std::vector<std::pair<Corner, unsigned>> by_count(meetings.begin(), meetings.end());
  std::ranges::stable_sort(by_count, std::greater<>(), &std::pair<Corner, unsigned>::second);
  for (const auto& [families, count] : by_count) {
    std::size_t few = sets.find_set(families.first);
    std::size_t many = sets.find_set(families.second);
    if (crossed[few].size() > crossed[many].size()) std::swap(few, many);
    if (few == many || std::ranges::any_of(crossed[few], [&](std::size_t link) {
          return sets.find_set(link) == many;
        }))
      continue;
    crossed[many].insert(crossed[many].end(), crossed[few].begin(), crossed[few].end());
    sets.link(few, many);
    if (sets.find_set(many) != many) crossed[few].swap(crossed[many]);
  }
}

// Larger dimensions get lower numbers.
std::vector<Dimension> number_sets(const SwitchGraph& graph, Sets& sets) {
  std::vector<unsigned> size(graph.link_count());
  for (LinkIndex link = 0; link < graph.link_count(); ++link) ++size[sets.find_set(link)];
  std::vector<LinkIndex> order(graph.link_count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](LinkIndex link) { return size[link]; });
  std::vector<Dimension> dimensions(graph.link_count());
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    dimensions[order[rank]] =
        static_cast<Dimension>(std::min<std::size_t>(rank, std::numeric_limits<Dimension>::max()));
  }
  for (LinkIndex link = 0; link < graph.link_count(); ++link)
    dimensions[link] = dimensions[sets.find_set(link)];
  return dimensions;
}

}  // namespace

// Factorises the graph by its squares, in a way that bears missing ones.
std::vector<Dimension> find_dimensions(const SwitchGraph& graph) {
  Sets sets(graph.link_count());
  for (LinkIndex link = 0; link < graph.link_count(); ++link)
    sets.union_set(link, graph.link(link).reverse);
  const std::vector<Corner> crossings = join_parallel_links(graph, sets);
  const std::size_t square_corners = 2 * crossings.size();

  // In a healthy grid, every corner between two dimensions is that of a square, and no square lies
  // within one family. A damaged one must keep half of them.
  std::size_t corners = 0;
  for_each_corner(graph, [&](LinkIndex, LinkIndex) { ++corners; });
  std::size_t true_corners = 0;
  for (const auto& [one, other] : crossings)
    true_corners += sets.find_set(one) != sets.find_set(other) ? 2 : 0;
  std::vector<Dimension> none(graph.link_count());
  if (4 * true_corners < corners || 2 * true_corners < square_corners) return none;
  join_families(graph, crossings, sets);
  std::size_t bends = 0;
  for_each_corner(graph, [&](LinkIndex one, LinkIndex other) {
    bends += sets.find_set(one) != sets.find_set(other) ? 1 : 0;
  });
  return 2 * true_corners < bends ? none : number_sets(graph, sets);
}

}  // namespace lanewise::lash
