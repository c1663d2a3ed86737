#include "routing/lash/balance.hpp"

#include <algorithm>
#include <utility>

#include "routing/lash/cable_loads.hpp"
#include "routing/lash/choices.hpp"
#include "routing/lash/relief.hpp"

namespace lanewise::lash {
namespace {

// The entries that leave no choice, or carry too little to matter: the last hop to each LID, and
// the paths to the switches themselves.
Matrix<PortNumber> fixed_entries(const Fabric& fabric, const SwitchGraph& graph,
                                 const BaseRoutes& base) {
  Matrix<PortNumber> forwarding(fabric.lid_limit(), graph.size(), kNoPort);
  for (std::size_t lid = 0; lid < fabric.lid_limit(); ++lid) {
    const SwitchIndex target = fabric.switch_of(static_cast<Lid>(lid));
    if (target == kNone) continue;
    const PortTree tree = forwarding[lid];
    tree[target] =
        fabric.port(fabric.delivering_port(fabric.port_with(static_cast<Lid>(lid)))).number;
    if (tree[target] != 0) continue;
    const auto slots = base.trees[target];
    for (const SwitchIndex sw : graph.switches()) {
      if (slots[sw] != kNoSlot) tree[sw] = graph.a_port_of(sw, slots[sw]);
    }
  }
  return forwarding;
}

// Routes each LID by its least loaded paths, as in Hoefler, Schneider and Lumsdaine (2009).
class Balancer {
 public:
  Balancer(const SwitchGraph& graph, Choices& choices, CableLoads& loads)
      : graph_(graph), choices_(choices), loads_(loads), cost_(graph.size()), flow_(graph.size()) {
    for (const SwitchIndex sw : graph.switches()) crowding_ += graph.hosts(sw);
    crowding_ /= 3;
  }

  void route(SwitchIndex target, std::span<const PortTree> trees, bool again) {
    choices_.aim_at(target);
    cost_[target] = 0;
    for (const PortTree tree : trees) {
      if (again) carry(tree, -1, 0);
      choose(tree);
      carry(tree, 1, crowding_);
    }
    for (const PortTree tree : trees) {
      for (const auto& step : choices_.steps())
        loads_.add(loads_.port(step.sw, tree[step.sw]), is_crowded(step) ? -crowding_ : 0);
    }
  }

 private:
  [[nodiscard]] bool is_crowded(const Choices::Step& step) const {
    return graph_.hosts(step.sw) > 1;
  }

  template <class Accept>
  [[nodiscard]] Price cheapest(const Choices::Step& step, Accept accept) const {
    const auto prices = loads_.prices();
    Price best = std::numeric_limits<Price>::max();
    for (const auto& [port, to] : choices_.of(step)) {
      if (accept(port)) best = std::min(best, cost_[to] + prices[port]);
    }
    return best;
  }

  void choose(PortTree tree) {
    for (const auto& step : choices_.steps()) {
      const auto link_of = [&](Price price) {
        return loads_.exit(loads_.port(step.sw, static_cast<PortNumber>(price))).link;
      };
      // The cheapest mostly fits, so only that one is checked at first.
      Price best = cheapest(step, [](PortIndex) { return true; });
      if (!choices_.permits(step, link_of(best))) {
        best = cheapest(
            step, [&](PortIndex port) { return choices_.permits(step, loads_.exit(port).link); });
      }
      choices_.take(step, link_of(best));
      cost_[step.sw] = best & ~kPortBits;
      tree[step.sw] = static_cast<PortNumber>(best);
    }
  }

  void carry(PortTree tree, std::int64_t sign, std::int64_t crowding) {
    std::ranges::fill(flow_, 0);
    const auto steps = choices_.steps();
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      const PortIndex port = loads_.port(step->sw, tree[step->sw]);
      const unsigned flow = flow_[step->sw] + graph_.hosts(step->sw);
      flow_[loads_.exit(port).link.to] += flow;
      loads_.add(port, sign * flow + (is_crowded(*step) ? crowding : 0));
    }
  }

  const SwitchGraph& graph_;
  Choices& choices_;
  CableLoads& loads_;
  // The hosts of one switch often send to those of another all at once, so the trees of one target
  // should leave a switch by different cables. Until the target is done, such a cable counts as
  // carrying this many more pairs: a third of what one steady flow would add.
  std::int64_t crowding_ = 0;
  std::vector<Price> cost_;
  std::vector<unsigned> flow_;
};

}  // namespace

Matrix<PortNumber> spread_destinations(const Fabric& fabric, const SwitchGraph& graph,
                                       const BaseRoutes& base) {
  Matrix<PortNumber> forwarding = fixed_entries(fabric, graph, base);
  Choices choices(graph, base);
  CableLoads loads(fabric, graph);
  Balancer balancer(graph, choices, loads);
  std::vector<PortTree> trees;
  // The first trees were chosen knowing nothing of the others, so all are chosen a second time.
  for (const bool again : {false, true}) {
    for (const SwitchIndex target : graph.switches()) {
      list_host_trees(fabric, target, forwarding, trees);
      if (!trees.empty()) balancer.route(target, trees, again);
    }
  }
  relieve_hot_cables(fabric, graph, choices, loads, forwarding);
  return forwarding;
}

}  // namespace lanewise::lash
