#include "routing/lash/relief.hpp"

#include <algorithm>

#include "routing/lash/choices.hpp"

namespace lanewise::lash {
namespace {

// Aims a fifth below the peak, but leaves alone what is near the load that the mean pair meets.
Price ceiling_of(std::span<const Price> prices) {
  constexpr double kOfPeak = 0.78;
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

using Choice = Choices::Choice;

class Reliever {
 public:
  Reliever(const SwitchGraph& graph, Choices& choices, Prices& prices, Price ceiling)
      : graph_(graph),
        choices_(choices),
        prices_(prices),
        ceiling_(ceiling),
        taken_(graph.size()),
        peak_(graph.size()) {}

  // Only a switch that relays for no other moves, so no other path changes, nor leaves its layer.
  void relieve(SwitchIndex target, PortTree tree) {
    target_ = target;
    relays_.assign(graph_.size(), 0);
    peak_[target] = 0;
    for (const auto& step : choices_.steps()) {
      const PortIndex port = graph_.port_zero(step.sw) + tree[step.sw];
      const Choice choice = taken_[step.sw] = choices_.on_port(port);
      choices_.take(step, choice);
      relays_[choice.to] = 1;
      peak_[step.sw] = std::max(prices_[port], peak_[choice.to]);
    }
    for (const auto& step : choices_.steps_from_afar()) {
      if (peak_[step.sw] <= ceiling_ || relays_[step.sw] != 0 || step.choice_count == 1) continue;
      move(step);
      tree[step.sw] = taken_[step.sw].number;
    }
  }

 private:
  // Calls visit(price, that of the switch's own pairs) for each cable of its path by `first`.
  template <class Visit>
  void along_path(const Choices::Step& step, Choice first, Visit visit) {
    for (SwitchIndex sw = step.sw; sw != target_; sw = first.to, first = taken_[sw])
      visit(prices_[graph_.port_zero(sw) + first.number], kOnePair * step.hosts * first.weight);
  }

  void move(const Choices::Step& step) {
    Choice& best = taken_[step.sw];
    Price least = 0;
    along_path(step, best, [&](Price price, Price) { least = std::max(least, price); });
    if (step.hosts == 0 || least <= ceiling_) return;
    along_path(step, best, [](Price& price, Price own) { price -= own; });
    for (const Choice& choice : choices_.of(step)) {
      Price peak = 0;
      along_path(step, choice, [&](Price price, Price own) { peak = std::max(peak, price + own); });
      if (peak >= least || !choices_.permits(step, choice)) continue;
      least = peak;
      best = choice;
    }
    along_path(step, best, [](Price& price, Price own) { price += own; });
    relays_[best.to] = 1;
  }

  const SwitchGraph& graph_;
  Choices& choices_;
  Prices& prices_;
  Price ceiling_;
  SwitchIndex target_ = 0;
  std::vector<Choice> taken_;  // by switch
  std::vector<Price> peak_;
  std::vector<std::uint16_t> relays_;
};

}  // namespace

void relieve_hot_cables(const Fabric& fabric, const SwitchGraph& graph, const BaseRoutes& base,
                        Prices& prices, Matrix<PortNumber>& forwarding) {
  struct Hot {
    SwitchIndex sw;
    PortNumber number;
  };
  // In a tree, which needs one VL, all senders to a LID end up on one cable. Their flows never run
  // at once, so nothing is gained by splitting them up.
  const Price one_lid = kOnePair * kFastestWeight * graph.all_hosts();
  const Price ceiling = std::max(ceiling_of(prices), base.used == LayerCount{1, 0} ? one_lid : 0);
  Choices choices(graph, base);
  Reliever reliever(graph, choices, prices, ceiling);
  std::vector<Hot> hot;
  for (const Cable& cable : graph.cables())
    hot.push_back({fabric.port(cable.port).node, cable.number});
  std::vector<PortTree> trees;
  for (const SwitchIndex target : graph.switches()) {
    std::erase_if(hot, [&](Hot cable) {
      return prices[graph.port_zero(cable.sw) + cable.number] <= ceiling;
    });
    list_host_trees(fabric, target, forwarding, trees);
    std::erase_if(trees, [&](PortTree tree) {
      return std::ranges::none_of(hot, [&](Hot cable) { return tree[cable.sw] == cable.number; });
    });
    if (!trees.empty()) choices.aim_at(target);
    for (const PortTree tree : trees) reliever.relieve(target, tree);
  }
}

}  // namespace lanewise::lash
