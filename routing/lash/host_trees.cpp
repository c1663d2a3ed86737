#include "routing/lash/host_trees.hpp"

#include <algorithm>
#include <utility>

namespace lanewise::lash {

using Choice = Choices::Choice;
using Step = Choices::Step;

// Balanced base trees have few alternatives each, and their senders gain nothing by a favourite.
HostTrees::HostTrees(const SwitchGraph& graph, const BaseRoutes& base)
    : graph_(graph),
      has_favourites_(!base.is_balanced),
      choices_(graph, base),
      favourites_(graph),
      has_moved_(graph.size()),
      costs_(graph.size()),
      flows_(graph.size()) {}

// Calls visit(its index, its place at its switch, its port).
template <class Visit>
void HostTrees::for_each_choice(Visit visit) const {
  for (const Step& step : choices_.steps()) {
    const PortIndex port_zero = graph_.port_zero(step.sw);
    unsigned place = 0;
    for (const Choice& choice : choices_.of(step)) {
      visit(step.first_choice + place, place, port_zero + choice.number);
      ++place;
    }
  }
}

template <class Accept>
std::uint32_t HostTrees::cheapest_if(const Step& step, Accept accept) const {
  const Price* price = &prices_[step.first_choice];
  const Price* const costs = costs_.data();
  Price best = std::numeric_limits<Price>::max();
  for (const Choice& choice : choices_.of(step)) {
    // Which are accepted is hard to predict, so this avoids a branch.
    best = std::min(best, (costs[choice.to] + *price++) | Price{!accept(choice)} << 62U);
  }
  return static_cast<std::uint32_t>(step.first_choice + (best & kNameBits));
}

void HostTrees::decide(Decision& decision, std::uint32_t index) const {
  decision.index = index;
  decision.choice = choices_.all()[index];
  decision.cost_beyond = costs_[decision.choice.to];
  decision.own_price = prices_[index] & ~kNameBits;
}

HostTrees::Lead HostTrees::lead_of(const Step& step) const {
  Price least = std::numeric_limits<Price>::max() / 2;
  Price second = least;
  Price place = 0;
  for (const Choice& choice : choices_.of(step)) {
    const Price cost = costs_[choice.to] + place++;
    second = std::min(second, std::max(least, cost));
    least = std::min(least, cost);
  }
  return {static_cast<std::uint32_t>(least & kNameBits),
          (second & ~kNameBits) - (least & ~kNameBits)};
}

// The leaves of a tree choose among the same switches, of which one is mostly so far ahead that
// their own cables cannot make up for it.
std::uint32_t HostTrees::cheapest(const Step& step, std::optional<Lead>& lead) const {
  if (const Price floor = decisions_[step.sw].floor; floor != kNoTwin) {
    if (!lead) lead = lead_of(step);
    const std::uint32_t index = step.first_choice + lead->place;
    if (prices_[index] - floor < lead->margin) return index;
  }
  return cheapest_if(step, [](const Choice&) { return true; });
}

void HostTrees::choose_for(std::span<const Step> level) {
  std::optional<Lead> lead;
  for (const Step& step : level) {
    Decision& decision = decisions_[step.sw];
    if (decision.floor == kNoTwin) lead.reset();
    // Prices only rise, so the last tree's choice is still the best if its own has not.
    if (decision.cost_beyond != costs_[decision.choice.to]) {
      decide(decision, cheapest(step, lead));
    } else if (has_moved_[decision.choice.to] == 0) {
      has_moved_[step.sw] = 0;
      continue;
    }
    const auto fits = [&](const Choice& choice) { return choices_.permits(step, choice); };
    // The cheapest mostly fits, so only that one is checked at first.
    if (!fits(decision.choice)) decide(decision, cheapest_if(step, fits));
    choices_.take(step, decision.choice);
    costs_[step.sw] = decision.cost_beyond + decision.own_price;
    has_moved_[step.sw] = 1;
  }
}

void HostTrees::choose(PortTree tree) {
  const auto levels = choices_.levels();
  for (const auto& level : levels) {
    choose_for(level);
    if (has_favourites_ && &level != &levels.back()) favour(level);
  }
  // A store of one byte may change anything, so the loop above is quicker without it.
  const Decision* const decisions = decisions_.data();
  for (const Step& step : choices_.steps()) tree[step.sw] = decisions[step.sw].choice.number;
}

void HostTrees::favour(std::span<const Step> level) {
  const auto [sw, discount] = favourites_.pick(level, costs_);
  costs_[sw] -= discount;
  decisions_[sw].cost_beyond = kStale;
  for (const SwitchIndex near : graph_.neighbours(sw)) {
    if (choices_.hops(near) > choices_.hops(sw)) decisions_[near].cost_beyond = kStale;
  }
}

void HostTrees::carry(std::int64_t crowding) {
  for (const Choices::Step& step : choices_.steps_from_afar()) {
    std::int64_t pairs = flows_[step.sw] + step.hosts;
    if (pairs == 0) continue;
    Decision& decision = decisions_[step.sw];
    flows_[step.sw] = 0;
    flows_[decision.choice.to] += pairs;
    if (step.hosts > 1) {
      pairs += crowding;
      ++crowded_[decision.index];
    }
    prices_[decision.index] += pairs * decision.choice.weight * kOnePair;
    decision.cost_beyond = kStale;
  }
}

void HostTrees::find_twins() {
  std::span<const Choice> before;
  for (const Step& step : choices_.steps()) {
    const auto own = choices_.of(step);
    if (std::ranges::equal(own, std::exchange(before, own), {}, &Choice::to, &Choice::to))
      decisions_[step.sw].floor =
          std::ranges::min(std::span(prices_).subspan(step.first_choice, own.size())) & ~kNameBits;
  }
}

void HostTrees::route(SwitchIndex target, std::span<const PortTree> trees, Prices& prices) {
  // High enough that no discounts take a cost below zero.
  constexpr Price kCostAtTarget = Price{1} << 48U;
  choices_.aim_at(target);
  prices_.resize(choices_.all().size());
  crowded_.assign(prices_.size(), 0);
  decisions_.assign(graph_.size(), {});
  costs_[target] = kCostAtTarget;
  has_moved_[target] = 0;
  for_each_choice([&](std::size_t index, unsigned place, PortIndex port) {
    prices_[index] = prices[port] + place;
  });
  if (has_favourites_) {
    favourites_.aim_at(choices_, prices_);
    find_twins();
  }

  // The hosts of one switch often send to those of another all at once, so these trees should
  // leave a switch by different cables. Until all are routed, a cable that one takes counts as
  // carrying more. One steady flow is worth as many pairs as there are hosts.
  const std::int64_t crowding = graph_.all_hosts() / graph_.hosts(target);
  for (const PortTree tree : trees) {
    choose(tree);
    carry(crowding);
  }
  flows_[target] = 0;
  for_each_choice([&](std::size_t index, unsigned place, PortIndex port) {
    prices[port] = prices_[index] - place -
                   crowded_[index] * crowding * choices_.all()[index].weight * kOnePair;
  });
}

}  // namespace lanewise::lash
