#include "routing/lash/balance.hpp"

#include <algorithm>
#include <bit>

#include "routing/lash/cable_loads.hpp"
#include "routing/lash/host_trees.hpp"
#include "routing/lash/relief.hpp"
#include "routing/tables/parallel.hpp"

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

// Adds the load of `copies` of a base tree, or takes it off if that is negative.
void add_base_load(const SwitchGraph& graph, const BaseRoutes& base, SwitchIndex target,
                   std::int64_t copies, Prices& prices) {
  const auto tree = base.trees[target];
  std::vector<Hops> hops;
  std::vector<SwitchIndex> order;
  measure_tree(graph, target, tree, hops);
  sort_by_hops(hops, order);
  std::vector<unsigned> arriving(graph.size());
  for (; order.size() > 1; order.pop_back()) {
    const SwitchIndex sw = order.back();
    const LinkIndex link = graph.link_at(sw, tree[sw]);
    const unsigned flow = arriving[sw] + graph.hosts(sw);
    arriving[graph.to(link)] += flow;
    const auto each = static_cast<Price>(static_cast<float>(flow) * graph.weight(link)) * kOnePair;
    for (const auto cable : graph.cables_of(link))
      prices[graph.cables()[cable].port] += copies * each;
  }
}

// Lets teams work side by side, each on its share of the targets and its own copy of the prices,
// and adds up what they change. The number of threads makes no difference.
void change_in_teams(const SwitchGraph& graph, unsigned teams, unsigned threads, Prices& prices,
                     const std::function<void(Indices targets, Prices&)>& work) {
  std::vector<Prices> copies(teams, prices);
  parallel_for(graph.size(), std::min(threads, teams), [&](unsigned part, std::size_t parts) {
    for (unsigned team = part; team < teams; team += parts)
      work({graph.size() * team / teams, graph.size() * (team + 1) / teams}, copies[team]);
  });
  for (std::size_t port = 0; port < prices.size(); ++port) {
    const Price before = prices[port];
    for (const Prices& copy : copies) prices[port] += copy[port] - before;
  }
}

}  // namespace

Matrix<PortNumber> spread_destinations(const Fabric& fabric, const SwitchGraph& graph,
                                       const BaseRoutes& base, unsigned threads) {
  // Until a target has its turn, a balanced base tree stands in, so that each tree knows of all
  // others. Without those, a team would not know which cables the others fill.
  constexpr SwitchIndex kLeastPerTeam = 256;
  constexpr unsigned kMostTeams = 4;
  const unsigned teams =
      base.is_balanced ? std::bit_floor(std::clamp(graph.size() / kLeastPerTeam, 1U, kMostTeams))
                       : 1;
  Prices prices = idle_prices(graph);
  if (base.is_balanced) {
    change_in_teams(graph, teams, threads, prices, [&](Indices targets, Prices& own) {
      for (const SwitchIndex target : targets)
        add_base_load(graph, base, target, fabric.host_lids_on(target), own);
    });
  }
  Matrix<PortNumber> forwarding = fixed_entries(fabric, graph, base);
  change_in_teams(graph, teams, threads, prices, [&](Indices targets, Prices& own) {
    HostTrees router(graph, base);
    std::vector<PortTree> trees;
    for (const SwitchIndex target : targets) {
      list_host_trees(fabric, target, forwarding, trees);
      if (trees.empty()) continue;
      if (base.is_balanced) add_base_load(graph, base, target, -std::ssize(trees), own);
      router.route(target, trees, own);
    }
  });
  relieve_hot_cables(fabric, graph, base, prices, forwarding);
  return forwarding;
}

}  // namespace lanewise::lash
