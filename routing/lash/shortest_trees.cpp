#include "routing/lash/shortest_trees.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::lash {
namespace {

class Planter {
 public:
  Planter(const SwitchGraph& graph, std::span<const Dimension> dimensions)
      : graph_(graph),
        result_{{graph.size(), graph.size(), kNoSlot}, {}},
        best_(graph.size()),
        flow_(graph.size()) {
    for (LinkIndex link = 0; link < graph.link_count(); ++link)
      ways_in_.push_back({graph.weight(graph.link(link).reverse),
                          static_cast<ShortIndex>(graph.to(link)), dimensions[link],
                          graph.link(link).reverse_slot});
  }

  // The first trees were chosen knowing nothing of the others, so all are chosen a second time.
  ShortestTrees plant_by_load() && {
    for (const bool again : {false, true}) {
      for (const SwitchIndex target : graph_.switches()) {
        if (again && graph_.hosts(target) == 0) continue;
        sort_by_hops(graph_.distances(target), order_);
        if (again) add_load(target, -1);
        choose(target, ways_in_);
        add_load(target, 1);
      }
    }
    return finished();
  }

  // Halfway round a ring, paths take the side that is nearer to the first switch. So the way back
  // takes the same side, and the two cross half as many datelines.
  ShortestTrees plant_alike_both_ways() && {
    std::vector<WayIn> by_distance = ways_in_;
    for (WayIn& way : by_distance) way.price = graph_.distances(0)[way.from];
    for (const SwitchIndex target : graph_.switches()) {
      sort_by_hops(graph_.distances(target), order_);
      choose(target, by_distance);
      add_load(target, 1);
    }
    return finished();
  }

 private:
  ShortestTrees finished() {
    for (LinkIndex link = 0; link < graph_.link_count(); ++link)
      result_.price.push_back(ways_in_[graph_.link(link).reverse].price);
    return std::move(result_);
  }

  // A link into a switch, kept at the index of its reverse.
  struct WayIn {
    float price;
    ShortIndex from;
    Dimension dimension;
    Slot slot;
  };

  // From near to far, each switch offers its path to its neighbours. The farthest, which are often
  // most of all, have no takers.
  void choose(SwitchIndex target, std::span<const WayIn> ways_in) {
    const auto distances = graph_.distances(target);
    const auto tree = result_.trees[target];
    const Hops farthest = distances[order_.back()];
    std::ranges::fill(best_, std::numeric_limits<std::uint64_t>::max());
    best_[target] = kNoSlot;
    for (const SwitchIndex sw : order_) {
      tree[sw] = static_cast<Slot>(best_[sw]);
      if (distances[sw] == farthest) continue;
      const auto own = std::bit_cast<float>(static_cast<std::uint32_t>(best_[sw] >> 8U));
      const std::uint64_t hops = distances[sw];
      for (const LinkIndex link : graph_.links_from(sw)) {
        // Hops, dimension, cost and slot in one word, so that the least is found without a branch.
        // Positive floats are ordered as their bits are.
        const WayIn way = ways_in[link];
        const std::uint64_t cost = std::bit_cast<std::uint32_t>(own + way.price);
        best_[way.from] =
            std::min(best_[way.from],
                     hops << 48U | std::uint64_t{way.dimension} << 40U | cost << 8U | way.slot);
      }
    }
  }

  void add_load(SwitchIndex target, float sign) {
    std::ranges::fill(flow_, 0);
    for (std::size_t i = order_.size() - 1; i > 0; --i) {
      const SwitchIndex sw = order_[i];
      const LinkIndex link = graph_.link_at(sw, result_.trees[target][sw]);
      const float flow = flow_[sw] + static_cast<float>(graph_.hosts(sw) * graph_.hosts(target));
      ways_in_[graph_.link(link).reverse].price += sign * flow * graph_.weight(link);
      flow_[graph_.to(link)] += flow;
    }
  }

  const SwitchGraph& graph_;
  ShortestTrees result_;
  std::vector<WayIn> ways_in_;
  std::vector<std::uint64_t> best_;
  std::vector<float> flow_;
  std::vector<SwitchIndex> order_;
};

}  // namespace

ShortestTrees plant_shortest_trees(const SwitchGraph& graph,
                                   std::span<const Dimension> dimension_of) {
  // Short rings have many ties, which are best settled by load, and paths that fit many layers.
  constexpr Hops kWide = 13;
  Planter planter(graph, dimension_of);
  return is_grid(dimension_of) && graph.diameter() >= kWide
             ? std::move(planter).plant_alike_both_ways()
             : std::move(planter).plant_by_load();
}

}  // namespace lanewise::lash
