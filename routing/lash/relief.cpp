#include "routing/lash/relief.hpp"

#include <algorithm>
#include <boost/range/iterator_range_core.hpp>

namespace lanewise::lash {
namespace {

// Aims a fifth below the peak, but leaves alone what is near the load that the mean pair meets.
Price ceiling_of(std::span<const Price> prices) {
  constexpr double kOfPeak = 0.8;
  constexpr double kOfTypical = 1.2;
  double peak = 0;
  double sum = 1;
  double squares = 0;
  for (const Price price : prices) {
    const auto value = static_cast<double>(price);
    peak = std::max(peak, value);
    sum += value;
    squares += value * value;
  }
  return static_cast<Price>(std::max(kOfPeak * peak, kOfTypical * squares / sum));
}

class Reliever {
 public:
  Reliever(const SwitchGraph& graph, Choices& choices, CableLoads& loads, Price ceiling)
      : graph_(graph), choices_(choices), loads_(loads), ceiling_(ceiling), peak_(graph.size()) {}

  // Only a switch that relays for no other moves, so no other path changes, nor leaves its layer.
  void relieve(SwitchIndex target, PortTree tree) {
    target_ = target;
    tree_ = tree;
    relays_.assign(graph_.size(), 0);
    peak_[target] = 0;
    const auto steps = choices_.steps();
    for (const auto& step : steps) {
      const PortIndex port = port_of(step.sw);
      const Link& link = loads_.exit(port).link;
      choices_.take(step, link);
      relays_[link.to] = 1;
      peak_[step.sw] = std::max(loads_.prices()[port], peak_[link.to]);
    }
    for (const auto& step : boost::make_iterator_range(steps.rbegin(), steps.rend())) {
      if (peak_[step.sw] > ceiling_ && relays_[step.sw] == 0 && choices_.of(step).size() > 1)
        move(step);
    }
  }

 private:
  [[nodiscard]] PortIndex port_of(SwitchIndex sw) const { return graph_.port_zero(sw) + tree_[sw]; }

  template <class Visit>
  void along_path(PortIndex port, Visit visit) const {
    for (visit(port); loads_.exit(port).link.to != target_; visit(port))
      port = port_of(loads_.exit(port).link.to);
  }

  [[nodiscard]] Price peak_with(PortIndex first, std::int64_t pairs) const {
    Price peak = 0;
    along_path(first, [&](PortIndex port) {
      peak =
          std::max(peak, (loads_.prices()[port] & ~kPortBits) + pairs * loads_.exit(port).per_pair);
    });
    return peak;
  }

  void move(const Choices::Step& step) {
    const std::int64_t pairs = graph_.hosts(step.sw);
    PortIndex best = port_of(step.sw);
    Price least = peak_with(best, 0);
    if (pairs == 0 || least <= ceiling_) return;
    along_path(best, [&](PortIndex port) { loads_.add(port, -pairs); });
    for (const auto& choice : choices_.of(step)) {
      const Price peak = peak_with(choice.port, pairs);
      if (peak >= least || !choices_.permits(step, loads_.exit(choice.port).link)) continue;
      least = peak;
      best = choice.port;
    }
    along_path(best, [&](PortIndex port) { loads_.add(port, pairs); });
    tree_[step.sw] = static_cast<PortNumber>(loads_.prices()[best]);
    relays_[loads_.exit(best).link.to] = 1;
  }

  const SwitchGraph& graph_;
  Choices& choices_;
  CableLoads& loads_;
  Price ceiling_;
  SwitchIndex target_ = 0;
  PortTree tree_;
  std::vector<Price> peak_;
  std::vector<std::uint8_t> relays_;
};

}  // namespace

void relieve_hot_cables(const Fabric& fabric, const SwitchGraph& graph, Choices& choices,
                        CableLoads& loads, Matrix<PortNumber>& forwarding) {
  const Price ceiling = ceiling_of(loads.prices());
  Reliever reliever(graph, choices, loads, ceiling);
  std::vector<Cable> hot(graph.cables().begin(), graph.cables().end());
  std::vector<PortTree> trees;
  for (const SwitchIndex target : graph.switches()) {
    std::erase_if(hot, [&](const Cable& cable) { return loads.prices()[cable.port] <= ceiling; });
    list_host_trees(fabric, target, forwarding, trees);
    std::erase_if(trees, [&](PortTree tree) {
      return std::ranges::none_of(hot, [&](const Cable& cable) {
        return tree[fabric.port(cable.port).node] == cable.number;
      });
    });
    if (!trees.empty()) choices.aim_at(target);
    for (const PortTree tree : trees) reliever.relieve(target, tree);
  }
}

}  // namespace lanewise::lash
