#include "routing/lash/balance.hpp"

#include <algorithm>

#include "routing/lash/cable_loads.hpp"
#include "routing/lash/choices.hpp"
#include "routing/lash/relief.hpp"

namespace lanewise::lash {
namespace {

// Points every LID's tree at its port, and has the switches' own LIDs follow the base trees: they
// carry too little to need more.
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

// Makes `trees` copies of the base tree that take turns on parallel cables, and adds their load.
void copy_base_tree(const SwitchGraph& graph, std::span<const Slot> base, SwitchIndex target,
                    std::span<const PortTree> trees, CableLoads& loads) {
  std::vector<Hops> hops;
  std::vector<SwitchIndex> order;
  measure_tree(graph, target, base, hops);
  sort_by_hops(hops, order);
  std::vector<unsigned> arriving(graph.size());
  for (; order.size() > 1; order.pop_back()) {
    const SwitchIndex sw = order.back();
    const LinkIndex link = graph.link_at(sw, base[sw]);
    const unsigned flow = arriving[sw] + graph.hosts(sw);
    arriving[graph.to(link)] += flow;
    const auto cables =
        graph.cables().subspan(graph.cables_of(link).front(), graph.cables_of(link).size());
    std::size_t turn = cables.size() == 1 ? 0 : target % cables.size();
    for (const PortTree tree : trees) {
      tree[sw] = cables[turn].number;
      loads.add(cables[turn].port, flow);
      turn = turn + 1 == cables.size() ? 0 : turn + 1;
    }
  }
}

// Routes each LID by its least loaded paths, as in Hoefler, Schneider and Lumsdaine (2009).
class Balancer {
 public:
  Balancer(const SwitchGraph& graph, Choices& choices, CableLoads& loads)
      : graph_(graph),
        choices_(choices),
        loads_(loads),
        cost_(graph.size()),
        flow_(graph.size()),
        taken_(graph.size()) {
    for (const SwitchIndex sw : graph.switches()) hosts_ += graph.hosts(sw);
  }

  // `again`: the trees have been routed before, and their load is on the cables.
  void route(SwitchIndex target, std::span<const PortTree> trees, bool again) {
    choices_.aim_at(target);
    cost_[target] = 0;
    const auto steps = choices_.steps();
    // The hosts of one switch often send to those of another all at once, so these trees should
    // leave a switch by different cables. Until all are routed, a cable that one takes counts as
    // carrying more. One steady flow is worth as many pairs as there are hosts.
    const std::int64_t crowding = again ? hosts_ / graph_.hosts(target) : 0;
    for (const PortTree tree : trees) {
      if (again) {
        for (std::size_t i = 0; i < steps.size(); ++i)
          taken_[i] = steps[i].port_zero + tree[steps[i].sw];
        carry(-1, 0);
      }
      choose();
      carry(1, crowding);
      for (std::size_t i = 0; i < steps.size(); ++i)
        tree[steps[i].sw] = static_cast<PortNumber>(taken_[i] - steps[i].port_zero);
    }
    if (crowding == 0) return;
    for (const Choices::Step& step : steps) {
      if (!is_crowded(step)) continue;
      for (const PortTree tree : trees) loads_.add(step.port_zero + tree[step.sw], -crowding);
    }
  }

 private:
  static bool is_crowded(const Choices::Step& step) { return step.hosts > 1; }

  template <class Accept>
  [[nodiscard]] Price cheapest(const Choices::Step& step, Accept accept) const {
    const auto prices = loads_.prices();
    Price best = std::numeric_limits<Price>::max();
    for (const auto& [port, to] : choices_.of(step)) {
      // Which are accepted is hard to predict, so this avoids a branch.
      best = std::min(best, (cost_[to] + prices[port]) | Price{!accept(port)} << 62U);
    }
    return best;
  }

  void choose() {
    PortIndex* taken = taken_.data();
    for (const Choices::Step step : choices_.steps()) {
      const auto port_of = [&](Price price) {
        return step.port_zero + static_cast<PortIndex>(price & kPortBits);
      };
      const auto fits = [&](PortIndex port) {
        return choices_.permits(step, loads_.exit(port).link);
      };
      // The cheapest mostly fits, so only that one is checked at first.
      Price best = cheapest(step, [](PortIndex) { return true; });
      if (!fits(port_of(best))) best = cheapest(step, fits);
      choices_.take(step, loads_.exit(port_of(best)).link);
      cost_[step.sw] = best & ~kPortBits;
      *taken++ = port_of(best);
    }
  }

  void carry(std::int64_t sign, std::int64_t crowding) {
    std::ranges::fill(flow_, 0);
    const auto steps = choices_.steps();
    for (std::size_t i = steps.size(); i-- > 0;) {
      const unsigned flow = flow_[steps[i].sw] + steps[i].hosts;
      const PortIndex port = taken_[i];
      flow_[loads_.exit(port).link.to] += flow;
      loads_.add(port, sign * flow + (is_crowded(steps[i]) ? crowding : 0));
    }
  }

  const SwitchGraph& graph_;
  Choices& choices_;
  CableLoads& loads_;
  std::int64_t hosts_ = 0;
  std::vector<Price> cost_;
  std::vector<unsigned> flow_;
  std::vector<PortIndex> taken_;  // by step
};

}  // namespace

Matrix<PortNumber> spread_destinations(const Fabric& fabric, const SwitchGraph& graph,
                                       const BaseRoutes& base) {
  Matrix<PortNumber> forwarding = fixed_entries(fabric, graph, base);
  Choices choices(graph, base);
  CableLoads loads(graph);
  Balancer balancer(graph, choices, loads);
  std::vector<PortTree> trees;
  // The first round only estimates the loads, so that in the second each tree knows of all others.
  for (const bool again : {false, true}) {
    for (const SwitchIndex target : graph.switches()) {
      list_host_trees(fabric, target, forwarding, trees);
      if (trees.empty()) continue;
      if (!again && base.is_balanced) {
        copy_base_tree(graph, base.trees[target], target, trees, loads);
      } else {
        balancer.route(target, trees, again);
      }
    }
  }
  relieve_hot_cables(fabric, graph, choices, loads, forwarding);
  return forwarding;
}

}  // namespace lanewise::lash
