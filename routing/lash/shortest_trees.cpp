#include "routing/lash/shortest_trees.hpp"

#include <algorithm>
#include <bit>

#include "routing/lash/dimensions.hpp"

namespace lanewise::lash {
namespace {

class Planter {
 public:
  explicit Planter(const SwitchGraph& graph)
      : graph_(graph),
        dimension_(find_dimensions(graph)),
        result_{{graph.size(), graph.size(), kNoSlot}, {}},
        cost_(graph.size()),
        flow_(graph.size()) {
    for (LinkIndex link = 0; link < graph.link_count(); ++link) {
      float speed = 0;
      for (const auto cable : graph.cables_of(link)) speed += 1 / graph.cables()[cable].slowness;
      slowness_.push_back(1 / speed);
    }
    result_.price = slowness_;
  }

  // The first trees were chosen knowing nothing of the others, so all are chosen a second time.
  ShortestTrees plant() && {
    for (const bool again : {false, true}) {
      for (const SwitchIndex target : graph_.switches()) {
        if (again && graph_.hosts(target) == 0) continue;
        sort_by_hops(graph_.distances(target), order_);
        if (again) add_load(target, -1);
        choose(target);
        add_load(target, 1);
      }
    }
    return std::move(result_);
  }

 private:
  void choose(SwitchIndex target) {
    const auto distances = graph_.distances(target);
    cost_[target] = 0;
    for (const SwitchIndex sw : std::span(order_).subspan(1)) {
      // Hops, dimension, cost and slot in one word, so that the least is found without a branch.
      // Positive floats are ordered as their bits are.
      std::uint64_t best = std::numeric_limits<std::uint64_t>::max();
      for (const LinkIndex link : graph_.links_from(sw)) {
        const SwitchIndex next = graph_.to(link);
        const std::uint64_t cost = std::bit_cast<std::uint32_t>(cost_[next] + result_.price[link]);
        best = std::min(best, std::uint64_t{distances[next]} << 48U |
                                  std::uint64_t{dimension_[link]} << 40U | cost << 8U |
                                  graph_.slot_of(sw, link));
      }
      result_.trees[target][sw] = static_cast<Slot>(best);
      cost_[sw] = std::bit_cast<float>(static_cast<std::uint32_t>(best >> 8U));
    }
  }

  void add_load(SwitchIndex target, float sign) {
    std::ranges::fill(flow_, 0);
    for (std::size_t i = order_.size() - 1; i > 0; --i) {
      const SwitchIndex sw = order_[i];
      const LinkIndex link = graph_.link_at(sw, result_.trees[target][sw]);
      const float flow = flow_[sw] + static_cast<float>(graph_.hosts(sw) * graph_.hosts(target));
      result_.price[link] += sign * flow * slowness_[link];
      flow_[graph_.to(link)] += flow;
    }
  }

  const SwitchGraph& graph_;
  std::vector<Dimension> dimension_;
  ShortestTrees result_;
  std::vector<float> slowness_;
  std::vector<float> cost_;
  std::vector<float> flow_;
  std::vector<SwitchIndex> order_;
};

}  // namespace

ShortestTrees plant_shortest_trees(const SwitchGraph& graph) { return Planter(graph).plant(); }

}  // namespace lanewise::lash
