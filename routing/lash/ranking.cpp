#include "routing/lash/ranking.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace lanewise::lash {
namespace {

std::vector<std::int64_t> hops_to_all_hosts(const SwitchGraph& graph) {
  std::vector<std::int64_t> sums(graph.size());
  for (const SwitchIndex sw : graph.switches()) {
    const auto distances = graph.distances(sw);
    for (const SwitchIndex other : graph.switches())
      sums[sw] += std::int64_t{graph.hosts(other)} * distances[other];
  }
  return sums;
}

// Grows outwards from each root that is not yet reached. The lowest key(switch, neighbours ranked)
// comes next, and of equals the one that has waited longest.
template <class Key>
std::vector<SwitchIndex> grow(const SwitchGraph& graph, std::span<const SwitchIndex> roots,
                              Key key) {
  using Waiting = std::tuple<std::int64_t, unsigned, SwitchIndex>;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> within_reach;
  unsigned arrivals = 0;
  std::vector<SwitchIndex> order;
  std::vector<bool> ranked(graph.size());
  std::vector<std::int64_t> neighbours_ranked(graph.size());
  for (const SwitchIndex root : roots) {
    for (within_reach.emplace(0, 0, root); !within_reach.empty();) {
      const SwitchIndex sw = std::get<2>(within_reach.top());
      within_reach.pop();
      if (ranked[sw]) continue;
      ranked[sw] = true;
      order.push_back(sw);
      for (const LinkIndex link : graph.links_from(sw)) {
        const SwitchIndex next = graph.to(link);
        if (!ranked[next])
          within_reach.emplace(key(next, ++neighbours_ranked[next]), ++arrivals, next);
      }
    }
  }
  return order;
}

// Moves the switches that lie above `root`, step by step nearer to the hosts, ahead of all others.
void put_ancestors_first(const SwitchGraph& graph, SwitchIndex root,
                         std::vector<std::int64_t>& keys) {
  const std::vector<std::int64_t> hops = keys;
  std::vector<SwitchIndex> ancestors{root};
  for (std::size_t i = 0; i < ancestors.size(); ++i) {
    for (const LinkIndex link : graph.links_from(ancestors[i])) {
      const SwitchIndex next = graph.to(link);
      if (keys[next] < 0 || hops[next] >= hops[ancestors[i]]) continue;
      keys[next] = -1;
      ancestors.push_back(next);
    }
  }
}

}  // namespace

Rankings rank_switches(const SwitchGraph& graph) {
  std::vector<std::int64_t> hops = hops_to_all_hosts(graph);
  // In a tree the root is a leaf, through which the spines reach each other.
  std::vector<SwitchIndex> roots(graph.switches().begin(), graph.switches().end());
  std::ranges::stable_sort(roots, {}, [&](SwitchIndex sw) {
    return std::pair(2 * graph.hosts(sw) < graph.most_hosts(), hops[sw]);
  });
  if (!roots.empty()) put_ancestors_first(graph, roots.front(), hops);
  return {grow(graph, roots, [&](SwitchIndex sw, std::int64_t) { return hops[sw]; }),
          grow(graph, roots, [](SwitchIndex, std::int64_t ranked) { return -ranked; })};
}

}  // namespace lanewise::lash
